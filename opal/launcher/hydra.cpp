// Hydra, MPICH's mpiexec.
#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"

namespace hwsplit::opal {
namespace {

class hydra final : public launcher {
public:
    const char* name() const override { return "hydra"; }
    bool started_this_process() const override { return !environment("MPI_LOCALNRANKS").empty(); }

    // Hydra 5 sets the first, and Hydra 4 the second.
    std::string_view node_name() const override {
        const std::string_view given = environment("PMI_HOSTNAME");
        return given.empty() ? environment("MPIR_CVAR_CH3_INTERFACE_HOSTNAME") : given;
    }

    // Hydra names no job in the environment, but it marks spawned ones.
    std::string job_name() const override { return std::string(environment("PMI_SPAWNED")); }

    std::string binding_advice(resource type) const override {
        return std::string("--bind-to ") + binding_level_within(type);
    }
};

} // namespace

const launcher& hydra_launcher() {
    static const hydra instance;
    return instance;
}

} // namespace hwsplit::opal
