#pragma once

// Describes a loaded MPI that is not the one hwsplit was built for, or gives null. The text lasts
// until the next call. Exported only for libhwsplit-mpi and the Python module, which both call it
// while they are loaded.
extern "C" [[gnu::visibility("default")]] const char* hwsplit_private_other_mpi() noexcept;
