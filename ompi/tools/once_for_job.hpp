// A launcher starts the command on every rank. Where no MPI is started, these keep all but the
// first rank from repeating its output.
#pragma once

#include <exception>
#include <functional>

namespace hwsplit::tool {

// Whether rank 0 prints the same. That is false in a rank's script or under system(), where each
// call has a reader of its own.
bool repeats_first_rank();

// Gives the status of `work`. A rank that repeats the first does the work too, since a wrapper may
// have given it files of its own; but it prints nothing, and leaves the status to rank 0.
int run_once_for_job(const std::function<int()>& work);

// Prints a mistake in the command line, which other ranks may or may not have, and ends the job.
void refuse_once_for_job(const std::exception& mistake, int status);

} // namespace hwsplit::tool
