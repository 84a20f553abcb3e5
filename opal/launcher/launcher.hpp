// The program that started the job. Each has a file of its own, with all that is known of it.
#pragma once

#include "opal/launcher/node_bindings.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace hwsplit::opal {

struct local_rank {
    int index;
    // The job's ranks on the node.
    int count;
};

// The defaults are those of a launcher of which nothing is known.
class launcher {
public:
    // As reports and snapshots spell it.
    virtual const char* name() const { return "other"; }
    // As its users know it.
    virtual const char* title() const { return name(); }
    // Another name that users may give it.
    virtual const char* alias() const { return name(); }
    virtual bool started_this_process() const { return false; }

    // What it tells this process, and so only for this_launcher().

    // Its name for the node, which a container's own host name does not change. May be empty.
    virtual std::string_view node_name() const;
    // Text that tells this job's mpi://WORLD from that of a job that it spawned or was spawned by.
    virtual std::string job_name() const;
    // Its copy of the node's topology, if that holds all that a discovery would find.
    virtual std::optional<topology> topology_copy() const;
    // The variable that holds the rank in the job.
    virtual const char* rank_variable() const { return "PMIX_RANK"; }
    virtual std::optional<int> rank() const;
    virtual std::optional<int> size() const { return std::nullopt; }
    virtual std::optional<local_rank> rank_on_node() const;
    virtual bool runs_several_programs() const { return false; }
    // The CPUs that the job was given on this node, where the process's cgroup may have fewer.
    virtual std::optional<cpu_set> job_cpus() const { return std::nullopt; }
    // Whether this binding is just all that the node's ranks were given together.
    virtual bool is_shared_binding(const cpu_set& /*binding*/) const { return false; }
    // Whether it has given each rank GPUs of its own.
    virtual bool chose_gpus_by_rank() const { return false; }
    // Whether it would leave the other ranks waiting for one that exits before MPI_Init. If so,
    // end_job ends them.
    virtual bool leaves_ranks_waiting() const { return false; }
    virtual void end_job(int /*status*/) const {}

    // Its command line.

    // The variables that bear on its options, for a snapshot to keep.
    virtual std::vector<const char*> recorded_variables() const { return {}; }
    // As a launch line starts. Empty if it is unknown.
    virtual const char* command() const { return ""; }
    // Whether the tests have seen it take these options.
    virtual bool is_tried() const { return true; }
    // The options that put these ranks on each node, with these bindings, if any can.
    virtual std::optional<std::string> binding_options(const node_bindings& /*wanted*/) const {
        return std::nullopt;
    }
    // The options that leave the ranks unbound, for `hwsplit bind`.
    virtual std::string unbound_options(const node_bindings& /*wanted*/) const { return {}; }
    // The one option that keeps it from binding, to follow "launch with ".
    virtual const char* unbinding_advice() const { return "no binding"; }
    // The options that ask for a core for each thread, wherever those lie, if it gives out cores.
    virtual std::optional<std::string> options_for_cores(int /*ranks*/, int /*threads*/) const {
        return std::nullopt;
    }
    // What the user must change beside the options, as sentences that each end in a space.
    virtual std::string preconditions(const node_bindings& /*wanted*/) const { return {}; }
    // The command that puts each rank on the host of its line in `file`, if there is one.
    virtual std::string hostfile_command(const std::string& /*file*/,
                                         const std::string& /*ranks*/) const {
        return {};
    }
    // What binds each rank within one instance of a node's resource, to follow "try ".
    virtual std::string binding_advice(resource type) const;

protected:
    launcher() = default;
    ~launcher() = default;
};

const launcher& open_mpi_launcher();
const launcher& hydra_launcher();
const launcher& slurm_launcher();
const launcher& pals_launcher();
const launcher& other_launcher();

// All but other_launcher(), in the order in which they are shown.
std::array<const launcher*, 4> known_launchers();

// These two give other_launcher() if no other fits.
const launcher& this_launcher();
const launcher& launcher_named(std::string_view name);

// The topology address and its pattern. Inside an allocation, any launcher's ranks may have them.
std::pair<std::string_view, std::string_view> slurm_topology_address();

// For the launchers' own files.

// A variable's value, if that is a number from 0 up.
std::optional<int> number_in(const char* variable);
// From two variables, if they agree.
std::optional<local_rank> local_rank_in(const char* index_variable, const char* count_variable);
// A level that Open MPI's and MPICH's launchers both bind to, and that fits within the type.
const char* binding_level_within(resource type);
// A launcher's hwloc topology, unless it is null or would give other answers than a discovery.
std::optional<topology> if_like_a_discovery(hwloc_topology_t copy);

} // namespace hwsplit::opal
