#include "ompi/report/gather.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/meeting.hpp"
#include "opal/placement/probe.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/text/text.hpp"

#include <cstring>

namespace hwsplit::ompi {
namespace {

// Each rank sends this, and then a snapshot of itself. One rank speaks for each node, and one of
// those for each distinct hardware.
struct speakers {
    int node;
    int hardware;
};

// The first in this rank's group by key and rank, or -1.
template <class Fill>
int elect(const assembly& ranks, Fill fill) {
    int key = 0;
    request own = prepare(gather_report, 0, [&](request& filling) { key = fill(filling.claim); });
    own.claim.key = key;
    const meeting met(ranks, own);
    const auto members = met.members();
    return members.empty() ? -1 : members.front();
}

class merger {
public:
    explicit merger(const collection& parts) : parts_(parts) {}

    opal::placement merge() {
        for (int rank = 0; rank < static_cast<int>(parts_.size()); ++rank) {
            const auto [chosen, own] = part(rank);
            const auto copy = [&, &sets = own.cpu_sets](opal::entry cpus) {
                return cpus != opal::unknown ? job_.add(sets[cpus]) : cpus;
            };
            const opal::placed_rank& placed = own.ranks.front();
            job_.ranks.push_back({node_of(chosen.node), copy(placed.binding), copy(placed.allowed),
                                  job_.add(own.contexts[placed.context])});
            if (rank == 0)
                job_.started_by = own.started_by;
        }
        return std::move(job_);
    }

private:
    std::pair<speakers, opal::placement> part(int rank) const {
        const auto bytes = parts_.from(static_cast<std::size_t>(rank));
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        speakers chosen{};
        std::memcpy(&chosen, text.data(), sizeof chosen);
        return {chosen, opal::read_snapshot(text.substr(sizeof chosen))};
    }

    opal::entry node_of(int speaker) {
        const auto [known, added] = nodes_.try_emplace(speaker, job_.nodes.size());
        if (added) {
            const auto [chosen, own] = part(speaker);
            job_.nodes.push_back(own.nodes.front());
            job_.nodes.back().hardware =
                chosen.hardware >= 0 ? hardware_of(chosen.hardware) : opal::unknown;
        }
        return known->second;
    }

    opal::entry hardware_of(int speaker) {
        const auto [known, added] = machines_.try_emplace(speaker, job_.machines.size());
        if (added)
            job_.machines.push_back(part(speaker).second.machines.front());
        return known->second;
    }

    const collection& parts_;
    opal::placement job_;
    std::map<int, opal::entry> nodes_;
    std::map<int, opal::entry> machines_;
};

} // namespace

opal::placement gather_placement(MPI_Comm comm) {
    const assembly ranks(comm);
    ranks.require_intra();
    opal::placement own;
    speakers chosen{};
    chosen.node = elect(ranks, [&](opal::claim& claim) {
        own = opal::probe_rank(opal::this_node_name());
        claim = opal::guided_claim(own_node(), opal::resource::machine, nullptr);
        return own.ranks.front().binding != opal::unknown ? 0 : 1;
    });
    chosen.hardware = elect(ranks, [&](opal::claim& claim) {
        if (chosen.node == ranks.rank())
            opal::probe_hardware(own);
        if (!own.machines.empty())
            claim = opal::set_claim(opal::digest(opal::describe(own.machines.front())));
        return 0;
    });

    std::string message;
    together(comm, [&] {
        if (chosen.hardware != ranks.rank()) {
            own.machines.clear();
            own.nodes.front().hardware = opal::unknown;
        }
        message.assign(reinterpret_cast<const char*>(&chosen), sizeof chosen);
        message += opal::write_snapshot(own);
    });
    const collection parts(comm, std::as_bytes(std::span(message)));
    opal::placement job;
    together(comm, [&] { job = merger(parts).merge(); });
    return job;
}

} // namespace hwsplit::ompi
