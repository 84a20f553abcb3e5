// hwsplit_report.
#pragma once

#include <mpi.h>

#include <cstdio>

namespace hwsplit::ompi {

void print_report(MPI_Comm comm, std::FILE* stream);

} // namespace hwsplit::ompi
