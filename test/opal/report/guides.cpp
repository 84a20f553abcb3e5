// Launches of the kinds that computing centres recommend or warn of, on models of their nodes. The
// verdicts are model-labelled.
#include "test/opal/report/jobs.hpp"

using namespace test;

namespace {

job threads(job placed, int count) {
    return placed.with("OMP_NUM_THREADS", std::to_string(count));
}

// 2 packages of 4 NUMA nodes of 16 cores. A core's second CPU is 128 higher.
job two_epycs(int count) {
    static const job node = made_up("pack:2 group:4 [numa] l3:4 core:4 pu:2(indexes=core:pack)");
    return threads(node, count).by(slurm_launcher());
}

// As Frontier and LUMI: a GPU at each L3 cache, whose first core is kept for the system.
job eight_gcds(int count, const lists& bindings, const lists& gpus) {
    std::string allowed;
    for (const std::string& cores : blocks(8, 7, 8, 64, 1))
        allowed += (allowed.empty() ? "" : ",") + cores;
    job node = made_up("pack:1 group:4 [numa] l3:2 core:8 pu:2(indexes=core:pack)");
    for (const std::size_t cache : {6U, 7U, 2U, 3U, 0U, 1U, 4U, 5U})
        node.having("1002:7408", {blocks(8, 8, 8, 64)[cache]});
    return threads(node, count)
        .by(slurm_launcher())
        .on("a", bindings, "ROCR_VISIBLE_DEVICES", gpus, allowed);
}

// As Polaris and Perlmutter: GPUs in the reverse order of the NUMA nodes.
job four_a100s(int count, const lists& bindings, const lists& gpus) {
    job node =
        made_up("pack:1 l3:4 [numa] core:8 pu:1").having("10de:20b0", blocks(4, 8, -8, 0, 24));
    return threads(node, count).on("a", bindings, "CUDA_VISIBLE_DEVICES", gpus);
}

// As a DGX A100: two GPUs at every other NUMA node.
job dgx(int count, const lists& bindings, const lists& gpus) {
    job node = made_up("pack:2 l3:4 [numa] core:16 pu:1");
    for (const char* local : {"48-63", "16-31", "112-127", "80-95"})
        node.having("10de:20b0", {local, local});
    return threads(node, count).on("a", bindings, "CUDA_VISIBLE_DEVICES", gpus);
}

// As Aurora: three GPUs of two tiles at each package, whose first core is kept for the system.
job six_max_gpus(int count, int smt, const lists& masks) {
    job node = made_up("pack:2 [numa] core:52 pu:2(indexes=core:pack)");
    node.having("8086:0bd6", lists(3, "0-51,104-155"))
        .having("8086:0bd6", lists(3, "52-103,156-207"));
    lists bindings = blocks(6, 8, 8, smt, 1);
    for (const std::string& each : blocks(6, 8, 8, smt, 53))
        bindings.push_back(each);
    return threads(node, count)
        .on("a", bindings, "ZE_AFFINITY_MASK", masks, "1-51,53-103,105-155,157-207");
}

lists numbers(int count, int each = 1) {
    lists all;
    for (int rank = 0; rank < count; ++rank)
        all.push_back(std::to_string(rank / each));
    return all;
}

lists alternating(int count, const char* even, const char* odd) {
    lists all;
    for (int rank = 0; rank < count; ++rank)
        all.emplace_back(rank % 2 == 0 ? even : odd);
    return all;
}

// The codes of the warnings.
std::string verdict(const placement& placed) {
    std::string codes;
    const analysis judged(placed);
    for (const finding& each : judged.findings())
        if (each.is_warning())
            codes += std::string(codes.empty() ? "" : " ") + name_of(each.identity.code);
    return codes;
}

} // namespace

TEST(recommended_launches_on_cpus_raise_no_warning) {
    // A rank for each core, cache, NUMA node, package or node, with a thread for each core or CPU.
    for (const int cores : {1, 4, 16, 32, 64, 128}) {
        const lists bindings = blocks(128 / cores, cores, cores, 128);
        EXPECT_EQ(verdict(two_epycs(cores).on("a", bindings)), "");
        EXPECT_EQ(verdict(two_epycs(2 * cores).with("OMP_PLACES", "threads").on("a", bindings)),
                  "");
        EXPECT_EQ(verdict(two_epycs(cores)
                              .with("OMP_PLACES", "threads")
                              .with("OMP_PROC_BIND", "spread")
                              .on("a", bindings)),
                  "");
    }
    EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(64, 1, 2))), "");
    EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(256, 1, 1))), "");
    EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(120, 1, 1))), "");
    EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(4, 1, 1, 128))), "");
    EXPECT_EQ(verdict(two_epycs(16).on("a", blocks(2, 16, 16))), "");
    EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(16, 1, 1, 128), "0-15,128-143")), "");
    EXPECT_EQ(verdict(two_epycs(3).on("a", alternating(32, "0-63", "64-127"))), "");
    EXPECT_EQ(
        verdict(two_epycs(21).on("a", {"0-20", "21-41", "42-62", "64-84", "85-105", "106-126"})),
        "");
    for (const lists& defaults : {blocks(2, 2, 2), lists(4, "0-7"), lists(8, "0-7")})
        EXPECT_EQ(verdict(made_up("pack:1 [numa] core:4 pu:2").on("a", defaults)), "");
}

