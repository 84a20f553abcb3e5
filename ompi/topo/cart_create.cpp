// Each node's leader learns its node's ranks, and rank 0 learns the nodes. Rank 0 divides the grid
// and broadcasts the cuts. Each leader follows them to its node's cells, and hands those out.
#include "ompi/topo/cart_create.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "ompi/communicator/construct.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/cart/mapping.hpp"

#include <algorithm>

namespace hwsplit::ompi {
namespace {

namespace cart = opal::cart;
using opal::resource;

constexpr std::array levels_in_node{resource::package, resource::numa_node, resource::l3_cache};

// A rank as its leader sees it, or a node as rank 0 does.
template <std::size_t Levels>
struct member {
    // The rank in the parent, or the node's count of ranks in the grid.
    std::int64_t number;
    std::array<std::uint64_t, Levels> instances;
};
using rank_record = member<levels_in_node.size()>;
using node_record = member<opal::network_from_the_top.size()>;

template <std::size_t Levels>
member<Levels> record_of(std::size_t number, const opal::location& where,
                         const std::array<resource, Levels>& types) {
    member<Levels> record{static_cast<std::int64_t>(number), {}};
    for (std::size_t level = 0; level < Levels; ++level)
        if (const auto id = where.instance_of(types[level]))
            record.instances[level] = *id + 1;
    return record;
}

template <std::size_t Levels>
std::vector<cart::level> levels_of(const std::vector<member<Levels>>& members) {
    std::vector<cart::level> levels(Levels);
    for (const member<Levels>& each : members)
        for (std::size_t level = 0; level < Levels; ++level)
            levels[level].push_back(each.instances[level]);
    return levels;
}

template <class Value>
void gather(const Value& own, std::vector<Value>& all, MPI_Comm comm) {
    check_handled(
        PMPI_Gather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, 0, comm));
}

template <class Value>
Value scatter(const std::vector<Value>& all, MPI_Comm comm) {
    Value own{};
    check_handled(
        PMPI_Scatter(all.data(), sizeof own, MPI_BYTE, &own, sizeof own, MPI_BYTE, 0, comm));
    return own;
}

template <class Value>
void broadcast(Value* values, std::size_t count, MPI_Comm comm) {
    check_handled(PMPI_Bcast(values, static_cast<int>(count * sizeof(Value)), MPI_BYTE, 0, comm));
}

std::size_t size_of(const owned_comm& comm) {
    int size = 0;
    check_handled(PMPI_Comm_size(comm.get(), &size));
    return static_cast<std::size_t>(size);
}

// What a rank learns in the end. The position is -1 beyond the grid.
struct answer {
    cart::point dims;
    int position = -1;
};

class cart_layout {
public:
    // Collective, as `find` is.
    cart_layout(const parent_comm& parent, const collective_call& call,
                const cart::grid_request& request)
        : parent_(parent), where_(call.where()), request_(request),
          cells_(request.cells_for(parent.size())), node_(call.split()),
          leaders_(split_by_color(parent.get(), rank_in(node_.get()) == 0 ? 0 : MPI_UNDEFINED, 0)) {
    }

    answer find() {
        const std::size_t node_size = size_of(node_);
        const std::size_t node_count = leaders_ ? size_of(leaders_) : 0;
        on_leaders([&] { make_room(node_size, node_count); });
        gather(record_of(static_cast<std::size_t>(parent_.rank()), where_, levels_in_node), ranks_,
               node_.get());
        if (leaders_)
            gather_nodes();
        on_leaders([&] { divide_grid(); });
        if (leaders_)
            share_division();
        on_leaders([&] { place_ranks(); });
        return scatter(answers_, node_.get());
    }

    // On rank 0.
    std::string traffic_in_words() const {
        std::string dims = std::to_string(mapping_.shape.dims[0]);
        for (int axis = 1; axis < request_.ndims; ++axis)
            dims.append("x").append(std::to_string(mapping_.shape.dims[axis]));
        const cart::traffic& after = uses_mapping_ ? mapping_.nodes.between : given_;
        char numbers[200];
        std::snprintf(numbers, sizeof numbers,
                      "%.10g before and %.10g after; for the worst node, %.10g and %.10g",
                      given_.total, after.total, given_.most, after.most);
        return "ordered a grid of " + dims + ": traffic between nodes " + numbers;
    }

private:
    // All that allocates goes through here.
    template <class Step>
    void on_leaders(Step step) {
        run_and_agree(parent_.get(), [&] {
            if (leaders_)
                step();
        });
    }

