// Slurm's srun.
#include "opal/launcher/launcher.hpp"
#include "opal/launcher/slurm_job.hpp"
#include "opal/system/environment.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// The step of a batch script or of salloc's shell has a number beyond `int`, and no ranks.
bool in_numbered_step() {
    return number_in("SLURM_STEP_ID").has_value();
}

std::string hexadecimal_mask(const cpu_set& cpus) {
    std::string mask(
        static_cast<std::size_t>(hwloc_bitmap_taskset_snprintf(nullptr, 0, cpus.bits())), ' ');
    hwloc_bitmap_taskset_snprintf(mask.data(), mask.size() + 1, cpus.bits());
    return mask;
}

std::string_view recorded(const node_bindings& wanted, const char* variable) {
    const auto found = wanted.variables.find(variable);
    return found != wanted.variables.end() ? std::string_view(found->second) : "";
}

// With --threads-per-core=1, Slurm's "CPUs" are cores whatever the allocation has, and any
// allocation allows it.
std::string cores_for_each_rank(int ranks, int cores, bool has_hardware_threads) {
    return "--ntasks-per-node=" + std::to_string(ranks) +
           (has_hardware_threads ? " --threads-per-core=1" : "") +
           " --cpus-per-task=" + std::to_string(cores) +
           " --cpu-bind=cores --distribution=block:block";
}

// A step has all of the job's CPUs unless --cpus-per-task confines it. Outside an allocation, srun
// asks for them with --mincpus, which a step ignores; --exclusive would confine a step too.
std::string whole_job_options(const node_bindings& wanted) {
    const bool by_core =
        wanted.cpus > wanted.cores &&
        (!wanted.shares_cores || recorded(wanted, "SLURM_THREADS_PER_CORE") == "1");
    return "--ntasks-per-node=" + std::to_string(wanted.ranks()) +
           (by_core ? " --threads-per-core=1" : "") +
           " --mincpus=" + std::to_string(by_core ? wanted.cores : wanted.cpus) + " ";
}

// Of a step that does not fill the job, Slurm chooses the cores itself.
std::optional<int> cores_of_ranks_that_fill_the_job(const node_bindings& wanted) {
    for (const even_blocks& blocks : wanted.regular)
        if (blocks.within == resource::machine && blocks.unit == resource::core &&
            blocks.ranks * blocks.width == wanted.cores)
            return blocks.width;
    return std::nullopt;
}

class slurm final : public launcher {
public:
    const char* name() const override { return "slurm"; }
    const char* title() const override { return "Slurm"; }
    const char* alias() const override { return "srun"; }
    bool started_this_process() const override { return !environment("SLURM_STEP_ID").empty(); }
    std::string_view node_name() const override { return environment("SLURMD_NODENAME"); }

    const char* rank_variable() const override { return "SLURM_PROCID"; }

    std::optional<int> rank() const override {
        return in_numbered_step() ? launcher::rank() : std::nullopt;
    }

    std::optional<int> size() const override {
        return in_numbered_step() ? number_in("SLURM_STEP_NUM_TASKS") : std::nullopt;
    }

    std::optional<local_rank> rank_on_node() const override {
        const std::optional<int> index = number_in("SLURM_LOCALID");
        const std::optional<int> count = slurm_count_for_node(
            environment("SLURM_STEP_TASKS_PER_NODE"), number_in("SLURM_NODEID").value_or(0));
        if (!in_numbered_step() || !index || !count || *index >= *count)
            return std::nullopt;
        return local_rank{*index, *count};
    }

    std::optional<cpu_set> job_cpus() const override { return slurm_job_cpus(); }

    // Even with --cpu-bind=none, a step that has part of a node is bound to that part.
    bool is_shared_binding(const cpu_set& binding) const override {
        return number_in("SLURM_CPUS_ON_NODE") == binding.size();
    }

    bool chose_gpus_by_rank() const override {
        const std::string binding =
            std::string(environment("SLURM_GPU_BIND")).append(environment("SLURM_TRES_BIND"));
        if (!binding.empty())
            return !binding.contains("none");
        return !environment("SLURM_GPUS_PER_TASK").empty() ||
               environment("SLURM_TRES_PER_TASK").contains("gpu");
    }

    std::vector<const char*> recorded_variables() const override {
        return {"SLURM_THREADS_PER_CORE", "SLURM_JOB_CPUS_PER_NODE", "SLURM_CPUS_ON_NODE",
                "SLURM_CPUS_PER_TASK"};
    }

    const char* command() const override { return "srun"; }

    std::optional<std::string> binding_options(const node_bindings& wanted) const override {
        if (const std::optional<int> cores = cores_of_ranks_that_fill_the_job(wanted))
            return cores_for_each_rank(wanted.ranks(), *cores, wanted.cpus > wanted.cores);
        if (!wanted.cpu_numbers_last)
            return std::nullopt;
        if (std::ranges::all_of(wanted.bindings,
                                [](const cpu_set& cpus) { return cpus.size() == 1; }))
            return whole_job_options(wanted) + "--cpu-bind=map_cpu:" +
                   wanted.joined(',', [](const cpu_set& cpus) { return cpus.list(); });
        return whole_job_options(wanted) +
               "--cpu-bind=mask_cpu:" + wanted.joined(',', hexadecimal_mask);
    }

    std::string unbound_options(const node_bindings& wanted) const override {
        return (wanted.on_every_node ? whole_job_options(wanted) : "") + unbinding_advice() +
               (wanted.chooses_gpus ? " --gpu-bind=none" : "");
    }

    const char* unbinding_advice() const override { return "--cpu-bind=none"; }

    std::optional<std::string> options_for_cores(int ranks, int threads) const override {
        return cores_for_each_rank(ranks, threads, true);
    }

    std::string preconditions(const node_bindings& wanted) const override {
        // Slurm's counts may be of cores.
        const auto is_part = [&](const char* variable) {
            const std::optional<int> count = slurm_count_for_node(recorded(wanted, variable), 0);
            return count && *count < wanted.cpus && *count != wanted.cores;
        };
        // Without task/cgroup, only this shows that the job has part of a node.
        const bool job_is_part = is_part("SLURM_JOB_CPUS_PER_NODE");
        std::string text =
            job_is_part ? "The job holds only part of the node: ask for all of it. " : "";
        if (!wanted.chooses_gpus && wanted.on_every_node &&
            cores_of_ranks_that_fill_the_job(wanted))
            return text;
        if (!recorded(wanted, "SLURM_CPUS_PER_TASK").empty())
            return text + "Drop srun's --cpus-per-task (-c), which confines the step. ";
        if (!job_is_part && is_part("SLURM_CPUS_ON_NODE"))
            return "Drop srun's --exclusive or --exact, which confines the step. ";
        return text;
    }

    std::string hostfile_command(const std::string& file, const std::string& ranks) const override {
        return "SLURM_HOSTFILE=" + file + " srun -n " + ranks + " --distribution=arbitrary";
    }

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
