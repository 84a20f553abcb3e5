#include "opal/binding/binding.hpp"
#include "opal/binding/node.hpp"
#include "opal/binding/threads.hpp"
#include "opal/grouping/explanation.hpp"
#include "test/support/machines.hpp"
#include "test/support/parked_thread.hpp"
#include "test/support/suite.hpp"

#include <fcntl.h>
#include <linux/io_uring.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <fstream>
#include <optional>

using namespace hwsplit::opal;
using test::parked_thread;
using test::pretend_binding;

namespace {

std::string binding(scope extent = scope::process) {
    const observation seen = observe(extent);
    return seen.binding ? seen.binding->list() : seen.problem;
}

void start_on(const char* list) {
    test::pretend_machine(test::usual_machine());
    pretend_binding(list);
}

} // namespace

TEST(the_real_binding_is_the_kernels) {
    const cpu_set all = read_binding(this_machine(), scope::process);
    EXPECT(this_machine().allowed().contains(all));
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(static_cast<unsigned>(all.last()), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(binding(), std::to_string(all.last()));
}

TEST(confined_threads_join_the_binding_and_unconfined_ones_do_not) {
    start_on("0");
    const parked_thread worker;
    const parked_thread helper;
    pretend_binding("4-5", worker.id());
    pretend_binding("0-15", helper.id());
    EXPECT_EQ(binding(), "0,4-5");
    pretend_binding("0-14", helper.id());
    EXPECT_EQ(binding(), "0-14");
    EXPECT_EQ(binding(scope::thread), "0");
}

TEST(a_thread_that_makes_the_rank_straddle_is_named) {
    start_on("0");
    const parked_thread worker;
    pretend_binding("9", worker.id());
    std::ofstream("/proc/self/task/" + std::to_string(worker.id()) + "/comm") << "a) \x1b";
    for (const std::string& words :
         {why_outside(observe(), resource::core), why_no_smaller_group(observe())}) {
        EXPECT_SAYS(words, "thread " + std::to_string(worker.id()) + R"( "a) \x1b" is on CPU 9)");
        EXPECT_SAYS(words, "hwsplit_scope=thread");
    }
}

TEST(a_kernel_worker_never_counts) {
    start_on("0");
    io_uring_params polled{};
    polled.flags = IORING_SETUP_SQPOLL;
    if (syscall(SYS_io_uring_setup, 1, &polled) < 0 || secondary_threads(getpid()).empty())
        return test::skip("the kernel gives this process no io_uring worker");
    pretend_binding("0-3", secondary_threads(getpid()).front());
    EXPECT_EQ(binding(), "0");
}

TEST(an_unconfined_main_thread_counts) {
    start_on("0-15");
    const parked_thread worker;
    pretend_binding("4", worker.id());
    EXPECT_EQ(binding(), "0-15");
}

TEST(a_thread_on_all_of_the_cgroups_cpus_is_unconfined) {
    const auto source = test::load_synthetic("pack:37 core:2 pu:1");
    hwloc_topology_allow(source.get(), cpu_set::from_list("4-7").bits(), nullptr,
                         HWLOC_ALLOW_FLAG_CUSTOM);
    test::pretend_machine(test::xml_of(source));
    pretend_binding("4");
    const parked_thread helper;
    pretend_binding("4-7", helper.id());
    EXPECT_EQ(binding(), "4");
}

TEST(a_thread_that_starts_ends_or_replaces_another_counts_at_once) {
    start_on("0");
    std::optional<parked_thread> worker;
    for (int round = 0; round < 2000; ++round) {
        const std::string cpu = std::to_string(2 + round % 14);
        pretend_binding(cpu, worker.emplace().id());
        EXPECT_EQ(binding(), "0," + cpu);
        if (round % 2 == 0) {
            worker.reset();
            EXPECT_EQ(binding(), "0");
        }
    }
}

