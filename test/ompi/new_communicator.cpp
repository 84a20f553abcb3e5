#include "test/ompi/job.hpp"

using namespace test;

namespace {

int handler_calls;
int attribute_copies;

void count_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {
    ++handler_calls;
}

[[noreturn]] void throw_from_handler(MPI_Comm* /*comm*/, int* code, ...) {
    ++handler_calls;
    int kind = 0;
    MPI_Error_class(*code, &kind);
    throw std::invalid_argument(kind == MPI_ERR_ARG ? "the program's own" : "another error");
}

int count_copy(MPI_Comm /*comm*/, int /*keyval*/, void* /*state*/, void* in, void* out, int* keep) {
    ++attribute_copies;
    *static_cast<void**>(out) = in;
    *keep = 1;
    return MPI_SUCCESS;
}

// Every way in which hwsplit builds a communicator, on a parent of each kind.
template <class Prepare, class Check>
void for_each_constructor(Prepare prepare, Check check) {
    MPI_Comm intra = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &intra);
    for (MPI_Comm parent : {intra, inter_communicator(rank % 2 == 0)}) {
        prepare(parent);
        for (const char* resource : {"Machine", "NUMANode", "mpi_shared_memory"}) {
            MPI_Comm child = split_by(resource, 0, parent);
            EXPECT(child != MPI_COMM_NULL);
            check(parent, child);
            MPI_Comm_free(&child);
        }
        MPI_Comm_free(&parent);
    }
}

} // namespace

TEST(it_inherits_the_error_handler_which_a_mistake_calls_once) {
    MPI_Errhandler counting = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(count_error, &counting);
    for_each_constructor([&](MPI_Comm parent) { MPI_Comm_set_errhandler(parent, counting); },
                         [](MPI_Comm parent, MPI_Comm child) {
                             handler_calls = 0;
                             MPI_Comm_call_errhandler(child, MPI_ERR_OTHER);
                             EXPECT_EQ(handler_calls, 1);
                             MPI_Comm_split_type(parent, MPI_UNDEFINED, 0, MPI_INFO_NULL, nullptr);
                             EXPECT_EQ(handler_calls, 2);
                         });
    MPI_Errhandler_free(&counting);
}

TEST(an_exception_from_the_error_handler_reaches_the_program_once) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Errhandler throwing = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(throw_from_handler, &throwing);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, throwing);
    MPI_Comm result = MPI_COMM_NULL;
    std::vector<std::function<void()>> calls{
        [&] { MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, nullptr); },
        [&] { hwsplit_comm_split(comm, "Cor", 0, &result); }};
#ifdef OPEN_MPI
    // The MPI itself calls the handler. MPICH would keep its lock, with or without the layer.
    calls.emplace_back([&] { MPI_Comm_split_type(comm, 12345, 0, MPI_INFO_NULL, &result); });
#endif
    for (const auto& call : calls) {
        handler_calls = 0;
        EXPECT_EQ(thrown<std::invalid_argument>(call), "the program's own");
        EXPECT_EQ(handler_calls, 1);
    }
    EXPECT_EQ(consume(split_by("Core", 0, comm)), ranks{rank});
    MPI_Comm_free(&comm);
    MPI_Errhandler_free(&throwing);
}

TEST(it_copies_no_attribute) {
    int keyval = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &keyval, nullptr);
    for_each_constructor([&](MPI_Comm parent) { MPI_Comm_set_attr(parent, keyval, &keyval); },
                         [&](MPI_Comm /*parent*/, MPI_Comm child) {
                             void* value = nullptr;
                             int found = 1;
                             MPI_Comm_get_attr(child, keyval, &value, &found);
                             EXPECT_EQ(found + attribute_copies, 0);
                         });
    MPI_Comm_free_keyval(&keyval);
}

TEST(it_leaves_a_pending_wildcard_receive_alone) {
    int received = 0;
    MPI_Request pending = MPI_REQUEST_NULL;
    const auto post = [&](MPI_Comm parent) {
        MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, parent, &pending);
    };
    int splits = 0;
    for_each_constructor(post, [&](MPI_Comm parent, MPI_Comm /*child*/) {
        int done = 1;
        MPI_Test(&pending, &done, MPI_STATUS_IGNORE);
        EXPECT_EQ(done, 0);
        MPI_Barrier(MPI_COMM_WORLD);
        int own = 0;
        const int sent = ++splits;
        MPI_Comm_rank(parent, &own);
        MPI_Send(&sent, 1, MPI_INT, own, 0, parent);
        MPI_Wait(&pending, MPI_STATUS_IGNORE);
        EXPECT_EQ(received, sent);
        if (splits % 3 != 0)
            post(parent);
    });
}

TEST(it_gets_the_other_keys_as_hints_even_from_some_ranks_only) {
    keys entries{{"mpi_hw_resource_type", "Package"}};
    if (rank < 6)
        entries.emplace_back("mpi_assert_allow_overtaking", "true");
    MPI_Comm child = split(MPI_COMM_TYPE_HW_GUIDED, entries);
    MPI_Info used = MPI_INFO_NULL;
    MPI_Comm_get_info(child, &used);
    if (rank < 4)
        EXPECT_EQ(value_in(used, "mpi_assert_allow_overtaking"), "true");
    EXPECT_EQ(value_in(used, "mpi_hw_resource_type"), "");
    MPI_Info_free(&used);
    MPI_Comm_free(&child);
}

TEST(a_group_of_one_is_a_child_of_the_parent_all_the_same) {
    int keyval = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &keyval, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, &keyval);
    MPI_Comm alone = split_by("Core");
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(alone, &handler);
    EXPECT(handler == MPI_ERRORS_RETURN);
    EXPECT_EQ(attribute_copies, 0);
    EXPECT_EQ(consume(alone), ranks{rank});
    MPI_Errhandler_free(&handler);
    MPI_Comm_delete_attr(MPI_COMM_SELF, keyval);
    MPI_Comm_free_keyval(&keyval);
}
