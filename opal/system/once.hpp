// A value that is made at its first use.
#pragma once

#include <atomic>
#include <mutex>

namespace hwsplit::opal {

// A failure is not kept, so the next use tries again. The value is never destroyed, since a program
// may still ask for it from an exit handler.
template <class Value>
class once {
public:
    bool is_made() const { return value_.load(std::memory_order_acquire) != nullptr; }

    template <class Make>
    const Value& get(Make make) {
        if (const Value* ready = value_.load(std::memory_order_acquire))
            return *ready;
        const std::lock_guard lock(making_);
        if (value_.load() == nullptr)
            value_.store(new Value(make()));
        return *value_.load();
    }

private:
    std::atomic<const Value*> value_{nullptr};
    std::mutex making_;
};

} // namespace hwsplit::opal
