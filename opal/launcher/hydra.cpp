// Hydra, MPICH's mpiexec.
#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <thread>

namespace hwsplit::opal {
namespace {

class hydra final : public launcher {
public:
    const char* name() const override { return "hydra"; }
    const char* title() const override { return "Hydra (MPICH)"; }
    const char* alias() const override { return "mpich"; }
    bool started_this_process() const override { return !environment("MPI_LOCALNRANKS").empty(); }

    // Hydra 5 sets the first, and Hydra 4 the second.
    std::string_view node_name() const override {
        const std::string_view given = environment("PMI_HOSTNAME");
        return given.empty() ? environment("MPIR_CVAR_CH3_INTERFACE_HOSTNAME") : given;
    }

    // Hydra names no job in the environment, but it marks spawned ones.
    std::string job_name() const override { return std::string(environment("PMI_SPAWNED")); }

    const char* rank_variable() const override { return "PMI_RANK"; }
    std::optional<int> size() const override { return number_in("PMI_SIZE"); }

    std::optional<local_rank> rank_on_node() const override {
        return local_rank_in("MPI_LOCALRANKID", "MPI_LOCALNRANKS");
    }

    bool leaves_ranks_waiting() const override { return number_in("PMI_FD").has_value(); }

    // The abort message of PMI-1, which Hydra takes even before the rank has introduced itself.
    void end_job(int status) const override {
        const std::optional<int> connection = number_in("PMI_FD");
        if (!connection || size().value_or(1) < 2)
            return;
        // Hydra drops the output that it has not yet passed on.
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        const std::string message = "cmd=abort exitcode=" + std::to_string(status) + "\n";
        send(*connection, message.data(), message.size(), MSG_NOSIGNAL);
    }

    const char* command() const override { return "mpiexec"; }

    // Never -map-by numa, which takes a node of CXL memory for one more set of cores.
    std::optional<std::string> binding_options(const node_bindings& wanted) const override {
        const std::string start = "-ppn " + std::to_string(wanted.ranks());
        for (const even_blocks& blocks : wanted.regular) {
            if (blocks.within != resource::machine || !wanted.has_every_cpu)
                continue;
            const auto units = [&](int count) {
                return binding_level_within(blocks.unit) +
                       (count > 1 ? ":" + std::to_string(count) : "");
            };
            return start +
                   (blocks.stride != blocks.width ? " -map-by " + units(blocks.stride) : "") +
                   " -bind-to " + units(blocks.width);
        }
        if (!wanted.cpu_numbers_last)
            return std::nullopt;
        return start + " -bind-to user:" + wanted.joined(',', [](const cpu_set& cpus) {
            std::string list = cpus.list();
            std::ranges::replace(list, ',', '+');
            return list;
        });
    }

    std::string unbound_options(const node_bindings& wanted) const override {
        return (wanted.on_every_node ? "-ppn " + std::to_string(wanted.ranks()) + " " : "") +
               unbinding_advice();
    }

    const char* unbinding_advice() const override { return "-bind-to none"; }

    std::string hostfile_command(const std::string& file, const std::string& ranks) const override {
        return "mpiexec -n " + ranks + " -f " + file;
    }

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
