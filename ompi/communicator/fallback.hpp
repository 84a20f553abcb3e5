// A split by the first of several resources that every rank is in.
#pragma once

#include "ompi/communicator/collective_call.hpp"

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm split_with_fallback(MPI_Comm comm, const char* resources, int key,
                               const void* destination);

// Its two halves, for a call that goes on to use the groups.
class resource_list {
public:
    void prepare(call_input& input, const char* resources);
    // Collective. The group has its level as its name.
    owned_comm split(const collective_call& call) const;

private:
    bool ends_in_shared_memory_ = false;
};

} // namespace hwsplit::ompi
