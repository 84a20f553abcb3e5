#include "ompi/tools/whole_job.hpp"

#include "opal/launcher/launcher.hpp"

#include <hwsplit/config.h>
#include <mpi.h>

namespace hwsplit::tool {

std::optional<std::string> why_not_the_whole_job() {
    const opal::launcher& launcher = opal::this_launcher();
    int size = 0;
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    const int started = launcher.size().value_or(1);
    if (size > 1 || started == 1)
        return std::nullopt;
    const bool is_slurm = &launcher == &opal::slurm_launcher();
    return "the launcher (" + std::string(launcher.name()) + ") started " +
           std::to_string(started) +
           " processes, but " HWSPLIT_BASE_MPI " sees each as a job of its own; use " +
           (is_slurm ? "srun's --mpi option, or " : "") + "that MPI's launcher";
}

} // namespace hwsplit::tool
