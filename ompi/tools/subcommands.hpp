// Each takes the arguments from its own name on, and gives the exit status.
#pragma once

namespace hwsplit::tool {

int run_plan(int argc, char** argv);
int run_bind(int argc, char** argv);
int run_grid(int argc, char** argv);
int run_watch(int argc, char** argv);

} // namespace hwsplit::tool
