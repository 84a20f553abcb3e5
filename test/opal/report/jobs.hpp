// Placements made by hand.
#pragma once

#include "opal/placement/probe.hpp"
#include "opal/render/render.hpp"
#include "opal/topology/discovery.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

namespace test {

using namespace hwsplit::opal;
using lists = std::vector<std::string>;

inline hardware machine_of(const std::string& xml) {
    const auto view = view_of(xml, contents::cpus_and_pci);
    return {topology_of(view.get()), peripherals_of(view.get())};
}

struct job : placement {
    explicit job(const std::string& xml = usual_machine()) { machines.push_back(machine_of(xml)); }

    // Adds a node of the latest hardware. "" is a binding that cannot be read.
    job& on(const std::string& name, const lists& bindings, const std::string& allowed = "0-2047") {
        nodes.push_back({name, static_cast<entry>(machines.size() - 1), memory});
        for (const std::string& binding : bindings)
            ranks.push_back({static_cast<entry>(nodes.size() - 1),
                             binding.empty() ? unknown : add(cpu_set::from_list(binding)),
                             add(cpu_set::from_list(allowed)), add(context)});
        return *this;
    }

    job& with(const std::string& variable, const std::string& value) {
        context.variables[variable] = value;
        return *this;
    }

    std::string text(const report_options& options = {}) const {
        return render_text(analysis(*this), options);
    }

    // For the nodes and ranks to come.
    std::uint64_t memory = std::uint64_t{256} << 30;
    rank_context context;
};

// `count` bindings of `width` CPUs, `stride` apart, with the siblings `smt` higher if that is not
// 0.
inline lists blocks(int count, int width, int stride, int smt = 0, int first = 0) {
    const auto range = [&](int start) {
        return std::to_string(start) + "-" + std::to_string(start + width - 1);
    };
    lists bindings;
    for (int start = first; count-- > 0; start += stride)
        bindings.push_back(range(start) + (smt != 0 ? "," + range(start + smt) : ""));
    return bindings;
}

} // namespace test
