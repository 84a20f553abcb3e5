#include "opal/system/elf_object.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <new>
#include <system_error>

namespace hwsplit::opal {

elf_object::elf_object(const dl_phdr_info& loaded)
    : path_(loaded.dlpi_name), offset_(loaded.dlpi_addr),
      segments_(loaded.dlpi_phdr, loaded.dlpi_phnum) {
    for (const auto& segment : segments_)
        if (segment.p_type == PT_DYNAMIC)
            dynamic_ = reinterpret_cast<const ElfW(Dyn)*>(offset_ + segment.p_vaddr);
    names_ = table<const char>(DT_STRTAB);
}

std::vector<elf_object> elf_object::all() {
    std::vector<elf_object> objects;
    // No exception may cross the loader's lock.
    const auto note = [](dl_phdr_info* loaded, std::size_t /*size*/, void* list) noexcept {
        try {
            static_cast<std::vector<elf_object>*>(list)->push_back(elf_object(*loaded));
            return 0;
        } catch (const std::bad_alloc&) {
            return 1;
        }
    };
    if (dl_iterate_phdr(note, &objects) != 0)
        throw std::bad_alloc();
    return objects;
}

elf_object::address elf_object::value_of(int tag) const {
    for (const auto* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// glibc adds the offset to these addresses in place, unless the dynamic section is read-only.
template <class Element>
Element* elf_object::table(int tag) const {
    const address place = value_of(tag);
    if (place == 0)
        return nullptr;
    return reinterpret_cast<Element*>(segment_at(place, PT_LOAD) != nullptr ? place
                                                                            : offset_ + place);
}

const ElfW(Phdr) * elf_object::segment_at(address place, unsigned type) const {
    for (const auto& segment : segments_)
        if (segment.p_type == type && place - offset_ - segment.p_vaddr < segment.p_memsz)
            return &segment;
    return nullptr;
}

bool elf_object::holds(const void* pointer) const {
    return segment_at(reinterpret_cast<address>(pointer), PT_LOAD) != nullptr;
}

bool elf_object::needs(std::string_view stem) const {
    for (const auto* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_NEEDED &&
            std::string_view(names_ + entry->d_un.d_val).starts_with(stem))
            return true;
    return false;
}

// Only the hash tables tell the count. In GNU's, the symbols end with the last bucket's chain,
// whose final entry is odd.
std::span<elf_object::symbol> elf_object::symbols() const {
    std::uint32_t count = 0;
    if (const auto* const header = table<const std::uint32_t>(DT_GNU_HASH)) {
        const std::uint32_t first_hashed = header[1];
        const std::span buckets(header + 4 + header[2] * (sizeof(address) / 4), header[0]);
        const std::uint32_t* const chains = buckets.data() + buckets.size();
        count = first_hashed;
        for (const std::uint32_t start : buckets)
            count = std::max(count, start);
        if (std::ranges::any_of(buckets, [](auto start) { return start != 0; }))
            while (chains[count++ - first_hashed] % 2 == 0) {
            }
    } else if (const auto* const old_header = table<const Elf_Symndx>(DT_HASH)) {
        count = static_cast<std::uint32_t>(old_header[1]);
    }
    return {table<symbol>(DT_SYMTAB), count};
}

std::vector<elf_object::reference>
elf_object::references_to(std::span<const std::string_view> names) const {
    std::vector<reference> found;
    const symbol* const entries = table<symbol>(DT_SYMTAB);
    // A Rela starts as a Rel does, so only the stride differs.
    const auto search = [&](int tag, int size_tag, bool with_addends) {
        const char* const start = table<const char>(tag);
        const std::size_t stride = with_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
        for (std::size_t at = 0, size = value_of(size_tag); at < size; at += stride) {
            const auto& relocation = *reinterpret_cast<const ElfW(Rel)*>(start + at);
            const auto number = relocation.r_info >> (sizeof(address) == 8 ? 32 : 8);
            if (number == 0)
                continue;
            const std::string_view name = name_of(entries[number]);
            if (std::ranges::contains(names, name))
                found.push_back({name, reinterpret_cast<address*>(offset_ + relocation.r_offset),
                                 tag == DT_JMPREL});
        }
    };
    search(DT_RELA, DT_RELASZ, true);
    search(DT_REL, DT_RELSZ, false);
    search(DT_JMPREL, DT_PLTRELSZ, value_of(DT_PLTREL) == DT_RELA);
    return found;
}

void elf_object::overwrite(address* word, const void* target) const {
    const auto place = reinterpret_cast<address>(word);
    const auto page_size = static_cast<address>(sysconf(_SC_PAGESIZE));
    const address page = place - place % page_size;
    const auto flags = segment_at(place, PT_LOAD)->p_flags;
    // After relocation, the loader protects the pages that end inside the RELRO segment.
    const bool writable =
        (flags & PF_W) != 0 && segment_at(page + page_size - 1, PT_GNU_RELRO) == nullptr;
    const auto protect = [&](int extra) {
        const int rights = PROT_READ | ((flags & PF_X) != 0 ? PROT_EXEC : 0) | extra;
        // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): a thread may be running there.
        if (!writable && mprotect(reinterpret_cast<void*>(page), page_size, rights) != 0)
            throw std::system_error(errno, std::generic_category(), "mprotect");
    };
    protect(PROT_WRITE);
    *word = reinterpret_cast<address>(target);
    protect(0);
}

void elf_object::redefine(symbol& entry, const void* target) const {
    overwrite(&entry.st_value,
              reinterpret_cast<const void*>(reinterpret_cast<address>(target) - offset_));
}

} // namespace hwsplit::opal
