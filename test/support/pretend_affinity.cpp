// Preloaded into a launcher and its ranks, so that they can bind to the CPUs of a described
// machine. A binding is a file in HWSPLIT_TEST_BINDINGS, named after its process, with a CPU on
// each line. A process without one has that of its nearest ancestor, or else that in the file "0".
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// Without allocation, since launchers bind between fork and exec.
int open_binding(pid_t process, int flags) {
    char path[4096];
    std::snprintf(path, sizeof path, "%s/%d", std::getenv("HWSPLIT_TEST_BINDINGS"), process);
    return open(path, flags | O_CLOEXEC, 0666);
}

// A number from a process's status, or 0.
pid_t status_of(pid_t process, const char* field) {
    char text[1024] = {};
    std::snprintf(text, sizeof text, "/proc/%d/status", process);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    const bool readable = file >= 0 && read(file, text, sizeof text - 1) > 0;
    close(file);
    const char* line = readable ? std::strstr(text, field) : nullptr;
    return line != nullptr ? std::atoi(line + std::strlen(field)) : 0;
}

pid_t process_of(pid_t thread) {
    return thread != 0 ? status_of(thread, "\nTgid:") : getpid();
}

} // namespace

extern "C" [[gnu::visibility("default")]] int sched_setaffinity(pid_t thread, size_t size,
                                                                const cpu_set_t* mask) noexcept {
    const int file = open_binding(process_of(thread), O_WRONLY | O_CREAT | O_TRUNC);
    for (size_t cpu = 0; cpu < size * 8; ++cpu)
        if (CPU_ISSET_S(cpu, size, mask))
            dprintf(file, "%zu\n", cpu);
    return close(file);
}

extern "C" [[gnu::visibility("default")]] int sched_getaffinity(pid_t thread, size_t size,
                                                                cpu_set_t* mask) noexcept {
    pid_t process = process_of(thread);
    int file = open_binding(process, O_RDONLY);
    while (file < 0 && process != 0) {
        process = status_of(process, "\nPPid:");
        file = open_binding(process, O_RDONLY);
    }
    FILE* const list = fdopen(file, "r");
    if (list == nullptr)
        return -1;
    CPU_ZERO_S(size, mask);
    bool fits = true;
    for (size_t cpu = 0; std::fscanf(list, "%zu", &cpu) == 1;) {
        fits = fits && cpu < size * 8;
        CPU_SET_S(cpu, size, mask);
    }
    std::fclose(list);
    errno = fits ? 0 : EINVAL;
    return fits ? 0 : -1;
}

// Hydra 5 sets a memory policy too, on NUMA nodes that this kernel may lack.
extern "C" [[gnu::visibility("default")]] int hwloc_set_membind(void*, const void*, int, int) {
    return 0;
}
