// Calls hwsplit_report after some threads have worked, or with some that only sleep.
#include <hwsplit.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_barrier_t all_done;

static void* run(void* works) {
    struct timespec used = {0, 0};
    while (works != NULL && used.tv_sec == 0 && used.tv_nsec < 150000000)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    pthread_barrier_wait(&all_done);
    pause();
    return NULL;
}

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    if (strcmp(argv[1], "openmp") == 0) {
        volatile int ran = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(4)
#endif
        ran = 1;
        usleep(ran * 20000);
    } else {
        pthread_t thread;
        pthread_barrier_init(&all_done, NULL, 4);
        for (int count = 0; count < 3; ++count)
            pthread_create(&thread, NULL, run, strcmp(argv[1], "working") == 0 ? argv : NULL);
        pthread_barrier_wait(&all_done);
    }
    const int code = hwsplit_report(MPI_COMM_WORLD, NULL);
    MPI_Finalize();
    return code == MPI_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
