#include "opal/text/json.hpp"

#include "opal/text/text.hpp"

#include <nlohmann/json.hpp>

namespace hwsplit::opal {
namespace {

using nlohmann::json;
using kind = json_document::kind;

constexpr std::size_t depth_limit = 16;

[[noreturn]] void refuse(const std::string& cause) {
    throw std::invalid_argument(cause);
}

// nlohmann's SAX interface.
class recorder {
public:
    recorder(json_document& document, std::size_t size) : document_(document), size_(size) {}

    bool null() { return add(kind::null, 0); }
    bool boolean(bool value) { return add(kind::boolean, value ? 1 : 0); }
    bool number_integer(std::int64_t value) { return add(kind::whole, value); }
    bool number_unsigned(std::uint64_t value) {
        return add(kind::whole, static_cast<std::int64_t>(value));
    }
    bool number_float(double value, const std::string& /*text*/) {
        add(kind::real, 0);
        document_.values.back().real = value;
        return true;
    }
    bool string(std::string& value) {
        document_.texts.push_back(value);
        return add(kind::text, static_cast<std::int64_t>(document_.texts.size() - 1));
    }
    bool key(std::string& name) { return string(name); }
    static bool binary(json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*count*/) { return open(kind::object); }
    bool start_array(std::size_t /*count*/) { return open(kind::list); }
    bool end_object() { return end_array(); }
    bool end_array() {
        document_.values[open_.back()].end = static_cast<std::uint32_t>(document_.values.size());
        open_.pop_back();
        return true;
    }

    bool parse_error(std::size_t byte, const std::string& /*token*/,
                     const json::exception& error) const {
        if (dynamic_cast<const json::out_of_range*>(&error) != nullptr)
            refuse("it has a number out of range");
        refuse(byte > size_ ? "it is truncated" : "it is not JSON at byte " + std::to_string(byte));
    }

private:
    bool add(kind type, std::int64_t whole) {
        const auto end = static_cast<std::uint32_t>(document_.values.size() + 1);
        document_.values.push_back({type, end, {whole}});
        return true;
    }

    bool open(kind type) {
        if (open_.size() == depth_limit)
            refuse("it is nested more than " + std::to_string(depth_limit) + " deep");
        open_.push_back(document_.values.size());
        return add(type, 0);
    }

    json_document& document_;
    std::size_t size_;
    std::vector<std::size_t> open_;
};

} // namespace

// Names and variables are bytes, and need not be UTF-8.
json_text::json_text(std::string_view bytes)
    : text_(json(bytes).dump(-1, ' ', true, json::error_handler_t::replace)) {}

// No time is known to better than a microsecond.
json_text::json_text(double value) : text_(json(std::round(value * 1e6) / 1e6).dump()) {}

json_text::json_text(const std::map<std::string, std::string>& members) : text_("{}") {
    for (const auto& [name, value] : members)
        add(name, value);
}

json_text json_text::object(std::initializer_list<std::pair<std::string_view, json_text>> members) {
    json_text result;
    result.text_ = "{}";
    for (const auto& [name, value] : members)
        result.add(name, value);
    return result;
}

void json_text::add(std::string_view name, const json_text& value) {
    append(json_text(name).text_ + ":" + value.text_);
}

void json_text::append(std::string_view element) {
    const char closing = text_.back();
    text_.pop_back();
    text_.append(text_.size() > 1 ? "," : "").append(element).push_back(closing);
}

json_document::json_document(std::string_view text) {
    if (trimmed(text).empty())
        refuse("it is empty");
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        refuse("it is in UTF-16; save it as UTF-8");
    recorder events(*this, text.size());
    json::sax_parse(text, &events);
}

std::optional<json_field> json_field::find(const char* name) const {
    std::optional<json_field> found;
    each_member([&](const std::string& own_name, const json_field& member) {
        if (own_name == name && !member.is(kind::null))
            found.emplace(*document_, name, member.position_);
    });
    return found;
}

json_field json_field::operator[](const char* name) const {
    const auto found = find(name);
    if (!found)
        refuse(std::string("it lacks \"") + name + "\"");
    return *found;
}

const std::string& json_field::text() const {
    require(is(kind::text), "text");
    return document_->texts[static_cast<std::size_t>(value().whole)];
}

std::map<std::string, std::string> json_field::texts_by_name() const {
    std::map<std::string, std::string> members;
    each_member(
        [&](const std::string& name, const json_field& each) { members[name] = each.text(); });
    return members;
}

bool json_field::boolean() const {
    require(is(kind::boolean), "true or false");
    return value().whole != 0;
}

std::int64_t json_field::whole(std::int64_t least, std::int64_t most) const {
    require(is(kind::whole), "a whole number");
    require(value().whole >= least && value().whole <= most, "in range");
    return value().whole;
}

double json_field::real() const {
    require(is(kind::real) || is(kind::whole), "a number");
    const double number = is(kind::real) ? value().real : static_cast<double>(value().whole);
    require(number >= 0 && number <= 1e15, "in range");
    return number;
}

void json_field::require(bool holds, const char* expected) const {
    if (!holds)
        refuse(std::string("a value of \"") + name_ + "\" is not " + expected);
}

} // namespace hwsplit::opal
