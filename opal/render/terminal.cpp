#include "opal/render/terminal.hpp"

#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"

#include <unistd.h>

#include <filesystem>

namespace hwsplit::opal {
namespace {

std::string standard_output_of(pid_t process) {
    std::error_code unreadable_link;
    return std::filesystem::read_symlink("/proc/" + std::to_string(process) + "/fd/1",
                                         unreadable_link);
}

} // namespace

bool wants_colour(std::FILE* stream) {
    if (!environment("NO_COLOR").empty() || environment("TERM") == "dumb" ||
        isatty(fileno(stream)) == 0)
        return false;
    if (&this_launcher() != &open_mpi_launcher())
        return true;
    // Open MPI gives every rank a terminal, even when its own output goes to a file. A parent with
    // the rank's terminal is a wrapper, which tells nothing.
    const std::string launchers = standard_output_of(getppid());
    return (launchers.starts_with("/dev/pts/") || launchers.starts_with("/dev/tty")) &&
           launchers != standard_output_of(getpid());
}

void print(std::FILE* stream, std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot print the report");
}

} // namespace hwsplit::opal
