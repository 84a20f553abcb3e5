#include "ompi/communicator/construct.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/limits.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::ompi {
namespace {

using id_words = std::array<std::uint64_t, 4>;

id_words words_of(const opal::group_id& id) {
    return {id.node.name, id.node.boot, id.set, id.instance};
}

int color_of(const id_words& words, std::uint64_t attempt) {
    for (const std::uint64_t word : words)
        attempt = opal::combined(attempt, word);
    return static_cast<int>(attempt >> (64 - limits().color_bits));
}

// Each bit of the AND, or of the AND of the complements, is set if the ranks agree on it.
bool all_have(MPI_Comm comm, const id_words& words) {
    std::array<id_words, 2> common{words, words};
    for (std::uint64_t& word : common[1])
        word = ~word;
    reduce(common.data(), sizeof common, MPI_BYTE, MPI_BAND, comm);
    return std::ranges::equal(common[0], common[1],
                              [](auto ones, auto zeros) { return ones == ~zeros; });
}

} // namespace

owned_comm create_from_ranks(MPI_Comm comm, std::span<const int> members, int key) {
    if (!base::comm_create_passes_handler_on())
        return split_by_color(comm, members.empty() ? MPI_UNDEFINED : members.front(), key);
    owned_group all;
    owned_group chosen;
    owned_comm child;
    check_handled(MPI_Comm_group(comm, all.out()));
    check(
        MPI_Group_incl(all.get(), static_cast<int>(members.size()), members.data(), chosen.out()));
    child.make([&](MPI_Comm* made) { check_handled(MPI_Comm_create(comm, chosen.get(), made)); });
    return child;
}

owned_comm split_by_color(MPI_Comm comm, int color, int key) {
    owned_comm child;
    child.make([&](MPI_Comm* made) { check_handled(MPI_Comm_split(comm, color, key, made)); });
    return child;
}

// Among 10,000 ids, two share a color once in 40 splits. Only their ranks then split again.
owned_comm split_by_id(MPI_Comm comm, const std::optional<opal::group_id>& id, int key) {
    if (!id)
        return split_by_color(comm, MPI_UNDEFINED, key);
    const id_words words = words_of(*id);
    owned_comm group = split_by_color(comm, color_of(words, 0), key);
    for (std::uint64_t attempt = 1; !all_have(group.get(), words); ++attempt)
        group = split_by_color(group.get(), color_of(words, attempt), 0);
    return group;
}

void inherit_handler(MPI_Comm parent, const owned_comm& child) {
    if (!child || !base::must_set_handler_of_child(parent))
        return;
    owned_errhandler handler;
    check_handled(PMPI_Comm_get_errhandler(parent, handler.out()));
    check_handled(PMPI_Comm_set_errhandler(child.get(), handler.get()));
}

} // namespace hwsplit::ompi
