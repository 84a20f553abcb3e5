// The info of a split: the keys that hwsplit reads, and the hints that it passes on.
#pragma once

#include "ompi/runtime/handles.hpp"

#include <optional>
#include <string>

namespace hwsplit::ompi {

inline constexpr const char* resource_key = "mpi_hw_resource_type";
inline constexpr const char* process_set_key = "mpi_pset_name";
inline constexpr const char* scope_key = "hwsplit_scope";

struct split_info {
    // MPI_INFO_NULL reads as empty.
    explicit split_info(MPI_Info info);

    std::optional<std::string> resource;
    std::optional<std::string> process_set;
    std::optional<std::string> scope;
    // Null if there are no other keys.
    owned_info hints;
};

} // namespace hwsplit::ompi
