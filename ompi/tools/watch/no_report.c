// On the first rank, says why there is no report if the program ends without one.
#include "ompi/tools/watch/preload.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// The program may close it, and get its number for another file.
struct kept_file {
    int descriptor;
    dev_t device;
    ino_t inode;
};

// The process that hwsplit watch became. A descendant that starts MPI tells it so, by making its
// `flag` one byte long.
static pid_t first_process;
static struct kept_file flag = {-1, 0, 0};
// Many programs close standard error in an exit handler.
static struct kept_file error_stream = {-1, 0, 0};

// The setting of WATCH_FIRST, or null on other ranks.
static const char* first_setting;
// The process that prints `reason` as it ends.
static pid_t explaining_process;
static const char* reason;

// Above the numbers that scripts and programs choose.
static struct kept_file keep(int descriptor) {
    struct stat status = {0};
    fstat(descriptor, &status);
    return (struct kept_file){fcntl(descriptor, F_DUPFD_CLOEXEC, 200), status.st_dev,
                              status.st_ino};
}

static bool is_kept(struct kept_file file, struct stat* status) {
    return fstat(file.descriptor, status) == 0 && status->st_dev == file.device &&
           status->st_ino == file.inode;
}

static void close_kept_files(void) {
    struct stat status;
    if (is_kept(flag, &status))
        close(flag.descriptor);
    if (is_kept(error_stream, &status))
        close(error_stream.descriptor);
    error_stream.descriptor = -1;
}

const char* expect_mpi(const char* first) {
    first_setting = first;
    if (first_setting == nullptr)
        return nullptr;
    char* rest = nullptr;
    first_process = (pid_t)strtol(first + strlen(WATCH_FIRST "="), &rest, 10);
    if (first_process != getpid()) {
        flag.descriptor = (int)strtol(rest, &rest, 10);
        flag.inode = strtoull(rest, nullptr, 10);
        return first;
    }
    explaining_process = first_process;
    reason = WATCH_NO_REPORT "the program never called MPI_Init in a shared MPI library\n";
    const int memory = memfd_create("hwsplit-watch", MFD_CLOEXEC);
    flag = keep(memory);
    close(memory);
    error_stream = keep(STDERR_FILENO);
    pthread_atfork(nullptr, nullptr, close_kept_files);
    char* setting = nullptr;
    return asprintf(&setting, WATCH_FIRST "=%d %d %llu", first_process, flag.descriptor,
                    (unsigned long long)flag.inode) >= 0
               ? setting
               : nullptr;
}

bool mpi_is_still_expected(void) {
    struct stat status;
    return getpid() != first_process || !is_kept(flag, &status) || status.st_size == 0;
}

static bool raise_flag(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", first_process, flag.descriptor);
    struct stat status;
    return stat(path, &status) == 0 && status.st_ino == flag.inode && status.st_nlink == 0 &&
           status.st_size == 0 && truncate(path, 1) == 0;
}

void note_mpi_started(bool reports) {
    if (first_setting == nullptr)
        return;
    raise_flag();
    close_kept_files();
    explaining_process = reports ? getpid() : 0;
    reason = WATCH_NO_REPORT "the program ended without calling MPI_Finalize\n";
}

void note_mpi_finalized(void) {
    explaining_process = 0;
}

// Safe in a signal handler and after vfork, as _exit has to be.
[[gnu::destructor]] static void explain(void) {
    if (explaining_process != getpid() || !mpi_is_still_expected())
        return;
    explaining_process = 0;
    // A closed pipe must not change the program's status.
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &blocked);
    struct stat status;
    const int stream = is_kept(error_stream, &status) ? error_stream.descriptor : STDERR_FILENO;
    if (write(stream, reason, strlen(reason)) >= 0)
        pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

void explain_if_not_preloadable(const char* file, bool searches_path) {
    if (explaining_process != getpid())
        return;
    char found[PATH_MAX];
    const char* directory =
        searches_path && strchr(file, '/') == nullptr ? getenv("PATH") : nullptr;
    for (; directory != nullptr; directory = strchr(directory, ':')) {
        directory += *directory == ':';
        snprintf(found, sizeof found, "%.*s/%s", (int)strcspn(directory, ":"), directory, file);
        if (access(found, X_OK) == 0)
            break;
    }
    const char* cause = why_not_preloadable(directory != nullptr ? found : file);
    if (cause != nullptr) {
        reason = cause;
        explain();
    }
}

// Shells end this way, which runs no destructor.
EXPORTED void _exit(int status) {
    explain();
    _Exit(status);
}
