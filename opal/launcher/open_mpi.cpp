// Open MPI's mpirun.
#include "opal/launcher/launcher.hpp"
#include "opal/launcher/mapped_topology.hpp"
#include "opal/system/environment.hpp"

namespace hwsplit::opal {
namespace {

class open_mpi final : public launcher {
public:
    const char* name() const override { return "open-mpi"; }
    const char* title() const override { return "Open MPI"; }
    const char* alias() const override { return "ompi"; }

    bool started_this_process() const override {
        return !environment("OMPI_COMM_WORLD_LOCAL_RANK").empty();
    }

    std::optional<topology> topology_copy() const override {
        // Only Open MPI 4 sets this. It writes its copy there, but tells PMIx nothing of it.
        const std::string directory(environment("OMPI_MCA_orte_jobfam_session_dir"));
        if (directory.empty())
            return launcher::topology_copy();
        return if_like_a_discovery(mapped_topology(directory + "/hwloc.sm").get());
    }

    const char* rank_variable() const override { return "OMPI_COMM_WORLD_RANK"; }
    std::optional<int> size() const override { return number_in("OMPI_COMM_WORLD_SIZE"); }

    std::optional<local_rank> rank_on_node() const override {
        return local_rank_in("OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE");
    }

    bool runs_several_programs() const override { return number_in("OMPI_NUM_APP_CTX") > 1; }

    const char* command() const override { return "mpirun"; }

    // Only ppr keeps each node's ranks: other mappings fill the first node's slots. Any other
    // binding needs a rank file, which is no option. Version 4 has no word "package", and
    // version 5 refuses a rank that spans packages.
    std::optional<std::string> binding_options(const node_bindings& wanted) const override {
        for (const even_blocks& blocks : wanted.regular) {
            if (blocks.stride != blocks.width || wanted.spans_packages)
                continue;
            const bool by_cpu = blocks.unit == resource::pu;
            return std::string(by_cpu ? "--use-hwthread-cpus " : "") +
                   "--map-by ppr:" + std::to_string(blocks.ranks) + ":" +
                   (blocks.within == resource::machine ? "node"
                                                       : binding_level_within(blocks.within)) +
                   ":PE=" + std::to_string(blocks.width) + " --bind-to " +
                   binding_level_within(blocks.unit);
        }
        return std::nullopt;
    }

    // A node has a slot for each core, unless hardware threads count.
    std::string unbound_options(const node_bindings& wanted) const override {
        std::string options = wanted.ranks() > wanted.cores ? "--use-hwthread-cpus " : "";
        if (wanted.on_every_node)
            options += "--map-by ppr:" + std::to_string(wanted.ranks()) + ":node ";
        return options + unbinding_advice();
    }

    const char* unbinding_advice() const override { return "--bind-to none"; }

    std::string hostfile_command(const std::string& file, const std::string& ranks) const override {
        return "mpirun -n " + ranks + " --hostfile " + file + " --map-by seq";
    }

    std::string binding_advice(resource type) const override {
        return std::string("--bind-to ") + binding_level_within(type);
    }
};

} // namespace

const launcher& open_mpi_launcher() {
    static const open_mpi instance;
    return instance;
}

} // namespace hwsplit::opal
