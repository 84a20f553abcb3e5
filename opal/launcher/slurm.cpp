// Slurm's srun.
#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"

namespace hwsplit::opal {
namespace {

class slurm final : public launcher {
public:
    const char* name() const override { return "slurm"; }
    bool started_this_process() const override { return !environment("SLURM_STEP_ID").empty(); }
    std::string_view node_name() const override { return environment("SLURMD_NODENAME"); }

    std::string binding_advice(resource type) const override {
        switch (type) {
        case resource::package:
            return "--cpu-bind=sockets";
        case resource::numa_node:
            return "--cpu-bind=ldoms";
        case resource::pu:
            return "--cpu-bind=threads";
        default:
            return "--cpu-bind=cores";
        }
    }
};

} // namespace

const launcher& slurm_launcher() {
    static const slurm instance;
    return instance;
}

std::pair<std::string_view, std::string_view> slurm_topology_address() {
    const std::string_view address = environment("SLURM_TOPOLOGY_ADDR");
    return {address, address.empty() ? "" : environment("SLURM_TOPOLOGY_ADDR_PATTERN")};
}

} // namespace hwsplit::opal
