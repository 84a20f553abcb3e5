#include "test/opal/report/jobs.hpp"

using namespace test;

namespace {

// Each thread's CPUs, of a rank that is bound to CPUs 4 to 11 of the small machine.
std::string team(const variable_map& variables, int count = 2,
                 openmp_runtime runtime = openmp_runtime::llvm) {
    static const job node = small();
    const topology& layout = node.machines[0].layout;
    std::string text;
    for (const thread_group& each :
         predict_team(layout, cpu_set::from_list("4-11"), layout.cpus(), variables, count, runtime)
             .threads)
        for (int thread = 0; thread < each.count; ++thread)
            text += (text.empty() ? "" : " ") + each.cpus.list();
    return text;
}

std::string team(const char* places, const char* policy, int count = 2) {
    return team({{"OMP_PLACES", places}, {"OMP_PROC_BIND", policy}}, count);
}

thread_record thread(double cpu_time, double started = 0, std::optional<double> ended = {},
                     std::int64_t sleeps = 1) {
    return {"t",  cpu_set::from_list("0,2"), cpu_time, std::nullopt, sleeps, 0, started, ended,
            false};
}

// A program that has run for ten seconds on two cores.
job observed(std::vector<thread_record> threads, bool may_start_threads = false) {
    job placed = small().with("OMP_NUM_THREADS", "9").on("a", {"0,2"});
    placed.ranks[0].activity = placed.add(activity{std::move(threads), {}, 10, may_start_threads});
    return placed;
}

} // namespace

TEST(threads_take_the_places_by_the_policy) {
    EXPECT_EQ(team("", ""), "4-11 4-11");
    EXPECT_EQ(team("cores", "FALSE"), "4-11 4-11");
    EXPECT_EQ(team(" Cores ", "close"), "4-5 6-7");
    EXPECT_EQ(team("cores", "spread,close"), "4-5 8-9");
    EXPECT_EQ(team("cores", "primary"), "4-5 4-5");
    EXPECT_EQ(team("threads", "close"), "4 5");
    EXPECT_EQ(team("cores(1)", "spread"), "4-5 4-5");
    EXPECT_EQ(team("sockets", "close", 3), "4-7 4-7 8-11");
    EXPECT_EQ(team("numa_domains", "close"), "4-7 8-11");
    EXPECT_EQ(team("ll_caches", "master"), "4-7 4-7");
}

TEST(listed_places_are_cut_to_the_binding_and_invalid_ones_ignored) {
    EXPECT_EQ(team("{4:2}:3:2", "close", 3), "4-5 6-7 8-9");
    EXPECT_EQ(team("{0},{3,4}, {8:4,!9}", "close"), "4 8,10-11");
    EXPECT_EQ(team("11:3:-2,!{9}", "close"), "11 7");
    for (const char* invalid : {"{0}", "{4", "{4}:x", "{4:60000}:60000:0", "{4}:9:-1"})
        EXPECT_EQ(team(invalid, ""), "4-11 4-11");
}

TEST(each_runtimes_own_variable_is_read_as_it_does) {
    EXPECT_EQ(team({{"GOMP_CPU_AFFINITY", "0 12-15:2"}}, 3), "0 12 14");
    EXPECT_EQ(team({{"GOMP_CPU_AFFINITY", "0"}, {"OMP_PLACES", "{6},{7}"}}), "6 7");
    for (const auto& [value, expected] :
         {std::pair{"compact", "4-5 4-5"},
          {"verbose,granularity=fine,compact", "4 5"},
          {"granularity=fine,compact,1,0", "4 6"},
          {"granularity=thread,compact,0,3", "7 8"},
          {"scatter", "4-5 8-9"},
          {"balanced", "4-5 6-7"},
          {"norespect,compact,1", "0-1 2-3"},
          {"granularity=fine,proclist=[0,9,{4,6}],explicit", "9 4,6"},
          {"disabled", "4-11 4-11"}})
        EXPECT_EQ(team({{"KMP_AFFINITY", value}, {"OMP_PROC_BIND", "master"}}), expected);
}

