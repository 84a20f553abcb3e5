// The ways to make a child of an intra-communicator. Each is collective over that, and passes its
// error handler on. Not among them are MPI_Comm_create_group, whose messages can match the
// program's wildcard receives, and MPI_Comm_dup, which runs its copy callbacks.
#pragma once

#include "ompi/runtime/handles.hpp"
#include "opal/grouping/grouping.hpp"

namespace hwsplit::ompi {

// All members must pass the same list, in order of `key` and rank. A rank without a group passes an
// empty one.
owned_comm create_from_ranks(MPI_Comm comm, std::span<const int> members, int key);

// MPI_Comm_split.
owned_comm split_by_color(MPI_Comm comm, int color, int key);

// MPI_Comm_split, by an id that is wider than a color. No rank learns more than its own group's.
owned_comm split_by_id(MPI_Comm comm, const std::optional<opal::group_id>& id, int key);

// For a child from a constructor that does not do this on every MPI.
void inherit_handler(MPI_Comm parent, const owned_comm& child);

} // namespace hwsplit::ompi
