// The dynamic symbols of a loaded program or library, and its references to those of others.
#pragma once

#include <link.h>

#include <span>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

class elf_object {
public:
    using symbol = ElfW(Sym);
    using address = ElfW(Addr);

    // A word that the loader fills with a symbol's address.
    struct reference {
        std::string_view name;
        address* word;
        // In the procedure linkage table, so perhaps filled only by the first call.
        bool lazy;
    };

    // In the order in which they were loaded, the program first.
    static std::vector<elf_object> all();

    std::string_view file_name() const { return path_.substr(path_.rfind('/') + 1); }
    bool holds(const void* pointer) const;
    // Whether it was linked with a library whose file name starts with `stem`.
    bool needs(std::string_view stem) const;

    // Defined and undefined ones.
    std::span<symbol> symbols() const;
    const char* name_of(const symbol& entry) const { return names_ + entry.st_name; }
    void* address_of(const symbol& entry) const {
        return reinterpret_cast<void*>(offset_ + entry.st_value);
    }
    std::vector<reference> references_to(std::span<const std::string_view> names) const;

    // Both also write to pages that are read-only, and throw std::system_error if they may not.
    void overwrite(address* word, const void* target) const;
    void redefine(symbol& entry, const void* target) const;

private:
    explicit elf_object(const dl_phdr_info& loaded);

    address value_of(int tag) const;
    template <class Element>
    Element* table(int tag) const;
    const ElfW(Phdr) * segment_at(address place, unsigned type) const;

    std::string_view path_;
    address offset_;
    std::span<const ElfW(Phdr)> segments_;
    const ElfW(Dyn) * dynamic_ = nullptr;
    const char* names_ = nullptr;
};

} // namespace hwsplit::opal
