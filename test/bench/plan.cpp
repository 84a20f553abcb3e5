// The planner's time on a node of 1,536 CPUs and 16 GPUs, and what `hwsplit bind` adds to a start.
#include "opal/plan/plan.hpp"
#include "opal/topology/discovery.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace hwsplit::opal;

namespace {

template <class Work>
double median_milliseconds(Work work) {
    std::vector<double> times(41);
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        work();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                   .count();
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

void time_planner() {
    const auto view = hwloc_view::from_synthetic("pack:4 numa:4 l3:6 l2:8 core:1 pu:2");
    hardware node{topology_of(view.get()), {}};
    for (const instance& memory : node.layout.instances(resource::numa_node))
        node.devices.push_back({true, "", "10de:20b0", memory.cpus});
    for (const auto& [ranks, threads] :
         {std::pair(1, 768), {16, 48}, {100, 7}, {768, 1}, {500, 3}, {1536, 1}})
        for (const int gpus : {0, 1, 4}) {
            const plan_request request{node.layout.cpus(), gpus_of(node), ranks, threads, gpus};
            std::printf("  %4d ranks of %3d threads and %d GPUs %7.2f ms\n", ranks, threads, gpus,
                        median_milliseconds([&] { plan_node(node, request); }));
        }
}

double time_command(std::vector<const char*> words) {
    words.push_back(nullptr);
    return median_milliseconds([&] {
        pid_t child = 0;
        int status = -1;
        if (posix_spawnp(&child, words[0], nullptr, nullptr, const_cast<char**>(words.data()),
                         environ) != 0 ||
            waitpid(child, &status, 0) != child || status != 0)
            throw std::runtime_error(std::string(words[0]) + " failed");
    });
}

} // namespace

// With the argument "bind", under a launcher.
int main(int argc, char** /*argv*/) {
    if (argc == 1) {
        time_planner();
        return 0;
    }
    const double alone = time_command({"true"});
    std::printf("  hwsplit bind adds %.1f ms, or %.1f ms with --gpus 0; hwloc-bind adds %.1f ms\n",
                time_command({"hwsplit", "bind", "--", "true"}) - alone,
                time_command({"hwsplit", "bind", "--gpus", "0", "--", "true"}) - alone,
                time_command({"hwloc-bind", "core:0", "--", "true"}) - alone);
}
