#include "ompi/tools/program.hpp"

#include "opal/text/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace hwsplit::tool {

std::string find_program(const std::string& name) {
    if (name.contains('/'))
        return name;
    const char* const path = std::getenv("PATH");
    std::istringstream directories(std::string(path != nullptr ? path : "/bin:/usr/bin") + ":.");
    for (std::string directory; std::getline(directories, directory, ':');) {
        std::string file = (directory.empty() ? "." : directory) + "/" + name;
        struct stat status{};
        if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
            access(file.c_str(), X_OK) == 0)
            return file;
    }
    return {};
}

void execute(char** arguments) {
    const std::string file = find_program(arguments[0]);
    execvp(file.empty() ? arguments[0] : file.c_str(), arguments);
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot run " + opal::in_quotes(arguments[0]));
}

// A handler, since a program would inherit SIG_IGN.
void ignore_file_size_signal() {
    if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN)
        std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace hwsplit::tool
