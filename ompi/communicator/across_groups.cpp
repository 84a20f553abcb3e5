#include "ompi/communicator/across_groups.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "ompi/communicator/construct.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::ompi {
namespace {

constexpr int no_leader = -1;

struct membership {
    // The rank in the parent of the group's rank 0.
    int leader = no_leader;
    int local_rank = 0;
    int local_size = 0;

    bool leads() const { return leader != no_leader && local_rank == 0; }
};

membership membership_of(const parent_comm& parent, MPI_Comm local) {
    membership own;
    if (local == MPI_COMM_NULL)
        return own;
    int inter = 0;
    check(PMPI_Comm_test_inter(local, &inter));
    if (inter != 0)
        throw mpi_error(MPI_ERR_COMM, "local is an inter-communicator");
    owned_group all;
    owned_group members;
    const int first = 0;
    check(MPI_Comm_group(parent.get(), all.out()));
    check(MPI_Comm_group(local, members.out()));
    check(PMPI_Group_translate_ranks(members.get(), 1, &first, all.get(), &own.leader));
    check(PMPI_Comm_rank(local, &own.local_rank));
    check(PMPI_Comm_size(local, &own.local_size));
    if (own.leader == MPI_UNDEFINED || own.local_size > parent.size())
        throw std::invalid_argument("local was not split from comm: it has ranks that comm lacks");
    return own;
}

[[noreturn]] void refuse_absent_leader(int leader) {
    throw mpi_error(MPI_ERR_ARG, "some rank is in a group that rank " + std::to_string(leader) +
                                     " leads, but that rank passed another communicator");
}

// Only the parent and its new children carry messages, never `local`, so a group that some of its
// members leave out holds nobody up.
class call_on_groups {
public:
    // Ranks with the same rank in their group form a set, in the order of their leaders.
    call_on_groups(operation kind, MPI_Comm comm, MPI_Comm local, const void* destination)
        : parent_(comm), call_(parent_, kind, [&](call_input& input) {
              parent_.require_intra();
              require_pointer(destination, "an output argument");
              own_ = membership_of(parent_, local);
              input.rule = opal::split_rule::by_set;
              input.argument = static_cast<std::uint64_t>(own_.local_rank);
              input.key = own_.leader;
              if (kind == operation::comm_peers ? own_.leader != no_leader : own_.leads())
                  input.flags = opal::in_set | opal::set_spans_nodes;
          }) {}

    owned_comm join() const {
        if (!call_.records().empty())
            count_from_records();
        else if (!all_groups_are_whole())
            count_by_splitting();
        return call_.split();
    }

    position count() const {
        return call_.records().empty() ? count_by_splitting() : count_from_records();
    }

private:
    // Both ways of counting throw on every rank if a group's leader is not in it.
    position count_from_records() const {
        const auto records = call_.records();
        position result;
        for (int rank = 0; const opal::split_record& record : records) {
            const int leader = record.key;
            if (leader != no_leader && records[static_cast<std::size_t>(leader)].key != leader)
                refuse_absent_leader(leader);
            if (rank == own_.leader)
                result.index = result.count;
            if (leader == rank++)
                ++result.count;
        }
        return result;
    }

    position count_by_splitting() const {
        MPI_Comm comm = parent_.get();
        const int leads = own_.leads() ? 1 : 0;
        int leaders_so_far = 0;
        check_handled(PMPI_Scan(&leads, &leaders_so_far, 1, MPI_INT, MPI_SUM, comm));

        const bool in_group = own_.leader != no_leader;
        const owned_comm group = split_by_color(comm, in_group ? own_.leader : MPI_UNDEFINED, 0);
        int from_leader = leads * leaders_so_far;
        if (in_group)
            reduce(&from_leader, 1, MPI_INT, MPI_MAX, group.get());

        std::array greatest{leaders_so_far, from_leader == 0 ? own_.leader : no_leader};
        reduce(greatest.data(), greatest.size(), MPI_INT, MPI_MAX, comm);
        if (greatest[1] != no_leader)
            refuse_absent_leader(greatest[1]);
        return {in_group ? from_leader - 1 : MPI_UNDEFINED, greatest[0]};
    }

    // Each member adds a digest of its leader, and each leader takes away one for each member. This
    // spares the usual call a second split.
    bool all_groups_are_whole() const {
        const std::uint64_t digest = opal::combined(0, static_cast<std::uint64_t>(own_.leader));
        std::uint64_t sum = own_.leader != no_leader ? digest : 0;
        if (own_.leads())
            sum -= digest * static_cast<std::uint64_t>(own_.local_size);
        reduce(&sum, 1, MPI_UINT64_T, MPI_SUM, parent_.get());
        return sum == 0;
    }

    parent_comm parent_;
    membership own_;
    collective_call call_;
};

} // namespace

owned_comm leaders_of(MPI_Comm comm, MPI_Comm local, const void* destination) {
    return call_on_groups(operation::comm_leaders, comm, local, destination).join();
}

owned_comm peers_of(MPI_Comm comm, MPI_Comm local, const void* destination) {
    return call_on_groups(operation::comm_peers, comm, local, destination).join();
}

position index_of_group(MPI_Comm comm, MPI_Comm local, const void* destination) {
    return call_on_groups(operation::comm_index, comm, local, destination).count();
}

} // namespace hwsplit::ompi
