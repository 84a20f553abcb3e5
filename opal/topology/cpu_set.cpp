#include "opal/topology/cpu_set.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>

namespace hwsplit::opal {
namespace {

// hwloc's bitmap calls fail only for want of memory.
void require_memory(bool obtained) {
    if (!obtained)
        throw std::bad_alloc();
}

} // namespace

cpu_set::cpu_set() : bits_(hwloc_bitmap_alloc()) {
    require_memory(bits_ != nullptr);
}

cpu_set::cpu_set(hwloc_const_bitmap_t bits) : bits_(hwloc_bitmap_dup(bits)) {
    require_memory(bits_ != nullptr);
}

cpu_set cpu_set::from_list(const std::string& list) {
    cpu_set result;
    if (hwloc_bitmap_list_sscanf(result.bits(), list.c_str()) != 0)
        throw std::invalid_argument("not a list of CPUs");
    return result;
}

std::string cpu_set::list() const {
    std::string text(static_cast<std::size_t>(hwloc_bitmap_list_snprintf(nullptr, 0, bits())), ' ');
    hwloc_bitmap_list_snprintf(text.data(), text.size() + 1, bits());
    return text;
}

cpu_set cpu_set::from_mask(std::span<const unsigned long> mask) {
    // Trailing zeros would only lengthen every later operation.
    while (mask.size() > 1 && mask.back() == 0)
        mask = mask.first(mask.size() - 1);
    const auto words = static_cast<unsigned>(mask.size());
    cpu_set result;
    require_memory(hwloc_bitmap_from_ulongs(result.bits(), words, mask.data()) == 0);
    return result;
}

std::vector<unsigned long> cpu_set::mask() const {
    std::vector<unsigned long> words(
        static_cast<std::size_t>(std::max(hwloc_bitmap_nr_ulongs(bits()), 1)));
    hwloc_bitmap_to_ulongs(bits(), static_cast<unsigned>(words.size()), words.data());
    return words;
}

void cpu_set::insert(int cpu) {
    require_memory(hwloc_bitmap_set(bits(), static_cast<unsigned>(cpu)) == 0);
}

cpu_set& cpu_set::operator|=(const cpu_set& other) {
    require_memory(hwloc_bitmap_or(bits(), bits(), other.bits()) == 0);
    return *this;
}

cpu_set& cpu_set::operator&=(const cpu_set& other) {
    require_memory(hwloc_bitmap_and(bits(), bits(), other.bits()) == 0);
    return *this;
}

cpu_set& cpu_set::operator-=(const cpu_set& other) {
    require_memory(hwloc_bitmap_andnot(bits(), bits(), other.bits()) == 0);
    return *this;
}

} // namespace hwsplit::opal
