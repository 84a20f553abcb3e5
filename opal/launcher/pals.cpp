// The mpiexec of HPE Cray's Parallel Application Launch Service, as its users' guides describe it.
#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"

namespace hwsplit::opal {
namespace {

class pals final : public launcher {
public:
    const char* name() const override { return "pals"; }
    const char* title() const override { return "Cray PALS"; }
    const char* alias() const override { return "cray-pals"; }
    bool started_this_process() const override { return !environment("PALS_RANKID").empty(); }
    const char* rank_variable() const override { return "PALS_RANKID"; }

    std::optional<local_rank> rank_on_node() const override {
        const auto found = local_rank_in("PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE");
        return found ? found : launcher::rank_on_node();
    }

    const char* command() const override { return "mpiexec -n TOTAL"; }
    bool is_tried() const override { return false; }

    // --depth counts CPUs by their numbers, and so gives a rank only one CPU of each core.
    std::optional<std::string> binding_options(const node_bindings& wanted) const override {
        if (!wanted.cpu_numbers_last)
            return std::nullopt;
        return "--ppn " + std::to_string(wanted.ranks()) + " --cpu-bind list:" +
               wanted.joined(':', [](const cpu_set& cpus) { return cpus.list(); });
    }

    std::string unbound_options(const node_bindings& wanted) const override {
        return (wanted.on_every_node ? "--ppn " + std::to_string(wanted.ranks()) + " " : "") +
               unbinding_advice();
    }

    const char* unbinding_advice() const override { return "--cpu-bind none"; }

    std::string binding_advice(resource type) const override {
        return type == resource::pu ? "--cpu-bind thread" : "--cpu-bind core";
    }
};

} // namespace

const launcher& pals_launcher() {
    static const pals instance;
    return instance;
}

} // namespace hwsplit::opal