TEST(pinned_threads_are_judged_where_they_will_be) {
    const auto pinned = [](const char* places, const char* policy, const char* count,
                           const lists& bindings) {
        return small()
            .with("OMP_PLACES", places)
            .with("OMP_PROC_BIND", policy)
            .with("OMP_NUM_THREADS", count)
            .on("a", bindings);
    };
    const lists numa_nodes = blocks(4, 4, 4);
    EXPECT_EQ(findings(pinned("threads", "spread", "2", numa_nodes)), lists());
    EXPECT_EQ(findings(pinned("threads", "close", "2", numa_nodes)),
              lists{"warning shared-core 0-3"});
    EXPECT_EQ(findings(pinned("threads", "true", "2", numa_nodes)), lists{"note shared-core 0-3"});
    const finding piled = first_finding(pinned("cores", "master", "4", numa_nodes));
    EXPECT_SAYS(piled.message, "4 threads on 1 core");
    EXPECT_SAYS(piled.remedy, "OMP_PROC_BIND=spread");
    EXPECT(!contains(piled.remedy, "Launch"));

    const lists pairs{"0-3", "0-3", "4-7", "4-7", "8-11", "8-11", "12-13", "14-15"};
    EXPECT_EQ(findings(pinned("threads", "close", "1", pairs)),
              lists{"warning oversubscribed 0-5"});
    EXPECT_EQ(findings(pinned("cores", "", "1", pairs)), lists{"warning shared-core 0-5"});
    EXPECT_EQ(findings(pinned("numa_domains", "true", "1", pairs)), lists());
    EXPECT_SAYS(first_finding(pinned("cores", "", "1", pairs)).remedy, "Launch with");
}

TEST(a_list_of_cpus_for_each_rank_binds_it_and_one_for_all_piles_them_up) {
    const lists unbound(4, "0-15");
    EXPECT_EQ(findings(small().on("a", unbound, "GOMP_CPU_AFFINITY", {"0", "4", "8", "12"})),
              lists());
    EXPECT_EQ(findings(small().on("a", spread(), "GOMP_CPU_AFFINITY", {"0-15"})),
              lists{"warning oversubscribed 0-3"});
}

TEST(without_a_count_the_report_notes_what_openmp_would_start) {
    const job sharing = made_up("pack:1 [numa] l3:2 core:4 pu:1").on("a", {"0-3", "0-3", "4-7"});
    EXPECT_EQ(findings(sharing), lists{"note oversubscribed 0-1"});
    EXPECT_SAYS(sharing.text(), "would start 4 threads");
    EXPECT_SAYS(first_finding(sharing).message, "8 threads on 4 cores");
}

TEST(real_threads_count_if_they_worked_at_the_same_time) {
    EXPECT_SAYS(
        first_finding(observed({thread(5), thread(5), thread(5, 0, 9.5), thread(5)})).message,
        "4 threads on 2 cores");
    // Helpers that slept, or woke often for very little.
    EXPECT_EQ(findings(observed({thread(9), thread(9), thread(0.002), thread(0.8, 0, {}, 50000)})),
              lists());
    // One pair after another.
    EXPECT_EQ(findings(observed({thread(0.1), thread(4, 1, 5), thread(4, 1, 5), thread(4, 5, 9),
                                 thread(4, 5, 9)})),
              lists());
    // The main thread computed, and then only waited.
    EXPECT_EQ(findings(observed({thread(5), thread(4.9, 5, 10), thread(4.9, 5, 10)})), lists());
}

TEST(a_main_thread_counts_by_what_it_did_beside_its_workers) {
    thread_record held_up = thread(2, 5, 10);
    held_up.main_thread_time = 0.01;
    EXPECT_EQ(findings(observed({thread(4), held_up, held_up})), lists());
    held_up.main_thread_time = 2;
    EXPECT_EQ(findings(observed({thread(4), held_up, held_up})), lists{"warning oversubscribed 0"});
}

TEST(before_its_first_parallel_region_a_program_is_judged_by_its_variables) {
    EXPECT_EQ(findings(observed({thread(1)})), lists());
    EXPECT_SAYS(first_finding(observed({thread(1)}, true)).message, "9 threads on 2 cores");
}
