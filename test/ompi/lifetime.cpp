// The query before, during and after the life of MPI, in the way that the argument names.
#include "hwsplit_build.h"

#include <hwsplit.h>
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define REQUIRE(condition)                                                                         \
    ((condition) ? void() : (std::printf("line %d: not %s\n", __LINE__, #condition), std::exit(1)))

namespace {

// -1 for an error, which must come with MPI_INFO_NULL.
int key_count(int (*query)(MPI_Info*)) {
    MPI_Info answer = MPI_INFO_ENV;
    if (query(&answer) != MPI_SUCCESS) {
        REQUIRE(answer == MPI_INFO_NULL);
        return -1;
    }
    int count = 0;
    MPI_Info_get_nkeys(answer, &count);
    MPI_Info_free(&answer);
    return count;
}

void expect_active() {
    REQUIRE(key_count(MPI_Get_hw_resource_info) >= 3);
}

void expect_inactive() {
    REQUIRE(key_count(MPI_Get_hw_resource_info) == (BASE_HAS_SESSIONS ? 0 : -1));
    const int without_lifetime_rule = key_count(hwsplit_get_hw_resource_info);
    REQUIRE(BASE_HAS_SESSIONS ? without_lifetime_rule >= 3 : without_lifetime_rule == -1);
}

int query_in_finalize(MPI_Comm /*comm*/, int /*keyval*/, void* called, void* /*state*/) {
    expect_active();
    *static_cast<bool*>(called) = true;
    return MPI_SUCCESS;
}

void world(bool query_before_finalize) {
    MPI_Init(nullptr, nullptr);
    int keyval = MPI_KEYVAL_INVALID;
    bool called = false;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, query_in_finalize, &keyval, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, &called);
    MPI_Comm_free_keyval(&keyval);
    if (query_before_finalize)
        expect_active();
    MPI_Finalize();
    REQUIRE(called);
}

#if BASE_HAS_SESSIONS
int size_of_split(MPI_Comm parent, int type, const char* key, const char* value) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Comm result = MPI_COMM_NULL;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    REQUIRE(MPI_Comm_split_type(parent, type, 0, info, &result) == MPI_SUCCESS);
    MPI_Info_free(&info);
    int size = 0;
    if (result != MPI_COMM_NULL) {
        const int one = 1;
        MPI_Allreduce(&one, &size, 1, MPI_INT, MPI_SUM, result);
        MPI_Comm_free(&result);
    }
    return size;
}

// On three ranks. `set` is the launcher's set that this one is in, with `set_size` members.
void session_only(const char* set, int set_size) {
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm all = MPI_COMM_NULL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    expect_active();
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "lifetime", MPI_INFO_NULL, MPI_ERRORS_RETURN, &all);
    int rank = 0;
    MPI_Comm_rank(all, &rank);

    constexpr int guided = MPI_COMM_TYPE_RESOURCE_GUIDED;
    REQUIRE(size_of_split(all, guided, "mpi_hw_resource_type", "Machine") == 3);
    REQUIRE(size_of_split(all, rank == 0 ? MPI_UNDEFINED : guided, "mpi_hw_resource_type",
                          "mpi_shared_memory") == (rank == 0 ? 0 : 2));
    REQUIRE(size_of_split(all, guided, "mpi_pset_name", "mpi://WORLD") == 3);
    REQUIRE(size_of_split(all, guided, "mpi_pset_name", rank == 0 ? "mpi://SELF" : "mpi://WORLD") ==
            (rank == 0 ? 1 : 2));
    REQUIRE(size_of_split(all, guided, "mpi_pset_name", "hwloc://Machine") == 3);
    REQUIRE(size_of_split(all, guided, "mpi_pset_name", set) == set_size);
    REQUIRE(size_of_split(all, guided, "mpi_pset_name", "ocean") ==
            (std::string(set) == "ocean" ? set_size : 0));
    int count = 0;
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    for (int number = 0; number < count; ++number) {
        std::string name(MPI_MAX_PSET_NAME_LEN, '\0');
        int length = MPI_MAX_PSET_NAME_LEN;
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, number, &length, name.data());
        name.resize(name.find('\0'));
        const int members = size_of_split(all, guided, "mpi_pset_name", name.c_str());
        if (name.starts_with("mpi"))
            REQUIRE(members == (name == "mpi://SELF" ? 1 : 3));
        else if (name == set)
            REQUIRE(members == set_size);
        std::printf("rank %d: %d in %s\n", rank, members, name.c_str());
    }
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}
#endif

} // namespace

int main(int argc, char** argv) {
    const std::string way = argc > 1 ? argv[1] : "";
    expect_inactive();
    if (way == "world" || way == "first-in-finalize")
        world(way == "world");
#if BASE_HAS_SESSIONS
    else if (way == "session" && argc == 4)
        session_only(argv[2], std::stoi(argv[3]));
#endif
    else
        return 2;
    expect_inactive();
}
