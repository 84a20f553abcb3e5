// The report is part of the tool, and needs its libraries.
#include "ompi/report/report.hpp"

#include "ompi/runtime/error.hpp"

namespace hwsplit::ompi {

void print_report(MPI_Comm /*comm*/, std::FILE* /*stream*/) {
    throw mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                    "this hwsplit was built without the report; configure it with --enable-tool");
}

} // namespace hwsplit::ompi