TEST(mistakes_on_cpus_raise_their_warning) {
    for (const int ranks : {32, 64, 96})
        EXPECT_EQ(verdict(two_epycs(1).on("a", blocks(ranks, 1, 1))), "unbalanced");
    EXPECT_EQ(verdict(two_epycs(16).on("a", blocks(4, 16, 16))), "unbalanced");
    EXPECT_EQ(verdict(two_epycs(4).on("a", lists(16, "0-63"))), "unbalanced");
    EXPECT_EQ(verdict(two_epycs(16).on("a", blocks(8, 1, 16))), "oversubscribed");
    EXPECT_EQ(verdict(two_epycs(16).on("a", lists(8, "0-255"))), "unbound");
    EXPECT_EQ(
        verdict(
            two_epycs(16).with("OMP_PROC_BIND", "close").on("a", alternating(8, "0-63", "64-127"))),
        "oversubscribed");
    EXPECT_EQ(verdict(two_epycs(16).on("a", blocks(8, 8, 16, 128))), "shared-core");
    EXPECT_EQ(
        verdict(two_epycs(16).with("KMP_AFFINITY", "compact").on("a", blocks(8, 16, 16, 128))),
        "shared-core");
    EXPECT_EQ(verdict(two_epycs(5).on("a", blocks(24, 5, 5))), "straddles-numa");
    // Packages whose CPUs are numbered in turn.
    EXPECT_EQ(verdict(threads(made_up("pack:2 [numa] core:8 pu:1(indexes=pack:core)"), 8)
                          .on("a", {"0-7", "8-15"})),
              "straddles-numa");
}

TEST(recommended_launches_on_gpus_raise_no_warning) {
    const lists closest{"4", "5", "2", "3", "6", "7", "0", "1"};
    EXPECT_EQ(verdict(eight_gcds(7, blocks(8, 7, 8, 0, 1), closest)), "");
    EXPECT_EQ(verdict(eight_gcds(14, blocks(8, 7, 8, 64, 1), closest)), "");
    EXPECT_EQ(verdict(eight_gcds(7, blocks(2, 7, 8, 0, 1), closest)), "");
    EXPECT_EQ(verdict(eight_gcds(7, blocks(8, 7, 8, 0, 1), {"0"})), "");
    EXPECT_EQ(verdict(eight_gcds(1, blocks(8, 1, 8, 0, 1), {"0,1,2,3,4,5,6,7"})), "");
    EXPECT_EQ(verdict(eight_gcds(7, blocks(4, 7, 16, 0, 1), {"4,5", "2,3", "6,7", "0,1"})), "");
    EXPECT_EQ(verdict(four_a100s(8, blocks(4, 8, 8), {"3", "2", "1", "0"})), "");
    EXPECT_EQ(verdict(four_a100s(1, blocks(8, 1, 1, 0, 24), {"0"})), "");
    EXPECT_EQ(verdict(dgx(1, blocks(8, 16, 16), {"2", "3", "0", "1", "6", "7", "4", "5"})), "");
    EXPECT_EQ(
        verdict(dgx(8, {"48-55", "56-63", "16-23", "24-31", "112-119", "120-127", "80-87", "88-95"},
                    numbers(8))),
        "");
    EXPECT_EQ(verdict(six_max_gpus(8, 0, numbers(12))), "");
    EXPECT_EQ(verdict(six_max_gpus(16, 104, numbers(12, 2))), "");
}

TEST(mistakes_on_gpus_raise_their_warning) {
    EXPECT_EQ(warnings(eight_gcds(7, blocks(8, 7, 8, 0, 1), numbers(8))),
              lists{"warning gpu-far 0-1,4-7"});
    EXPECT_EQ(verdict(eight_gcds(7, blocks(4, 7, 16, 0, 1), {"0,1", "2,3", "4,5", "6,7"})),
              "gpu-far");
    EXPECT_EQ(verdict(four_a100s(8, blocks(4, 8, 8), numbers(4))), "gpu-far");
    EXPECT_EQ(verdict(four_a100s(1, blocks(4, 1, 1), {"3", "2", "1", "0"})), "gpu-far");
    EXPECT_EQ(verdict(four_a100s(1, blocks(32, 1, 1), numbers(4))), "gpu-far");
    EXPECT_EQ(verdict(four_a100s(8, blocks(4, 8, 8), {"0"})), "gpu-far");
    EXPECT_EQ(verdict(dgx(16, blocks(8, 16, 16), numbers(8))), "gpu-far");
    EXPECT_EQ(verdict(six_max_gpus(8, 0, {"0.0"})), "gpu-far");
    EXPECT_EQ(verdict(six_max_gpus(8, 0, {"0.0", "1.0", "2.0", "3.0", "4.0", "5.0"})), "gpu-far");
}
