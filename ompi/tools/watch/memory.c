// Many programs free their memory before MPI_Finalize. So a thread looks at the size of the process
// now and then, and notes where the pages lie each time that it has settled at a new height.
#include "ompi/tools/watch/preload.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_t sampler;
static pid_t sampled_process;
static sem_t stop;
static char* numa_maps;

// Null if it cannot be read.
static char* contents_of(const char* path) {
    FILE* file = fopen(path, "re");
    if (file == nullptr)
        return nullptr;
    char* text = nullptr;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', file) < 0) {
        free(text);
        text = nullptr;
    }
    fclose(file);
    return text;
}

// The second number in the file.
static long resident_pages(void) {
    char* text = contents_of("/proc/self/statm");
    char* second = text;
    const long pages =
        text != nullptr && strtol(text, &second, 10) > 0 ? strtol(second, nullptr, 10) : 0;
    free(text);
    return pages;
}

// False once it is time to stop. The pauses grow from 20 ms to a second.
static bool pause_after(double elapsed) {
    const double pause = elapsed < 0.2 ? 0.02 : elapsed < 10 ? elapsed / 10 : 1;
    const double wake = seconds_on(CLOCK_REALTIME) + pause;
    const time_t whole = (time_t)wake;
    const struct timespec until = {whole, (long)((wake - (double)whole) * 1e9)};
    return sem_timedwait(&stop, &until) != 0;
}

static void* sample(void* unused) {
    prctl(PR_SET_NAME, "hwsplit-watch");
    const double began = seconds_on(CLOCK_MONOTONIC);
    long sampled = 0;
    long before = resident_pages();
    for (double elapsed = 0; pause_after(elapsed);) {
        elapsed = seconds_on(CLOCK_MONOTONIC) - began;
        const long now = resident_pages();
        const bool has_settled = now <= before + before / 20;
        before = now;
        // Reading the file walks the page tables, so this thread's time is rationed. Doublings
        // are few, and together cost no more than two readings of the largest size.
        const bool is_affordable =
            now >= 2 * sampled || seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.01 + elapsed * 0.003;
        if (!has_settled || now < sampled + sampled / 16 || !is_affordable)
            continue;
        char* text = contents_of("/proc/self/numa_maps");
        if (text == nullptr)
            break;
        free(numa_maps);
        numa_maps = text;
        sampled = now;
    }
    return unused;
}

// The thread takes none of the program's signals, and is not recorded as one of its threads.
void start_sampling_memory(void) {
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    if (sem_init(&stop, 0, 0) == 0 && NEXT(pthread_create)(&sampler, nullptr, sample, nullptr) == 0)
        sampled_process = getpid();
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

void take_memory_sample(struct watch_notes* notes) {
    if (sampled_process != getpid())
        return;
    sem_post(&stop);
    pthread_join(sampler, nullptr);
    notes->numa_maps = numa_maps;
}
