#pragma once

#include <optional>
#include <string>

namespace hwsplit::tool {

// Under another MPI's launcher, each process takes itself for a job of one rank. Needs MPI_Init.
std::optional<std::string> why_not_the_whole_job();

} // namespace hwsplit::tool
