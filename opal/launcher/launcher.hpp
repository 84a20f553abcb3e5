// The program that started the job. Each has a file of its own, with all that is known of it.
#pragma once

#include "opal/topology/topology.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace hwsplit::opal {

// The defaults are those of a launcher of which nothing is known.
class launcher {
public:
    // As reports and snapshots spell it.
    virtual const char* name() const { return "other"; }
    virtual bool started_this_process() const { return false; }

    // These three tell of this process, and so only of this_launcher().

    // Its name for the node, which a container's own host name does not change. May be empty.
    virtual std::string_view node_name() const;
    // Text that tells this job's mpi://WORLD from that of a job that it spawned or was spawned by.
    virtual std::string job_name() const;
    // Its copy of the node's topology, if that holds all that a discovery would find.
    virtual std::optional<topology> topology_copy() const;

    // What binds each rank within one instance of a node's resource, to follow "try ".
    virtual std::string binding_advice(resource type) const;

protected:
    launcher() = default;
    ~launcher() = default;
};

const launcher& open_mpi_launcher();
const launcher& hydra_launcher();
const launcher& slurm_launcher();
const launcher& other_launcher();

// These two give other_launcher() if no other fits.
const launcher& this_launcher();
const launcher& launcher_named(std::string_view name);

// The topology address and its pattern. Inside an allocation, any launcher's ranks may have them.
std::pair<std::string_view, std::string_view> slurm_topology_address();

// For the launchers' own files.

// A level that Open MPI's and MPICH's launchers both bind to, and that fits within the type.
const char* binding_level_within(resource type);
// A launcher's hwloc topology, unless it is null or would give other answers than a discovery.
std::optional<topology> if_like_a_discovery(hwloc_topology_t copy);

} // namespace hwsplit::opal
