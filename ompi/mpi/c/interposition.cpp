// Puts libhwsplit-mpi in front of the MPI, whatever the order in which they were loaded.
//
// The loader takes a name from the first library that defines it. That is the MPI if -lmpi came
// first, if only a shared library links the layer, or if the layer comes through dlopen. Then the
// MPI's symbols, and the references that are bound to them, are pointed at the layer. What is bound
// to a profiler stays so.
#include "ompi/mpi/c/interposition.hpp"

#include "ompi/base/base.hpp"
#include "ompi/mpi/c/one_mpi.hpp"
#include "opal/system/elf_object.hpp"

#include <dlfcn.h>
#include <hwsplit/config.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>

namespace hwsplit::layer {
namespace {

using opal::elf_object;
using objects = std::vector<elf_object>;

struct replacement {
    void* original;
    void* own;
};

// Empty if the order was right. Never destroyed, since a program may call MPI while it exits.
std::map<std::string_view, replacement>& replacements() {
    static auto* const by_name = new std::map<std::string_view, replacement>;
    return *by_name;
}

// What a reference from the program would be bound to.
void* find_globally(const char* name) {
    static void* const program = dlopen(nullptr, RTLD_LAZY);
    return dlsym(program, name);
}

objects::const_iterator holder_of(const objects& loaded, const void* pointer) {
    return std::ranges::find_if(loaded,
                                [&](const elf_object& object) { return object.holds(pointer); });
}

// A library that is opened after MPI_Init may be on only some ranks. The code that ran before it
// keeps the MPI's functions, or those ranks would wait in the layer for others that never come.
objects::const_iterator first_user(const objects& loaded) {
    const auto first = std::ranges::find_if(
        loaded, [](const elf_object& object) { return object.needs(library_stem); });
    return first != loaded.end() && ompi::base::world_is_active() ? first : loaded.begin();
}

void rebind_references(const objects& loaded, objects::const_iterator base) {
    std::vector<std::string_view> names;
    for (const auto& [name, functions] : replacements())
        names.push_back(name);
    const auto users = first_user(loaded);
    for (auto object = loaded.begin(); object != loaded.end(); ++object)
        for (const auto& [name, word, lazy] : object->references_to(names)) {
            const auto [original, own] = replacements().at(name);
            // Profilers and the MPI's Fortran library pass calls on under the PMPI_ names.
            const bool passes_on = name.starts_with("PMPI_") && object != base;
            if (object >= users || passes_on) {
                if (reinterpret_cast<void*>(*word) == original)
                    object->overwrite(word, own);
            } else if (lazy && object->holds(reinterpret_cast<void*>(*word)) &&
                       find_globally(std::string(name).c_str()) == original) {
                // Not yet called: bind it while the name still leads to the MPI.
                object->overwrite(word, original);
            }
        }
}

void move_in_front() {
    const char* const probe = "PMPI_Comm_split_type";
    const objects loaded = elf_object::all();
    const auto self = holder_of(loaded, reinterpret_cast<void*>(&move_in_front));
    const auto base = holder_of(loaded, ompi::base::find(probe));
    if (base == loaded.end() || (self < base && self->holds(find_globally(probe))))
        return;

    for (const auto& entry : self->symbols())
        if (entry.st_shndx != SHN_UNDEF)
            if (void* original = ompi::base::find(self->name_of(entry)); base->holds(original))
                replacements()[self->name_of(entry)] = {original, self->address_of(entry)};
    rebind_references(loaded, base);
    // For lazy references, dlsym and libraries that are loaded later.
    for (auto& entry : base->symbols())
        if (const auto found = replacements().find(base->name_of(entry));
            found != replacements().end())
            base->redefine(entry, found->second.own);
}

[[gnu::constructor]] void start() {
    try {
        // Allocates now, so that find_in_base cannot fail.
        replacements();
        const char* const other = hwsplit_private_other_mpi();
        if (other == nullptr)
            return move_in_front();
        // The two would crash on each other's handles.
        std::fprintf(stderr,
                     "hwsplit: libhwsplit-mpi was built for %s, but this program uses %s. Build "
                     "hwsplit with that MPI's wrapper as MPICC.\n",
                     HWSPLIT_BASE_MPI, other);
    } catch (const std::exception& error) {
        std::fprintf(stderr,
                     "hwsplit: libhwsplit-mpi was loaded after the MPI, and cannot take over its "
                     "calls (%s). Link the program itself with -lhwsplit-mpi before -lmpi, or put "
                     "libhwsplit-mpi.so in LD_PRELOAD.\n",
                     error.what());
    }
    _exit(1);
}

} // namespace

void* find_in_base(const char* name) noexcept {
    const auto found = replacements().find(name);
    return found != replacements().end() ? found->second.original : ompi::base::find(name);
}

} // namespace hwsplit::layer
