// What passes between the three parts of hwsplit watch. The command puts watch-preload.so into the
// program; that takes notes, and at MPI_Finalize loads watch-report.so. The preloaded part is C and
// needs only libc, so that the program still chooses its own MPI and C++ runtime.
#pragma once

#include <stddef.h> // NOLINT(modernize-deprecated-headers)

// The program never sees these variables.
// The file name of hwsplit's MPI library, a space, and the options for the report.
#define WATCH_SETTINGS "HWSPLIT_WATCH"
// Only on the first rank: the id of the process that says why there is no report.
#define WATCH_FIRST "HWSPLIT_WATCH_FIRST"

#define WATCH_PRELOAD_FILE "watch-preload.so"
#define WATCH_REPORT_FILE "watch-report.so"
#define WATCH_NO_REPORT "hwsplit: no report: "
#define WATCH_ANOTHER_MPI                                                                          \
    WATCH_NO_REPORT "the program uses %s, but hwsplit was built for %s; build hwsplit with the "   \
                    "program's MPI\n"

// Times are in seconds, and moments on CLOCK_BOOTTIME.
struct ended_thread {
    char name[16];
    double started;
    double ended;
    double cpu_time;
    // The CPU time of the main thread meanwhile, which tells whether that only waited.
    double main_thread_time;
    // Negative if the kernel does not count it.
    double wait_time;
    long voluntary_switches;
    long involuntary_switches;
    // As many CPUs as Linux can be built for.
    unsigned long cpus[8192 / (8 * sizeof(unsigned long))];
};

struct watch_notes {
    const char* options;
    const struct ended_thread* threads;
    size_t thread_count;
    // /proc/self/numa_maps when the process was near its largest; null if it was never read.
    const char* numa_maps;
};

#ifdef __cplusplus
extern "C" {
#endif

// A line for the user; or null if the loader will preload into it, as far as the file tells.
const char* why_not_preloadable(const char* path);

// Collective over MPI_COMM_WORLD.
__attribute__((visibility("default"))) void hwsplit_watch_report(const struct watch_notes* notes);

#ifdef __cplusplus
}
#endif
