// Open MPI's mpirun.
#include "opal/launcher/launcher.hpp"
#include "opal/launcher/mapped_topology.hpp"
#include "opal/system/environment.hpp"

namespace hwsplit::opal {
namespace {

class open_mpi final : public launcher {
public:
    const char* name() const override { return "open-mpi"; }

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
