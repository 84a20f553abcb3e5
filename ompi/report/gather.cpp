// Three rounds to rank 0: every rank describes itself; one rank of each node reads the hardware and
// sends its digest; and one rank for each digest sends the hardware. Each is a snapshot of one
// rank.
#include "ompi/report/gather.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "opal/binding/node.hpp"
#include "opal/placement/probe.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <cstring>

namespace hwsplit::ompi {
namespace {

using opal::entry;
using opal::unknown;

// A plain value, and then a snapshot.
template <class Header>
std::string message_of(const Header& header, const opal::placement& own) {
    return std::string(reinterpret_cast<const char*>(&header), sizeof header) + write_snapshot(own);
}

template <class Header>
Header header_in(std::span<const std::byte> message) {
    Header header{};
    std::memcpy(&header, message.data(), sizeof header);
    return header;
}

template <class Header>
opal::placement snapshot_in(std::span<const std::byte> message) {
    return opal::read_snapshot({reinterpret_cast<const char*>(message.data()) + sizeof(Header),
                                message.size() - sizeof(Header)});
}

using hardware_digest = std::uint64_t;

// Rank 0's work. Each step reads a round, and marks the ranks that send in the next.
class merger {
public:
    void add_ranks(const collection& messages) {
        std::map<opal::node_id, entry> nodes;
        for (std::size_t rank = 0; rank < messages.size(); ++rank) {
            const auto id = header_in<opal::node_id>(messages.from(rank));
            opal::placement own = snapshot_in<opal::node_id>(messages.from(rank));
            const auto [node, added] = nodes.try_emplace(id, job.nodes.size());
            if (added) {
                job.nodes.push_back(own.nodes.front());
                node_leaders_.push_back(rank);
            }
            add_rank(node->second, own);
            // A rank that can read its binding can most likely read the hardware.
            std::size_t& leader = node_leaders_[static_cast<std::size_t>(node->second)];
            if (job.ranks[leader].binding == unknown && job.ranks[rank].binding != unknown)
                leader = rank;
        }
        asked.assign(messages.size(), 0);
        for (const std::size_t leader : node_leaders_)
            asked[leader] = 1;
    }

    void add_nodes(const collection& messages) {
        std::map<hardware_digest, entry> machines;
        for (const std::size_t leader : node_leaders_) {
            const auto digest = header_in<hardware_digest>(messages.from(leader));
            const opal::placement own = snapshot_in<hardware_digest>(messages.from(leader));
            opal::placed_rank& rank = job.ranks[leader];
            rank.context = job.add(own.contexts[own.ranks.front().context]);
            asked[leader] = 0;
            if (digest == 0)
                continue;
            const auto [machine, added] = machines.try_emplace(digest, machines.size());
            if (added) {
                asked[leader] = 1;
                hardware_senders_.push_back(leader);
            }
            opal::placed_node& node = job.nodes[static_cast<std::size_t>(rank.node)];
            node.hardware = machine->second;
            node.memory = own.nodes.front().memory;
        }
    }

    void add_hardware(const collection& messages) {
        for (const std::size_t sender : hardware_senders_)
            job.machines.push_back(
                std::move(snapshot_in<hardware_digest>(messages.from(sender)).machines.front()));
    }

    opal::placement job;
    std::vector<char> asked;

private:
    void add_rank(entry node, opal::placement& own) {
        const auto copy = [&](const auto& table, entry index) {
            return index != unknown ? job.add(table[index]) : unknown;
        };
        const opal::placed_rank& rank = own.ranks.front();
        if (job.ranks.empty())
            job.started_by = own.started_by;
        job.ranks.push_back(
            {node, copy(own.cpu_sets, rank.binding), copy(own.cpu_sets, rank.allowed),
             copy(own.contexts, rank.context), copy(own.networks, rank.network),
             own.activities.empty() ? unknown : job.add(std::move(own.activities.front()))});
    }

    std::vector<std::size_t> node_leaders_;
    std::vector<std::size_t> hardware_senders_;
};

} // namespace

opal::placement gather_placement(MPI_Comm comm, const std::function<opal::activity()>& observe) {
    const parent_comm parent(comm);
    parent.require_intra();
    std::optional<opal::activity> observed;
    const collective_call call(parent, operation::report, [&](call_input& input) {
        input.needs_binding = input.needs_network = true;
        if (observe)
            observed = observe();
    });

    merger merged;
    const auto round = [&](const auto& write, void (merger::*read)(const collection&)) {
        std::string message;
        run_and_agree(comm, [&] { message = write(); });
        const collection messages(comm, std::as_bytes(std::span(message)));
        run_and_agree(comm, [&] { (merged.*read)(messages); });
    };
    const auto is_asked = [&] {
        char asked = 0;
        check_handled(PMPI_Scatter(merged.asked.data(), 1, MPI_CHAR, &asked, 1, MPI_CHAR, 0, comm));
        return asked != 0;
    };

    opal::placement own;
    const auto describe_rank = [&] {
        own = opal::probe_rank(std::move(observed));
        return message_of(call.agreed().node_of(call.where().node()), own);
    };
    round(describe_rank, &merger::add_ranks);

    std::vector<opal::hardware> machines;
    const auto describe_node = [&, asked = is_asked()] {
        if (!asked)
            return std::string();
        opal::probe_hardware(own);
        machines.swap(own.machines);
        own.activities.clear();
        own.ranks.front().activity = own.nodes.front().hardware = unknown;
        return message_of<hardware_digest>(
            machines.empty() ? 0 : opal::digest(describe(machines.front())), own);
    };
    round(describe_node, &merger::add_nodes);

    const auto describe_hardware = [&, asked = is_asked()] {
        machines.swap(own.machines);
        return asked ? message_of<hardware_digest>(0, own) : std::string();
    };
    round(describe_hardware, &merger::add_hardware);
    return std::move(merged.job);
}

} // namespace hwsplit::ompi
