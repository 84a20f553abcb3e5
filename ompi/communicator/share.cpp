#include "ompi/communicator/share.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "opal/grouping/share.hpp"

namespace hwsplit::ompi {
namespace {

void write_use(opal::byte_writer& output, const opal::observation& seen, opal::resource type) {
    std::vector<int> ids;
    if (seen.binding)
        for (const opal::instance& each : seen.layout->instances(type))
            if (each.cpus.intersects(*seen.binding))
                ids.push_back(each.id);
    output.put_all(ids);
    const bool runs_threads = type == opal::resource::core || type == opal::resource::pu;
    output.put_all(runs_threads ? opal::cpu_quotas() : std::vector<opal::cpu_quota>());
}

std::vector<int> divide(std::span<opal::byte_reader> inputs) {
    std::vector<opal::resource_use> ranks;
    for (opal::byte_reader& input : inputs)
        ranks.push_back({input.take_all<int>(), input.take_all<opal::cpu_quota>()});
    return opal::shares_of(ranks);
}

} // namespace

int share_of(MPI_Comm comm, const char* resource, const void* destination) {
    const parent_comm parent(comm);
    parent.require_intra();
    opal::resource type{};
    const collective_call call(parent, operation::share, [&](call_input& input) {
        require_pointer(resource, "resource");
        require_pointer(destination, "count");
        type = opal::parse_resource(resource);
        input.argument = opal::index_of(type);
        // A rank is in at most one of anything that holds whole nodes.
        input.needs_binding = type != opal::resource::machine && !opal::is_network(type);
    });
    call.require_equal_arguments("resources");
    const owned_comm node = call.split();
    return decide_on_each_node<int>(
        comm, node.get(), [&](opal::byte_writer& output) { write_use(output, call.seen(), type); },
        divide);
}

} // namespace hwsplit::ompi
