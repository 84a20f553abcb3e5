// Plain values, one after another, as ranks of one release send them to each other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace hwsplit::opal {

class byte_writer {
public:
    template <class Value>
    void put(const Value& value) {
        append(std::as_bytes(std::span(&value, 1)));
    }
    template <class Value>
    void put_all(const std::vector<Value>& values) {
        put(values.size());
        append(std::as_bytes(std::span(values)));
    }

    std::span<const std::byte> bytes() const { return bytes_; }

private:
    void append(std::span<const std::byte> more) {
        bytes_.resize(bytes_.size() + more.size());
        std::copy_backward(more.begin(), more.end(), bytes_.end());
    }

    std::vector<std::byte> bytes_;
};

// Trusts that it is asked for what was written.
class byte_reader {
public:
    explicit byte_reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    bool at_end() const { return rest_.empty(); }

    template <class Value>
    Value take() {
        Value value{};
        fill(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    template <class Value>
    std::vector<Value> take_all() {
        std::vector<Value> values(take<std::size_t>());
        fill(std::as_writable_bytes(std::span(values)));
        return values;
    }

private:
    void fill(std::span<std::byte> target) {
        std::copy_n(rest_.begin(), target.size(), target.begin());
        rest_ = rest_.subspan(target.size());
    }

    std::span<const std::byte> rest_;
};

} // namespace hwsplit::opal
