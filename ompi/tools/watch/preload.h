// What the files of watch-preload.so share.
#pragma once

#include "ompi/tools/watch/interface.h"

#include <dlfcn.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

// The definition that this library hides. ISO C has no cast from dlsym's result to a function.
#define AS_FUNCTION(name, address) (__extension__(__typeof__(&(name)))(address))
#define NEXT(name) AS_FUNCTION(name, dlsym(RTLD_NEXT, #name))

static inline double seconds_on(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// environment.c

struct watch_environment {
    // The path of this library.
    const char* library;
    // As NAME=VALUE, or null.
    const char* settings;
    const char* first;
};
// The first call takes them out of the environment.
const struct watch_environment* watch_environment(void);
// Programs that this process starts from now on are not watched.
void stop_following(void);

// no_report.c

// Takes WATCH_FIRST's setting, and gives the one for the programs that this process starts.
const char* expect_mpi(const char* first);
// This process is about to become that program.
void explain_if_not_preloadable(const char* file, bool searches_path);
bool mpi_is_still_expected(void);
void note_mpi_started(bool reports);
void note_mpi_finalized(void);

// threads.c

// No more threads are recorded after this.
void take_ended_threads(struct watch_notes* notes);

// memory.c

void start_sampling_memory(void);
void take_memory_sample(struct watch_notes* notes);
