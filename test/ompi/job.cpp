#include "test/ompi/job.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace test {

int rank;
int size;

void bind_ranks(const std::vector<std::string>& lists) {
    pretend_binding(lists[static_cast<std::size_t>(rank) % lists.size()]);
}

void bind_to_cores() {
    bind_ranks({"0-1", "2-3", "4-5", "6-7", "8-9", "10-11", "12-13", "14-15"});
}

void pretend_host(const std::string& name) {
    // Where Open MPI's launcher, Hydra and Slurm name the node.
    for (const char* variable : {"PMIX_HOSTNAME", "PMI_HOSTNAME", "SLURMD_NODENAME"}) {
        static std::map<std::string, std::string> truth;
        const char* const now = std::getenv(variable);
        const auto real = truth.try_emplace(variable, now != nullptr ? now : "").first;
        setenv(variable, (name.empty() ? real->second : name).c_str(), 1);
    }
}

info::info(const keys& entries) {
    MPI_Info_create(&handle);
    for (const auto& [key, value] : entries)
        MPI_Info_set(handle, key.c_str(), value.c_str());
}

std::string value_in(MPI_Info handle, const std::string& key) {
    std::array<char, MPI_MAX_INFO_VAL + 1> value{};
    int found = 0;
    int room = value.size();
    MPI_Info_get_string(handle, key.c_str(), &room, value.data(), &found);
    return value.data();
}

keys entries_of(MPI_Info handle) {
    int count = 0;
    MPI_Info_get_nkeys(handle, &count);
    keys entries;
    for (int number = 0; number < count; ++number) {
        std::array<char, MPI_MAX_INFO_KEY + 1> key{};
        MPI_Info_get_nthkey(handle, number, key.data());
        entries.emplace_back(key.data(), value_in(handle, key.data()));
    }
    return entries;
}

keys query() {
    MPI_Info answer = MPI_INFO_NULL;
    EXPECT_EQ(MPI_Get_hw_resource_info(&answer), MPI_SUCCESS);
    keys entries = entries_of(answer);
    MPI_Info_free(&answer);
    return entries;
}

ranks members_of(MPI_Comm comm, bool remote) {
    if (comm == MPI_COMM_NULL)
        return {};
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    (remote ? MPI_Comm_remote_group : MPI_Comm_group)(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    int count = 0;
    MPI_Group_size(group, &count);
    ranks own(static_cast<std::size_t>(count));
    ranks in_world(own.size());
    std::iota(own.begin(), own.end(), 0);
    MPI_Group_translate_ranks(group, count, own.data(), world, in_world.data());
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return in_world;
}

ranks consume(MPI_Comm comm) {
    ranks members = members_of(comm);
    if (comm != MPI_COMM_NULL) {
        // The members must also reach each other.
        int inter = 0;
        int sum = 0;
        MPI_Comm_test_inter(comm, &inter);
        const ranks senders = members_of(comm, inter != 0);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
        EXPECT_EQ(sum, std::accumulate(senders.begin(), senders.end(), 0));
        MPI_Comm_free(&comm);
    }
    return members;
}

std::string name_of(MPI_Comm comm) {
    std::array<char, MPI_MAX_OBJECT_NAME> name{};
    int length = 0;
    if (comm != MPI_COMM_NULL)
        MPI_Comm_get_name(comm, name.data(), &length);
    return name.data();
}

ranks mine(const std::vector<ranks>& groups) {
    for (const ranks& group : groups)
        if (std::count(group.begin(), group.end(), rank) != 0)
            return group;
    return {};
}

MPI_Comm split(int type, const keys& entries, int key, MPI_Comm parent) {
    MPI_Comm result = MPI_COMM_WORLD;
    EXPECT_EQ(MPI_Comm_split_type(parent, type, key, info(entries).handle, &result), MPI_SUCCESS);
    return result;
}

MPI_Comm split_by(const std::string& resource, int key, MPI_Comm parent) {
    return split(MPI_COMM_TYPE_HW_GUIDED, {{"mpi_hw_resource_type", resource}}, key, parent);
}

MPI_Comm inter_communicator(bool side) {
    int leaders[2] = {side ? size : rank, side ? rank : size};
    MPI_Allreduce(MPI_IN_PLACE, leaders, 2, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, side ? 1 : 0, 0, &local);
    MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, leaders[side ? 0 : 1], 1, &inter);
    MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
    MPI_Comm_free(&local);
    return inter;
}

std::string standard_error_of(const std::function<void()>& body) {
    const int capture = memfd_create("stderr", 0);
    const int original = dup(STDERR_FILENO);
    dup2(capture, STDERR_FILENO);
    body();
    dup2(original, STDERR_FILENO);
    close(original);
    std::string text = read_file("/proc/self/fd/" + std::to_string(capture));
    close(capture);
    return text;
}

std::string last_error() {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    hwsplit_last_error(text.data(), &length);
    return {text.data(), static_cast<std::size_t>(length)};
}

} // namespace test
