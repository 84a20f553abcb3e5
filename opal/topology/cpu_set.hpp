// A set of OS CPU numbers.
#pragma once

#include <hwloc.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hwsplit::opal {

class cpu_set {
public:
    cpu_set();
    explicit cpu_set(hwloc_const_bitmap_t bits);
    cpu_set(const cpu_set& other) : cpu_set(other.bits()) {}
    cpu_set(cpu_set&&) noexcept = default;
    cpu_set& operator=(const cpu_set& other) { return *this = cpu_set(other); }
    cpu_set& operator=(cpu_set&&) noexcept = default;
    ~cpu_set() = default;

    // From and to the kernel's list form, "0-3,8". Parsing trusts its input.
    static cpu_set from_list(const std::string& list);
    std::string list() const;

    // From and to a mask as sched_getaffinity writes it.
    static cpu_set from_mask(std::span<const unsigned long> mask);
    std::vector<unsigned long> mask() const;

    void insert(int cpu);
    cpu_set& operator|=(const cpu_set& other);
    cpu_set& operator&=(const cpu_set& other);
    cpu_set& operator-=(const cpu_set& other);

    bool empty() const { return hwloc_bitmap_iszero(bits()) != 0; }
    int size() const { return hwloc_bitmap_weight(bits()); }
    // These three give -1 if there is no such CPU.
    int first() const { return hwloc_bitmap_first(bits()); }
    int last() const { return hwloc_bitmap_last(bits()); }
    int next(int cpu) const { return hwloc_bitmap_next(bits(), cpu); }

    bool contains(int cpu) const {
        return hwloc_bitmap_isset(bits(), static_cast<unsigned>(cpu)) != 0;
    }
    bool contains(const cpu_set& other) const {
        return hwloc_bitmap_isincluded(other.bits(), bits()) != 0;
    }
    bool intersects(const cpu_set& other) const {
        return hwloc_bitmap_intersects(bits(), other.bits()) != 0;
    }
    bool operator==(const cpu_set& other) const {
        return hwloc_bitmap_isequal(bits(), other.bits()) != 0;
    }

    hwloc_const_bitmap_t bits() const { return bits_.get(); }
    hwloc_bitmap_t bits() { return bits_.get(); }

private:
    struct release {
        void operator()(hwloc_bitmap_t bits) const { hwloc_bitmap_free(bits); }
    };
    std::unique_ptr<hwloc_bitmap_s, release> bits_;
};

} // namespace hwsplit::opal
