// Deals out a node's GPUs, so that their loads end up differing by at most one.
#pragma once

#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

// Finer than `distance`: a GPU may hang from one L3 cache of a NUMA node, and a rank may be wider
// than that cache.
enum class nearness : std::uint8_t { local, partly_local, same_numa_node, same_package, far };

// One for each of the request's GPUs.
using nearness_list = std::vector<nearness>;

class gpu_shares {
public:
    // The request asks for no more GPUs for a rank than it has.
    gpu_shares(const hardware& node, const plan_request& request);

    nearness_list nearness_of(const cpu_set& cpus) const;

    // The nearness and the load of the best GPU that can take another rank.
    std::pair<nearness, int> best(const nearness_list& distances) const;

    // Gives one more rank its GPUs, as positions in the request's list.
    std::vector<std::size_t> take(const nearness_list& distances);

private:
    struct gpu {
        const cpu_set* local;
        // All CPUs of the NUMA nodes and of the packages that the local ones are in.
        cpu_set numa_nodes;
        cpu_set packages;
        int width;
        int load = 0;
    };

    // How many more ranks it can take.
    int room(const gpu& device) const {
        return least_load_ + (heavier_left_ > 0 ? 1 : 0) - device.load;
    }

    std::vector<gpu> gpus_;
    int gpus_per_rank_;
    int ranks_left_;
    // Every GPU ends with this load, and `heavier_left_` more of them with one rank above it.
    int least_load_ = 0;
    int heavier_left_ = 0;
};

// Fills in the GPUs of ranks that have their CPUs.
void assign_gpus(const hardware& node, const plan_request& request,
                 std::vector<planned_rank>& ranks);

} // namespace hwsplit::opal
