#include "ompi/communicator/shared_window.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/fallback.hpp"
#include "ompi/communicator/split_type.hpp"
#include "opal/system/page_placement.hpp"

namespace hwsplit::ompi {
namespace {

// Only the MPI knows which of a group's ranks can share memory.
owned_comm sharing_memory(const owned_comm& group) {
    owned_comm sharers;
    sharers.make([&](MPI_Comm* made) {
        check_handled(
            base::own_split_type()(group.get(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made));
    });
    std::array<char, MPI_MAX_OBJECT_NAME> level{};
    int length = 0;
    check_handled(PMPI_Comm_get_name(group.get(), level.data(), &length));
    check_handled(PMPI_Comm_set_name(sharers.get(), level.data()));
    return sharers;
}

struct common_values {
    bool same_size;
    // The kernel's number of the NUMA node that all of the group is in, or -1.
    int numa_node;
};

common_values compare_within(MPI_Comm group, MPI_Aint bytes, const opal::observation& seen) {
    const opal::instance* numa = seen.enclosing(opal::resource::numa_node);
    const long long own_node = numa != nullptr ? numa->os_index : -1;
    // The maximum of -x gives the minimum of x, so one reduction finds both.
    std::array<long long, 4> greatest{bytes, -bytes, own_node, -own_node};
    reduce(greatest.data(), greatest.size(), MPI_LONG_LONG, MPI_MAX, group);
    return {greatest[0] == -greatest[1],
            greatest[2] == -greatest[3] ? static_cast<int>(own_node) : -1};
}

// Gives the MPI's error code, so that the other groups can be told before a handler runs.
int allocate(shared_table& table, MPI_Aint bytes) {
    MPI_Comm group = table.group.get();
    owned_errhandler inherited;
    check_handled(PMPI_Comm_get_errhandler(group, inherited.out()));
    check_handled(PMPI_Comm_set_errhandler(group, MPI_ERRORS_RETURN));
    int code = MPI_Win_allocate_shared(rank_in(group) == 0 ? bytes : 0, 1, MPI_INFO_NULL, group,
                                       &table.base, &table.window);
    check_handled(PMPI_Comm_set_errhandler(group, inherited.get()));
    MPI_Aint size = 0;
    int unit = 0;
    if (code == MPI_SUCCESS)
        code = PMPI_Win_shared_query(table.window, 0, &size, &unit, &table.base);
    if (code != MPI_SUCCESS)
        PMPI_Error_class(code, &code);
    reduce(&code, 1, MPI_INT, MPI_MAX, group);
    return code;
}

} // namespace

shared_table allocate_shared_table(MPI_Comm comm, const char* resources, MPI_Aint bytes,
                                   const void* destination) {
    const parent_comm parent(comm);
    parent.require_intra();
    resource_list list;
    const collective_call call(parent, operation::win_allocate_shared, [&](call_input& input) {
        require_pointer(destination, "an output argument");
        require_base_split();
        if (bytes < 0)
            throw std::invalid_argument("the size of the table is negative");
        list.prepare(input, resources);
        input.needs_binding = true;
    });
    const owned_comm group = list.split(call);
    if (!group)
        return {};

    shared_table table{sharing_memory(group)};
    const common_values common = compare_within(table.group.get(), bytes, call.seen());
    const int own_code = common.same_size ? allocate(table, bytes) : MPI_ERR_ARG;
    if (own_code == MPI_SUCCESS && bytes > 0 && common.numa_node >= 0 &&
        rank_in(table.group.get()) == 0)
        opal::clear_on_numa_node(
            {static_cast<std::byte*>(table.base), static_cast<std::size_t>(bytes)},
            static_cast<unsigned>(common.numa_node));

    // This also keeps the others from writing before the table is cleared.
    int code = own_code;
    reduce(&code, 1, MPI_INT, MPI_MAX, comm);
    if (code == MPI_SUCCESS)
        return table;
    // Freeing is collective, so a window that only some of its ranks got stays.
    if (own_code == MPI_SUCCESS)
        MPI_Win_free(&table.window);
    throw mpi_error(code, code == MPI_ERR_ARG ? "the ranks of a group passed different sizes"
                                              : "the MPI cannot allocate a group's shared window");
}

} // namespace hwsplit::ompi
