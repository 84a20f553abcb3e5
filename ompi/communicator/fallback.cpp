#include "ompi/communicator/fallback.hpp"

#include "ompi/communicator/split_type.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::ompi {

void resource_list::prepare(call_input& input, const char* resources) {
    require_pointer(resources, "resources");
    input.rule = opal::split_rule::first_fitting;
    // Every rank is in a machine and has memory to share, so what follows those is only checked.
    bool reachable = true;
    for (const std::string_view name : opal::split_at(resources, ',')) {
        if (opal::equal_but_for_case(opal::trimmed(name), shared_memory)) {
            require_base_split();
            ends_in_shared_memory_ = ends_in_shared_memory_ || reachable;
            input.argument = opal::combined(input.argument, opal::resource_count);
            reachable = false;
            continue;
        }
        const opal::resource type = opal::parse_resource(name);
        if (std::ranges::contains(input.list, type))
            continue;
        input.argument = opal::combined(input.argument, opal::index_of(type));
        if (reachable) {
            input.list.push_back(type);
            input.locate_in(type);
            reachable = type != opal::resource::machine;
        }
    }
}

owned_comm resource_list::split(const collective_call& call) const {
    call.require_equal_arguments("lists of resources");
    const auto level = call.level();
    owned_comm group = !level && ends_in_shared_memory_ ? call.split_by_base() : call.split();
    if (group)
        check_handled(
            PMPI_Comm_set_name(group.get(), level ? opal::uri_of(*level) : shared_memory));
    return group;
}

owned_comm split_with_fallback(MPI_Comm comm, const char* resources, int key,
                               const void* destination) {
    const parent_comm parent(comm);
    resource_list list;
    const collective_call call(parent, operation::comm_split, [&](call_input& input) {
        require_pointer(destination, "local");
        input.key = key;
        list.prepare(input, resources);
    });
    return list.split(call);
}

} // namespace hwsplit::ompi
