// Records the program's threads as they end, after which the kernel knows nothing of them.
#include "ompi/tools/watch/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <threads.h>
#include <unistd.h>

// Below this CPU time, a thread's start and end are most of what it did.
static const double least_cpu_time = 100e-6;
// Threads that live for less are summed with those that came before them.
static const double short_life = 0.1;
// Beyond the first number all are summed where they can be; the second bounds the memory.
static constexpr int many_records = 1024;
static constexpr int most_records = 8192;

static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static struct ended_thread* records;
static size_t record_count;
static size_t record_room;
static bool taken;

struct thread_start {
    void* (*routine)(void*);
    int (*c11_routine)(void*);
    void* argument;
    double started;
    double main_thread_time;
};

static pthread_key_t start_key;
static bool has_key;
static clockid_t main_thread_clock;
static __typeof__(&pthread_create) next_create;

// The second number in the file, in nanoseconds.
static double wait_time(void) {
    char text[96] = "";
    const int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    const char* second = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : nullptr;
    close(file);
    return second != nullptr ? (double)strtoull(second, nullptr, 10) * 1e-9 : -1;
}

// A program that starts threads for each of its steps has as many records as threads in one step.
static bool add_to_predecessor(const struct ended_thread* thread) {
    if (thread->ended - thread->started >= short_life && record_count < many_records)
        return false;
    for (size_t index = record_count; index-- > 0;) {
        struct ended_thread* sum = &records[index];
        if (sum->ended > thread->started || strcmp(sum->name, thread->name) != 0 ||
            memcmp(sum->cpus, thread->cpus, sizeof sum->cpus) != 0)
            continue;
        sum->ended = thread->ended;
        sum->cpu_time += thread->cpu_time;
        sum->main_thread_time += thread->main_thread_time;
        sum->wait_time =
            sum->wait_time < 0 || thread->wait_time < 0 ? -1 : sum->wait_time + thread->wait_time;
        sum->voluntary_switches += thread->voluntary_switches;
        sum->involuntary_switches += thread->involuntary_switches;
        return true;
    }
    return false;
}

static void append(const struct ended_thread* thread) {
    if (record_count == record_room) {
        const size_t room = record_room != 0 ? 2 * record_room : 16;
        void* grown = room <= most_records ? realloc(records, room * sizeof *records) : nullptr;
        if (grown == nullptr)
            return;
        records = grown;
        record_room = room;
    }
    records[record_count++] = *thread;
}

// A key's destructor, which runs whether the thread returns, exits or is cancelled.
static void record_this_thread(void* given) {
    const struct thread_start start = *(struct thread_start*)given;
    struct ended_thread thread = {.started = start.started,
                                  .cpu_time = seconds_on(CLOCK_THREAD_CPUTIME_ID)};
    free(given);
    struct rusage usage;
    if (thread.cpu_time < least_cpu_time || getrusage(RUSAGE_THREAD, &usage) != 0 ||
        sched_getaffinity(0, sizeof thread.cpus, (cpu_set_t*)thread.cpus) != 0)
        return;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    prctl(PR_GET_NAME, thread.name);
    thread.ended = seconds_on(CLOCK_BOOTTIME);
    thread.main_thread_time = seconds_on(main_thread_clock) - start.main_thread_time;
    thread.voluntary_switches = usage.ru_nvcsw;
    thread.involuntary_switches = usage.ru_nivcsw;
    // Reading the file would cost a brief thread more than 1% of its time.
    const double life = thread.ended - thread.started;
    if (life > 2e-3)
        thread.wait_time = wait_time();
    else if (usage.ru_nvcsw == 0 && life > thread.cpu_time)
        thread.wait_time = life - thread.cpu_time;

    pthread_mutex_lock(&records_lock);
    if (!taken && !add_to_predecessor(&thread))
        append(&thread);
    pthread_mutex_unlock(&records_lock);
    pthread_setcancelstate(cancel_state, nullptr);
}

// Another thread may have been changing the records.
static void forget_threads_of_parent(void) {
    pthread_mutex_init(&records_lock, nullptr);
    pthread_getcpuclockid(pthread_self(), &main_thread_clock);
    records = nullptr;
    record_count = record_room = 0;
}

// Only the main thread can start the first other one.
static void prepare(void) {
    pthread_getcpuclockid(pthread_self(), &main_thread_clock);
    next_create = NEXT(pthread_create);
    has_key = pthread_key_create(&start_key, record_this_thread) == 0;
    pthread_atfork(nullptr, nullptr, forget_threads_of_parent);
}

static void* run_thread(void* given) {
    const struct thread_start start = *(struct thread_start*)given;
    if (!has_key || pthread_setspecific(start_key, given) != 0)
        free(given);
    return start.routine != nullptr ? start.routine(start.argument)
                                    : (void*)(intptr_t)start.c11_routine(start.argument);
}

static int create(pthread_t* thread, const pthread_attr_t* attributes, struct thread_start start) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    struct thread_start* copy = malloc(sizeof start);
    if (copy == nullptr)
        return EAGAIN;
    *copy = start;
    copy->started = seconds_on(CLOCK_BOOTTIME);
    copy->main_thread_time = seconds_on(main_thread_clock);
    const int error = next_create(thread, attributes, run_thread, copy);
    if (error != 0)
        free(copy);
    return error;
}

EXPORTED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                            void* (*routine)(void*), void* argument) {
    return create(thread, attributes,
                  (struct thread_start){.routine = routine, .argument = argument});
}

// In libc this is a POSIX thread too, but does not pass through pthread_create.
EXPORTED int thrd_create(thrd_t* thread, thrd_start_t routine, void* argument) {
    const int error = create(thread, nullptr,
                             (struct thread_start){.c11_routine = routine, .argument = argument});
    return error == 0 ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
}

void take_ended_threads(struct watch_notes* notes) {
    pthread_mutex_lock(&records_lock);
    taken = true;
    notes->threads = records;
    notes->thread_count = record_count;
    pthread_mutex_unlock(&records_lock);
}
