// The user's program, which takes this process's place.
#pragma once

#include <string>

namespace hwsplit::tool {

// Looks in PATH and then, as Open MPI's launcher does, in the current directory. Empty if not
// found.
std::string find_program(const std::string& name);

// The program gets the signal actions that this command was started with. Throws if it cannot
// start.
[[noreturn]] void execute(char** arguments);

// Makes a limit on file size an error to report, in place of a signal.
void ignore_file_size_signal();

} // namespace hwsplit::tool
