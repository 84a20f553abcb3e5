// A program to watch. It knows nothing of hwsplit, and does what each argument says, in turn.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fenv.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void* work(void* seconds) {
    prctl(PR_SET_NAME, "solver");
    while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < *(double*)seconds) {
    }
    return NULL;
}

static void* idle(void* unused) {
    prctl(PR_SET_NAME, "sleeper");
    pause();
    return unused;
}

// Each step has new threads.
static void run_steps(int steps, int count, double seconds) {
    pthread_t threads[64];
    for (int step = 0; step < steps; ++step) {
        for (int index = 0; index < count; ++index)
            pthread_create(&threads[index], NULL, work, &seconds);
        for (int index = 0; index < count; ++index)
            pthread_join(threads[index], NULL);
    }
}

static void use_memory(int mebibytes) {
    const size_t size = (size_t)mebibytes << 20;
    const double began = seconds_on(CLOCK_MONOTONIC);
    volatile char* memory = malloc(size);
    for (size_t byte = 0; memory != NULL && byte < size; byte += 1024)
        memory[byte] = 1;
    usleep((useconds_t)(500e3 + 1e6 * (seconds_on(CLOCK_MONOTONIC) - began)));
    free((void*)memory);
}

static void print_state(void) {
    for (char** setting = environ; *setting != NULL; ++setting)
        if (strstr(*setting, "LD_PRELOAD=") == *setting || strstr(*setting, "HWSPLIT") == *setting)
            puts(*setting);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; ++number) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%d%d ",
               action.sa_handler == SIG_IGN   ? 1
               : action.sa_handler != SIG_DFL ? 2
                                              : 0,
               sigismember(&blocked, number));
    }
    printf("children %d, traps %d\n", waitpid(-1, NULL, WNOHANG), fegetexcept());
}

int main(int argc, char** argv) {
    int status = 0;
    for (int index = 1; index < argc; ++index) {
        const char* word = argv[index];
        int number = 0;
        int count = 0;
        double seconds = 0;
        pthread_t helper;
        if (strcmp(word, "init") == 0)
            MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &number);
        else if (strcmp(word, "finalize") == 0)
            MPI_Finalize();
        else if (strcmp(word, "idle") == 0)
            pthread_create(&helper, NULL, idle, NULL);
        else if (strcmp(word, "state") == 0)
            print_state();
        else if (strcmp(word, "trap") == 0)
            feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
        else if (strcmp(word, "leave") == 0)
            status = chdir("/");
        else if (sscanf(word, "work=%dx%dx%lf", &number, &count, &seconds) == 3)
            run_steps(number, count, seconds);
        else if (sscanf(word, "memory=%d", &number) == 1)
            use_memory(number);
        else if (sscanf(word, "raise=%d", &number) == 1)
            raise(number);
        else if (sscanf(word, "status=%d", &status) != 1)
            status = system(word); // NOLINT(bugprone-command-processor)
        fflush(stdout);
    }
    return status;
}