TEST(a_program_may_close_every_descriptor_and_reuse_the_numbers) {
    start_on("0");
    const int first_free = open("/dev/null", O_RDONLY);
    close(first_free);
    EXPECT_EQ(binding(), "0");
    for (int number = first_free; number < first_free + 8; ++number)
        close(number);
    const int reused = open("/", O_RDONLY);
    const parked_thread worker;
    pretend_binding("9", worker.id());
    EXPECT_EQ(binding(), "0,9");
    EXPECT_EQ(close(reused), 0);
}

TEST(a_forked_child_sees_its_own_threads) {
    start_on("0");
    const parked_thread worker;
    pretend_binding("9", worker.id());
    EXPECT_EQ(binding(), "0,9");
    const pid_t child = fork();
    if (child == 0)
        _exit(binding() == "0" ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST(a_binding_past_1024_cpus_is_read) {
    test::pretend_machine(test::xml_of(test::load_synthetic("pack:8 core:96 pu:2")));
    pretend_binding("1534-1535");
    EXPECT_EQ(binding(), "1534-1535");
}

TEST(a_binding_is_unreadable_on_a_topology_that_cannot_be_this_one) {
    start_on("15-16");
    EXPECT_SAYS(binding(), "the topology has CPUs 0-15");
    pretend_binding(test::cpus());
    EXPECT_SAYS(binding(), "sched_getaffinity failed");
}

TEST(another_systems_topology_needs_hwloc_thissystem) {
    setenv("HWLOC_SYNTHETIC", "pack:2 core:64 pu:2", 1);
    EXPECT_SAYS(binding(), "HWLOC_THISSYSTEM=1");
    EXPECT_EQ(observe().layout->cpus().list(), "0-255");
}

TEST(a_bad_topology_file_is_no_machine_and_is_not_remembered) {
    test::pretend_machine("<topology><obj");
    EXPECT_SAYS(binding(), "cannot read the topology file");
    setenv("HWLOC_XMLFILE", "/no/such/file", 1);
    EXPECT_SAYS(binding(), "/no/such/file");
    start_on("3");
    EXPECT_EQ(binding(), "3");
}

TEST(a_shortage_of_descriptors_is_not_taken_for_a_bare_machine) {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    const std::string starved = binding();
    setrlimit(RLIMIT_NOFILE, &usual);
    EXPECT_SAYS(starved, "no file descriptors");
    EXPECT(!this_machine().layout.instances(resource::core).empty());
}

TEST(a_straddler_is_told_what_it_spans_and_what_would_help) {
    start_on("0-15");
    setenv("SLURM_STEP_ID", "0", 1);
    EXPECT_EQ(why_outside(observe(), resource::numa_node),
              "is bound to CPUs 0-15, which span 4 NUMA nodes; try --cpu-bind=ldoms");
    EXPECT_SAYS(why_outside(observe(), resource::die), "without hwloc://Die");
}

namespace {

bool hide(const char* directory) {
    const bool hidden = unshare(geteuid() == 0 ? CLONE_NEWNS : CLONE_NEWNS | CLONE_NEWUSER) == 0 &&
                        mount("none", "/", "none", MS_REC | MS_PRIVATE, nullptr) == 0 &&
                        mount("none", directory, "tmpfs", 0, nullptr) == 0;
    if (!hidden)
        test::skip("the kernel allows no mount namespace");
    return hidden;
}

} // namespace

TEST(without_sys_there_is_no_topology_until_it_is_back) {
    if (!hide("/sys"))
        return;
    EXPECT_SAYS(binding(), "/sys/devices/system/cpu");
    EXPECT_EQ(umount("/sys"), 0);
    EXPECT(observe().binding);
}

TEST(without_proc_the_main_and_the_calling_thread_count) {
    start_on("0");
    this_machine();
    if (!hide("/proc"))
        return;
    const parked_thread unseen;
    pretend_binding("9", unseen.id());
    std::string seen;
    std::thread([&] {
        pretend_binding("5", gettid());
        seen = binding();
    }).join();
    EXPECT_EQ(seen, "0,5");
    EXPECT_EQ(this_node().boot, 0U);
}
