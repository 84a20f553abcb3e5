// A numbered grid as text, as JSON, and as a launcher's input.
#pragma once

#include "opal/cart/numbering.hpp"

#include <optional>
#include <string>

namespace hwsplit::opal::cart {

// The grid, and its traffic before and after, as lines without their ends.
std::vector<std::string> summary_of(const numbering& grid);

// The summary, and how to launch with the host file, if there is one.
std::string grid_as_text(const numbering& grid, const std::optional<std::string>& hostfile);

std::string grid_as_json(const numbering& grid);

// A line for each rank. Slurm, Open MPI and MPICH all take this form.
std::string host_of_each_rank(const numbering& grid, std::span<const std::string> hosts);

} // namespace hwsplit::opal::cart
