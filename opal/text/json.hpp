// JSON in and out. nlohmann parses and quotes, but holds no document: its destructor allocates, and
// so would abort the program when memory runs out.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

// A value, already as text. That is ASCII, so that no name can drive a terminal.
class json_text {
public:
    json_text() : text_("null") {}
    json_text(std::string_view bytes);
    json_text(const std::string& bytes) : json_text(std::string_view(bytes)) {}
    json_text(const char* bytes) : json_text(std::string_view(bytes)) {}
    json_text(bool value) : text_(value ? "true" : "false") {}
    json_text(double value);
    json_text(std::integral auto value) : text_(std::to_string(value)) {}
    template <class Value>
    json_text(const std::optional<Value>& value)
        : json_text(value ? json_text(*value) : json_text()) {}
    template <class Value>
    json_text(const std::vector<Value>& values) : json_text(list(values)) {}
    json_text(const std::map<std::string, std::string>& members);

    static json_text object(std::initializer_list<std::pair<std::string_view, json_text>> members);
    template <class Range, class Convert = std::identity>
    static json_text list(const Range& elements, Convert convert = {}) {
        json_text result;
        result.text_ = "[]";
        for (const auto& each : elements)
            result.append(json_text(std::invoke(convert, each)).text_);
        return result;
    }

    // To an object.
    void add(std::string_view name, const json_text& value);
    const std::string& text() const { return text_; }

private:
    void append(std::string_view element);

    std::string text_;
};

// The values of a document, in the order of its text.
struct json_document {
    enum class kind : std::uint8_t { null, boolean, whole, real, text, list, object };
    struct value {
        kind type;
        // The position after it and all that is in it. A member is its name and then its value.
        std::uint32_t end;
        // Text is a position in `texts`.
        union {
            std::int64_t whole;
            double real;
        };
    };

    // Throws std::invalid_argument, with a cause that starts "it ".
    explicit json_document(std::string_view text);

    std::vector<value> values;
    std::vector<std::string> texts;
};

// A part of a document that knows its name. What is not as expected throws std::invalid_argument.
class json_field {
public:
    json_field(const json_document& document, const char* name, std::uint32_t position = 0)
        : document_(&document), name_(name), position_(position) {}

    bool is(json_document::kind type) const { return value().type == type; }
    // None if the member is absent or null.
    std::optional<json_field> find(const char* name) const;
    json_field operator[](const char* name) const;

    template <class Visit>
    void each(Visit visit) const {
        require(is(json_document::kind::list), "a list");
        for (json_field part = at(position_ + 1); part.position_ < value().end; part = part.next())
            visit(part);
    }

    template <class Visit>
    void each_member(Visit visit) const {
        require(is(json_document::kind::object), "an object");
        for (json_field part = at(position_ + 1); part.position_ < value().end;
             part = part.next().next())
            visit(part.text(), part.next());
    }

    const std::string& text() const;
    std::map<std::string, std::string> texts_by_name() const;
    bool boolean() const;
    std::int64_t whole(std::int64_t least = 0, std::int64_t most = INT64_MAX) const;
    // From 0 to 1e15.
    double real() const;

    void require(bool holds, const char* expected) const;

private:
    const json_document::value& value() const { return document_->values[position_]; }
    json_field at(std::uint32_t position) const { return {*document_, name_, position}; }
    json_field next() const { return at(value().end); }

    const json_document* document_;
    const char* name_;
    std::uint32_t position_;
};

} // namespace hwsplit::opal
