// The threads of this process.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace hwsplit::opal {

// Every thread but the main one; without /proc, only the caller. Throws `unreadable`.
std::vector<pid_t> secondary_threads(pid_t process);

// The kernel also lists its own workers, such as io_uring's, and for a moment a thread that
// pthread_join has returned from.
bool runs_program_code(pid_t thread);

std::string thread_name(pid_t thread);

pid_t calling_thread();

} // namespace hwsplit::opal
