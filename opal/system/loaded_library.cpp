#include "opal/system/loaded_library.hpp"

#include <link.h>

#include <new>
#include <string>

namespace hwsplit::opal {
namespace {

struct search {
    std::string_view stem;
    std::vector<std::string> paths;
};

// Runs under the loader's lock, which neither dlopen nor an exception may cross.
int note_match(dl_phdr_info* library, std::size_t /*size*/, void* data) noexcept try {
    auto& [stem, paths] = *static_cast<search*>(data);
    const std::string_view path = library->dlpi_name;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (file.starts_with(stem))
        paths.emplace_back(path);
    return 0;
} catch (const std::bad_alloc&) {
    return 1;
}

} // namespace

std::vector<loaded_library> loaded_library::named(std::string_view stem) {
    search matches{stem, {}};
    if (dl_iterate_phdr(note_match, &matches) != 0)
        throw std::bad_alloc();
    std::vector<loaded_library> libraries;
    for (const std::string& path : matches.paths)
        if (void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD))
            libraries.push_back(loaded_library(handle));
    return libraries;
}

const char* loaded_library::path() const {
    link_map* entry = nullptr;
    return dlinfo(handle_.get(), RTLD_DI_LINKMAP, &entry) == 0 ? entry->l_name : "";
}

unsigned long long loaded_library::generation() {
    unsigned long long changes = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
            *static_cast<unsigned long long*>(data) = library->dlpi_adds + library->dlpi_subs;
            return 1;
        },
        &changes);
    return changes;
}

} // namespace hwsplit::opal
