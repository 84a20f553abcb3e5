#include "ompi/tools/once_for_job.hpp"

#include "ompi/tools/error_line.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/system/descriptor.hpp"
#include "opal/system/environment.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <fstream>
#include <string>

namespace hwsplit::tool {
namespace {

// A launcher's daemon has no rank itself, or belongs to root and cannot be read.
bool parent_is_of_this_rank(const char* rank_variable) {
    const std::string own =
        std::string(rank_variable).append("=").append(opal::environment(rank_variable));
    std::ifstream environment("/proc/" + std::to_string(getppid()) + "/environ");
    for (std::string setting; std::getline(environment, setting, '\0');)
        if (setting == own)
            return true;
    return false;
}

// A shell that has redirected the output may also have replaced itself with the command.
bool output_is_a_file() {
    struct stat output{};
    return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
}

} // namespace

bool repeats_first_rank() {
    const opal::launcher& launcher = opal::this_launcher();
    return launcher.rank().value_or(0) != 0 && !launcher.runs_several_programs() &&
           !parent_is_of_this_rank(launcher.rank_variable()) && !output_is_a_file();
}

int run_once_for_job(const std::function<int()>& work) {
    if (!repeats_first_rank())
        return work();
    const opal::descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(nowhere.get(), STDOUT_FILENO);
    dup2(nowhere.get(), STDERR_FILENO);
    try {
        work();
    } catch (const std::exception&) {
        // Such as a file that only the first node has.
    }
    return 0;
}

void refuse_once_for_job(const std::exception& mistake, int status) {
    const opal::launcher& launcher = opal::this_launcher();
    if (repeats_first_rank()) {
        // Open MPI would end the job at once, and rank 0's message with it.
        sleep(2);
        // Otherwise rank 0 would have ended the job by now, if it had the same mistake.
        if (!launcher.leaves_ranks_waiting())
            return;
    }
    print_error(mistake);
    // A rank's script may go on without the command.
    if (launcher.leaves_ranks_waiting() && !parent_is_of_this_rank(launcher.rank_variable()))
        launcher.end_job(status);
}

} // namespace hwsplit::tool
