#include "opal/grouping/share.hpp"
#include "test/support/suite.hpp"

#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <numeric>

using namespace hwsplit::opal;
using uses = std::vector<resource_use>;

namespace {

resource_use on_first(int count, const std::vector<cpu_quota>& quotas = {}) {
    resource_use use{std::vector<int>(static_cast<std::size_t>(count)), quotas};
    std::iota(use.instances.begin(), use.instances.end(), 0);
    return use;
}

// The quotas that a process would have with these files, in which @ stands for their directory.
std::vector<double> quotas_with(const std::vector<std::pair<const char*, std::string>>& files) {
    std::string top = std::filesystem::temp_directory_path() / "cgroups.XXXXXX";
    EXPECT(mkdtemp(top.data()) != nullptr);
    for (auto [name, text] : files) {
        for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;)
            text.replace(at, 1, top);
        const auto path = std::filesystem::path(top) / name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path) << text;
    }
    std::vector<double> cpus;
    for (const cpu_quota& quota : cpu_quotas(top))
        cpus.push_back(quota.cpus);
    std::filesystem::remove_all(top);
    return cpus;
}

} // namespace

TEST(ranks_that_share_all_get_the_quotient_exactly) {
    for (int ranks = 1; ranks <= 50; ++ranks)
        for (const int cores : {1, 49, 96, 1536, 7 * ranks})
            EXPECT_EQ(shares_of(uses(static_cast<std::size_t>(ranks), on_first(cores))).back(),
                      std::max(1, cores / ranks));
}

TEST(each_instance_is_divided_among_those_that_can_run_on_it) {
    EXPECT_EQ(shares_of(uses{on_first(8), on_first(4), on_first(0)}), std::vector{6, 2, 1});
}

TEST(each_quota_is_divided_among_the_ranks_under_it) {
    const cpu_quota pod{{1, 1}, 7.5};
    EXPECT_EQ(shares_of(uses{on_first(64, {pod}), on_first(64, {pod, {{1, 2}, 2}}), on_first(64)}),
              std::vector{3, 2, 21});
}

TEST(the_quotas_of_cgroup_v2_are_those_on_the_way_to_the_process) {
    EXPECT_EQ(quotas_with({{"cgroup", "0::/pod/box/rank\n"},
                           {"mountinfo", "1 0 8:1 / / rw - ext4 /dev/a rw\n"
                                         "2 1 0:5 / @/fs rw shared:9 - cgroup2 none rw\n"},
                           {"fs/pod/cpu.max", "400000 100000\n"},
                           {"fs/pod/box/cpu.max", "max 100000\n"},
                           {"fs/pod/box/rank/cpu.max", "25000 10000\n"},
                           {"fs/other/cpu.max", "1000 100000\n"}}),
              std::vector{4.0, 2.5});
}

TEST(cgroup_v1_may_be_mounted_from_the_containers_own_cgroup) {
    EXPECT_EQ(
        quotas_with({{"cgroup", "4:cpuset:/\n3:cpu,cpuacct:/docker/a:b\n0::/\n"},
                     {"mountinfo", "2 1 0:5 / @/set rw - cgroup none rw,cpuset\n"
                                   "3 1 0:6 /docker/a:b @/fs ro - cgroup none rw,cpu,cpuacct\n"},
                     {"fs/cpu.cfs_quota_us", "300000\n"},
                     {"fs/cpu.cfs_period_us", "100000\n"}}),
        std::vector{3.0});
    EXPECT(quotas_with({}).empty());
}

TEST(a_lack_of_descriptors_is_not_taken_for_no_quota) {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    int cause = 0;
    try {
        cpu_quotas("/proc/self");
    } catch (const std::system_error& shortage) {
        cause = shortage.code().value();
    }
    setrlimit(RLIMIT_NOFILE, &usual);
    EXPECT_EQ(cause, EMFILE);
}