    void make_room(std::size_t node_size, std::size_t node_count) {
        ranks_.resize(node_size);
        given_positions_.reserve(node_size);
        answers_.resize(node_size);
        mapping_.nodes.cuts.reserve(node_count);
        if (parent_.rank() == 0) {
            nodes_.resize(node_count);
            piece_of_node_.resize(node_count);
            given_weights_.resize(node_count);
        }
    }

    // Ranks beyond the grid come last in their node, and nodes with no others last of all.
    void gather_nodes() {
        std::erase_if(ranks_, [&](const rank_record& each) { return each.number >= cells_; });
        for (const rank_record& each : ranks_)
            given_positions_.push_back(static_cast<int>(each.number));
        gather(record_of(ranks_.size(), where_, opal::network_from_the_top), nodes_,
               leaders_.get());
        std::erase_if(nodes_, [](const node_record& each) { return each.number == 0; });
    }

    void divide_grid() {
        if (parent_.rank() != 0)
            return;
        std::vector<int> sizes(nodes_.size());
        std::ranges::transform(nodes_, sizes.begin(), [](const node_record& each) {
            return static_cast<int>(each.number);
        });
        mapping_ = cart::map_nodes(request_, sizes, levels_of(nodes_));
        int piece = 0;
        for (const int node : mapping_.nodes.part_of_piece)
            piece_of_node_[static_cast<std::size_t>(node)] = piece++;
    }

    // Rank 0 alone decides whether the given order is as good, so no rounding can part the leaders.
    void share_division() {
        const MPI_Comm leaders = leaders_.get();
        broadcast(&mapping_.shape, 1, leaders);
        gather(cart::weight_leaving(mapping_.shape, given_positions_), given_weights_, leaders);
        for (const double weight : given_weights_)
            given_.add({weight, weight});
        std::vector<cart::cut>& cuts = mapping_.nodes.cuts;
        std::uint64_t cut_count = mapping_.improves_on(given_) ? cuts.size() : 0;
        broadcast(&cut_count, 1, leaders);
        uses_mapping_ = cut_count > 0;
        if (!uses_mapping_)
            return;
        cuts.resize(cut_count);
        broadcast(cuts.data(), cuts.size(), leaders);
        piece_ = scatter(piece_of_node_, leaders);
    }

    void place_ranks() {
        const cart::grid& shape = mapping_.shape;
        std::ranges::fill(answers_, answer{shape.dims});
        if (ranks_.empty())
            return;
        const cart::region cells = uses_mapping_
                                       ? piece_of(cart::region(shape), mapping_.nodes.cuts, piece_)
                                       : cart::region(shape, given_positions_);
        auto next = answers_.begin();
        for (const int position : cart::place_ranks(cells, levels_of(ranks_)))
            (next++)->position = position;
    }

    const parent_comm& parent_;
    const opal::location& where_;
    const cart::grid_request& request_;
    int cells_;
    owned_comm node_;
    owned_comm leaders_;

    // On leaders, of their own node.
    std::vector<rank_record> ranks_;
    std::vector<int> given_positions_;
    std::vector<answer> answers_;
    cart::node_mapping mapping_;
    bool uses_mapping_ = false;
    int piece_ = 0;

    // On rank 0, of every node.
    std::vector<node_record> nodes_;
    std::vector<int> piece_of_node_;
    std::vector<double> given_weights_;
    cart::traffic given_;
};

} // namespace

owned_comm create_cart(MPI_Comm comm, int ndims, int* dims, const int* periods, const double* mesh,
                       const void* destination) {
    const parent_comm parent(comm);
    parent.require_intra();
    cart::grid_request request;
    const collective_call call(parent, operation::cart_create, [&](call_input& input) {
        require_pointer(destination, "cart");
        request = cart::make_grid_request(ndims, dims, periods, mesh);
        request.cells_for(parent.size());
        input.argument = request.digest();
        input.needs_binding = input.needs_network = true;
    });
    call.require_equal_arguments("dims, periods or meshes");

    cart_layout layout(parent, call, request);
    const answer own = layout.find();
    const owned_comm ordered =
        split_by_color(comm, own.position >= 0 ? 0 : MPI_UNDEFINED, own.position);
    owned_comm grid;
    if (ordered)
        grid.make([&](MPI_Comm* made) {
            check_handled(
                MPI_Cart_create(ordered.get(), ndims, own.dims.values.data(), periods, 0, made));
        });
    inherit_handler(comm, grid);
    if (parent.rank() == 0)
        explain(comm, [&] { return layout.traffic_in_words(); });
    // Given dims may lie in read-only memory.
    if (request.has_free_dims())
        std::copy_n(own.dims.begin(), ndims, dims);
    return grid;
}

} // namespace hwsplit::ompi
