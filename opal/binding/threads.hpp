// The threads of this process.
#pragma once

#include <sys/types.h>

#include <vector>

namespace hwsplit::opal {

// Every thread but the main one; without /proc, only the caller. Throws `unreadable`.
std::vector<pid_t> secondary_threads(pid_t process);

// The kernel still lists a thread for a moment after pthread_join has returned.
bool has_ended(pid_t thread);

} // namespace hwsplit::opal
