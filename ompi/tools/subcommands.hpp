// Each takes the arguments from its own name on, and gives the exit status. What one throws, main
// prints as one line, with status 2.
#pragma once

namespace hwsplit::tool {

enum exit_status { fine, warned, failed };

// The command without a subcommand.
int run_report(int argc, char** argv);
int run_plan(int argc, char** argv);
int run_bind(int argc, char** argv);
int run_grid(int argc, char** argv);
int run_watch(int argc, char** argv);

} // namespace hwsplit::tool
