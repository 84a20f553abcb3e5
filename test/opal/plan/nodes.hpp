// Made-up nodes, and plans for them as text.
#pragma once

#include "opal/placement/probe.hpp"
#include "opal/plan/plan.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

namespace test {

using namespace hwsplit::opal;

inline hardware node_from_xml(const std::string& xml) {
    const auto view = view_of(xml, contents::cpus_and_pci);
    return hardware_in(view.get());
}

inline hardware synthetic_node(const std::string& description) {
    return node_from_xml(xml_of(load_synthetic(description)));
}

// A GPU on each of these L3 caches, in order of address.
inline hardware node_with_gpus(const std::string& description, const std::vector<int>& caches) {
    std::string xml = xml_of(load_synthetic(description));
    char bus = '0';
    for (const int cache : caches)
        xml = with_device(xml, "L3Cache", cache, std::string("0000:") + ++bus + "1:00.0");
    return node_from_xml(xml);
}

inline plan_request request_for(const hardware& node, int ranks, std::optional<int> threads = {},
                                int gpus = 0, const std::string& usable = "0-2047") {
    return {cpu_set::from_list(usable), gpus_of(node), ranks, threads, gpus};
}

// As "0-1/2 4-5/0,1": each rank's CPUs and GPUs.
inline std::string text_of_plan(const plan& planned) {
    std::string text;
    for (const planned_rank& rank : planned.ranks) {
        text += (text.empty() ? "" : " ") + rank.cpus.list();
        for (const std::size_t& gpu : rank.gpus)
            text += (&gpu == rank.gpus.data() ? "/" : ",") + std::to_string(gpu);
    }
    return text;
}

struct random_case {
    hardware node;
    plan_request request;
};

// Any shape of machine, with up to 6 GPUs anywhere, reserved CPUs, and a request that fits.
inline random_case random_request(std::mt19937& random) {
    std::string xml = random_machine(random);
    const hwloc_handle source = load_xml(xml);
    const bool has_caches = hwloc_get_nbobjs_by_type(source.get(), HWLOC_OBJ_L3CACHE) > 0;
    for (int gpus = pick(random, 2) * (1 + pick(random, 6)); gpus > 0; --gpus) {
        const bool on_cache = has_caches && pick(random, 2) == 0;
        const int count = hwloc_get_nbobjs_by_type(source.get(), on_cache ? HWLOC_OBJ_L3CACHE
                                                                          : HWLOC_OBJ_PACKAGE);
        xml = with_device(xml, on_cache ? "L3Cache" : "Package", pick(random, count),
                          "0000:" + std::to_string(gpus) + "1:00.0");
    }
    random_case made{node_from_xml(xml), {}};
    const cpu_set& all = made.node.layout.cpus();
    const bool reserves = pick(random, 3) == 0;
    for (int cpu = all.first(); cpu >= 0; cpu = all.next(cpu))
        if (!reserves || cpu == all.last() || pick(random, 5) != 0)
            made.request.cpus.insert(cpu);
    const int count = made.request.cpus.size();
    made.request.gpus = gpus_of(made.node);
    made.request.ranks = 1 + pick(random, pick(random, 2) == 0 ? count : std::min(count, 6));
    if (pick(random, 4) != 0)
        made.request.threads = 1 + pick(random, count / made.request.ranks);
    made.request.gpus_per_rank = pick(random, 1 + static_cast<int>(made.request.gpus.size()));
    return made;
}

} // namespace test
