#include "opal/launcher/launcher.hpp"
#include "opal/launcher/slurm_job.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

#include <fcntl.h>
#include <hwloc/shmem.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

using namespace hwsplit::opal;

namespace {

const long online_cpus = sysconf(_SC_NPROCESSORS_ONLN);

// A launcher's directory, with a copy that has what no real machine does: an L5 cache for each CPU.
class shared_copy {
public:
    explicit shared_copy(long cpus = online_cpus, const char* release = HWLOC_VERSION) {
        EXPECT(mkdtemp(directory_.data()) != nullptr);
        setenv("OMPI_MCA_orte_jobfam_session_dir", directory_.c_str(), 1);
        const auto source = test::load_synthetic("l5:" + std::to_string(cpus) + " pu:1");
        hwloc_obj_t root = hwloc_get_root_obj(source.get());
        root->infos_count = 0;
        EXPECT_EQ(hwloc_obj_add_info(root, "hwlocVersion", release), 0);
        EXPECT_EQ(hwloc_shmem_topology_get_length(source.get(), &length, 0), 0);
        file = open((directory_ + "/hwloc.sm").c_str(), O_RDWR | O_CREAT, 0600);

        // The middle of a wide gap, which later mappings will not reach.
        constexpr std::size_t gap = 1 << 30;
        void* const room = mmap(nullptr, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        address = static_cast<char*>(room) + gap / 2;
        munmap(room, gap);
        EXPECT_EQ(hwloc_shmem_topology_write(source.get(), file, 0, address, length, 0), 0);
    }
    shared_copy(const shared_copy&) = delete;
    shared_copy& operator=(const shared_copy&) = delete;
    ~shared_copy() {
        close(file);
        std::filesystem::remove_all(directory_);
    }

    int file = -1;
    char* address = nullptr;
    std::size_t length = 0;

private:
    std::string directory_ = std::filesystem::temp_directory_path() / "launcher.XXXXXX";
};

} // namespace

TEST(a_whole_copy_is_used_and_its_address_is_given_back) {
    const shared_copy whole;
    for (int round = 0; round < 2; ++round) {
        const auto copy = open_mpi_launcher().topology_copy();
        EXPECT_EQ(copy ? std::ssize(copy->instances(resource::l5_cache)) : 0, online_cpus);
    }
}

TEST(a_copy_with_other_cpus_than_the_machine_is_not_used) {
    const shared_copy larger(online_cpus + 1);
    EXPECT(!open_mpi_launcher().topology_copy());
}

TEST(a_copy_from_another_release_of_hwloc_is_not_used) {
    const shared_copy older(online_cpus, "2.0.1");
    EXPECT(!open_mpi_launcher().topology_copy());
}

TEST(a_copy_in_another_format_or_of_another_abi_is_not_used) {
    // The format's version, the topology's offset, the length, and hwloc's ABI number.
    for (const off_t offset : {0, 4, 16, 24}) {
        const shared_copy altered;
        EXPECT_EQ(pwrite(altered.file, "\x7f", 1, offset), 1);
        EXPECT(!open_mpi_launcher().topology_copy());
    }
}

TEST(a_truncated_copy_is_not_used) {
    for (const off_t size : {0, 10, 4096}) {
        const shared_copy cut;
        EXPECT_EQ(ftruncate(cut.file, size), 0);
        EXPECT(!open_mpi_launcher().topology_copy());
    }
}

TEST(a_copy_that_others_could_have_written_is_not_used) {
    const shared_copy open_to_all;
    EXPECT_EQ(fchmod(open_to_all.file, 0666), 0);
    EXPECT(!open_mpi_launcher().topology_copy());
    const shared_copy foreign;
    if (fchown(foreign.file, geteuid() + 1, getegid()) != 0)
        return test::skip("only root can give a file away");
    EXPECT(!open_mpi_launcher().topology_copy());
}

TEST(memory_at_the_copys_address_is_left_alone) {
    const shared_copy crowded_out;
    EXPECT(mmap(crowded_out.address, crowded_out.length, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == crowded_out.address);
    *crowded_out.address = 'x';
    EXPECT(!open_mpi_launcher().topology_copy());
    EXPECT_EQ(*crowded_out.address, 'x');
}

TEST(slurms_lists_of_counts_give_each_node_its_own) {
    for (const auto& [node, count] : {std::pair(0, 2), {2, 2}, {3, 1}, {4, 16}, {5, 16}, {6, 0}})
        EXPECT_EQ(slurm_count_for_node("2(x3),1,16(x2)", node).value_or(0), count);
    for (const char* malformed : {"", "x", "2(x", "2(x0)", "-1", "2x3"})
        EXPECT(!slurm_count_for_node(malformed, 0));
}

TEST(the_innermost_launcher_gives_the_local_rank) {
    clearenv();
    EXPECT(!this_launcher().rank_on_node());
    const auto local_rank_with = [](const std::map<const char*, const char*>& variables) {
        for (const auto& [name, value] : variables)
            setenv(name, value, 1);
        const auto found = this_launcher().rank_on_node().value_or(local_rank{-1, 0});
        return std::pair(found.index, found.count);
    };
    EXPECT_EQ(local_rank_with({{"SLURM_STEP_ID", "4294967290"},
                               {"SLURM_LOCALID", "1"},
                               {"SLURM_NODEID", "1"},
                               {"SLURM_STEP_TASKS_PER_NODE", "4,3"}}),
              std::pair(-1, 0));
    EXPECT_EQ(local_rank_with({{"SLURM_STEP_ID", "0"}}), std::pair(1, 3));
    EXPECT_EQ(local_rank_with({{"MPI_LOCALRANKID", "4"}, {"MPI_LOCALNRANKS", "5"}}),
              std::pair(4, 5));
    EXPECT_EQ(local_rank_with(
                  {{"PALS_RANKID", "9"}, {"PALS_LOCAL_RANKID", "3"}, {"PALS_LOCAL_SIZE", "6"}}),
              std::pair(3, 6));
    EXPECT_EQ(local_rank_with({{"PALS_LOCAL_RANKID", "6"}}), std::pair(-1, 0));
}

TEST(a_step_may_use_the_cpus_of_its_job_that_no_other_step_has) {
    std::string root = std::filesystem::temp_directory_path() / "cgroups.XXXXXX";
    EXPECT(mkdtemp(root.data()) != nullptr);
    const auto put = [&](const std::string& path, const char* text) {
        std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
        std::ofstream(root + path) << text << '\n';
    };
    const auto found = [&] { return slurm_job_cpus(root).value_or(cpu_set()).list(); };
    for (const auto& [step, given] : {std::pair("", "0-15"),
                                      {"step_batch/", "0-15"},
                                      {"step_0/", "12-15"},
                                      {"step_1/", "0-1"}}) {
        put("/sys/fs/cgroup/s/job_7/" + (step + std::string(*step != '\0' ? "user/" : "")) +
                "cpuset.cpus.effective",
            given);
        put("/sys/fs/cgroup/cpuset/slurm/job_7/" + std::string(step) + "cpuset.effective_cpus",
            given);
    }
    put("/proc/self/cgroup", "0::/s/job_7/step_1/user/task_0");
    EXPECT_EQ(found(), "0-11");
    put("/proc/self/cgroup", "4:memory:/slurm/job_7/step_1\n3:cpuset:/slurm/job_7/step_1\n0::/");
    EXPECT_EQ(found(), "0-11");
    put("/proc/self/cgroup", "0::/user.slice");
    EXPECT_EQ(found(), "");
    std::filesystem::remove_all(root);
}
