// Placements made by hand.
#pragma once

#include "opal/placement/probe.hpp"
#include "opal/render/render.hpp"
#include "opal/text/folding.hpp"
#include "opal/topology/discovery.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

namespace test {

using namespace hwsplit::opal;
using lists = std::vector<std::string>;

inline hardware machine_of(const std::string& xml) {
    return hardware_in(view_of(xml, contents::cpus_and_pci).get());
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

    // A rank for each binding, with a variable set to each of the values in turn.
    job& on(const std::string& name, const lists& bindings, const std::string& variable,
            const lists& values, const std::string& allowed = "0-2047") {
        on(name, bindings, allowed);
        for (std::size_t local = 0; local < bindings.size(); ++local) {
            rank_context own = context;
            own.variables[variable] = values[local % values.size()];
            ranks[ranks.size() - bindings.size() + local].context = add(own);
        }
        return *this;
    }

    job& by(const launcher& starter) {
        started_by = &starter;
        return *this;
    }

    // Adds a GPU or a network card for each list of local CPUs, in order of address.
    job& having(const std::string& model, const lists& localities, bool is_gpu = true) {
        auto& devices = machines.back().devices;
        for (const std::string& local : localities)
            devices.push_back({is_gpu, "0000:" + std::to_string(10 + devices.size()) + ":00.0",
                               model, cpu_set::from_list(local)});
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

inline job made_up(const char* description) {
    return job(xml_of(load_synthetic(description)));
}

// Each as "level code ranks".
inline lists findings(const placement& placed, bool with_notes = true) {
    lists all;
    const analysis judged(placed);
    for (const finding& each : judged.findings())
        if (with_notes || each.is_warning())
            all.push_back(std::string(each.is_warning() ? "warning " : "note ") +
                          name_of(each.identity.code) + " " + fold_numbers(each.ranks));
    return all;
}

inline lists warnings(const placement& placed) {
    return findings(placed, false);
}

inline finding first_finding(const placement& placed) {
    const analysis judged(placed);
    EXPECT(!judged.findings().empty());
    return judged.findings().front();
}

// 2 packages of 2 NUMA nodes, each with 2 cores of 2 CPUs, and one thread for each rank.
inline job small() {
    return made_up("pack:2 l3:2 [numa] core:2 pu:2").with("OMP_NUM_THREADS", "1");
}

// A core in each of its NUMA nodes.
inline lists spread() {
    return {"0-1", "4-5", "8-9", "12-13"};
}

} // namespace test
