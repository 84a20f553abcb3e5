// hwsplit watch: becomes the program, with a library preloaded. watch/interface.h has the design.
#include "ompi/base/base.hpp"
#include "ompi/tools/program.hpp"
#include "ompi/tools/report_options.hpp"
#include "ompi/tools/subcommands.hpp"
#include "ompi/tools/watch/interface.h"
#include "opal/launcher/launcher.hpp"
#include "opal/system/file.hpp"
#include "opal/text/text.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

namespace hwsplit::tool {
namespace {

namespace fs = std::filesystem;

// An installed tree may have been moved.
std::string preload_library() {
    const fs::path installed = fs::path(PKGLIBDIR) / WATCH_PRELOAD_FILE;
    std::error_code missing;
    const fs::path moved = fs::read_symlink("/proc/self/exe", missing).parent_path() /
                           installed.lexically_relative(BINDIR);
    std::string path = fs::exists(moved, missing) ? moved.lexically_normal() : installed;
    if (!fs::exists(path, missing))
        throw std::runtime_error("watch needs " + opal::in_quotes(path) + "; run make install");
    if (path.find_first_of(" :") != std::string::npos)
        throw usage_error("LD_PRELOAD cannot name " + opal::in_quotes(path) +
                          "; install hwsplit in a path without spaces and colons");
    return path;
}

std::string name_of_mpi_library() {
    Dl_info library{};
    if (dladdr(ompi::base::find("PMPI_Get_library_version"), &library) == 0)
        throw usage_error("watch needs an MPI that is a shared library");
    return fs::path(library.dli_fname).filename();
}

// Early, since the run may be long. Not an error: only this rank can tell, and Hydra would leave
// the others in MPI_Init for ever.
void warn_if_unwritable(const std::string& path) try {
    opal::require_writable(path);
} catch (const std::system_error& error) {
    std::fprintf(stderr, "hwsplit: %s; will try again when the program finalizes\n", error.what());
}

void set_variable(const char* name, const std::string& value) {
    if (setenv(name, value.c_str(), 1) != 0)
        throw std::bad_alloc();
}

} // namespace

int run_watch(int argc, char** argv) {
    command_line line("hwsplit watch",
                      "Runs an MPI program, and reports on its real threads and memory when it\n"
                      "finalizes. Launch it on every rank. The report goes to standard error.");
    char** program = nullptr;
    line.add_program(program);
    report_request request = parse_report_options(line, argc, argv);

    const bool is_first_rank = opal::this_launcher().rank().value_or(0) == 0;
    for (std::optional<std::string>* path : {&request.save, &request.svg}) {
        if (!*path)
            continue;
        if (is_first_rank)
            warn_if_unwritable(**path);
        // The program may change its directory.
        *path = fs::absolute(**path);
    }

    if (const char* cause = why_not_preloadable(find_program(program[0]).c_str())) {
        if (is_first_rank)
            std::fputs(cause, stderr);
        execute(program);
    }
    const char* const others = std::getenv("LD_PRELOAD");
    set_variable("LD_PRELOAD",
                 preload_library() + (others != nullptr ? std::string(":") + others : ""));
    set_variable(WATCH_SETTINGS, name_of_mpi_library() + " " + write_request(request));
    if (is_first_rank)
        set_variable(WATCH_FIRST, std::to_string(getpid()));
    execute(program);
}

} // namespace hwsplit::tool
