/* Prints how many CPUs hwsplit takes the process to have, as "one" or "several": at the start, once
 * the program has asked OpenMP for its threads, and after the first parallel region. With an
 * argument, the program first confines itself to its last CPU. */
#define _GNU_SOURCE
#include <hwsplit.h>
#include <sched.h>
#include <stdio.h>

int omp_get_max_threads(void);
void omp_set_dynamic(int allowed);

static int moved;

static const char* extent(void) {
    cpu_set_t before, after;
    int own, count;
    sched_getaffinity(0, sizeof before, &before);
    hwsplit_locate("PU", &own, &count);
    sched_getaffinity(0, sizeof after, &after);
    moved |= !CPU_EQUAL(&before, &after);
    return own == MPI_UNDEFINED ? "several" : "one";
}

static void confine_to_last_cpu(void) {
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int cpu = 0; CPU_COUNT(&mask) > 1; ++cpu)
        CPU_CLR(cpu, &mask);
    sched_setaffinity(0, sizeof mask, &mask);
}

int main(int argc, char** argv) {
    int threads = 0;
    if (argc > 1)
        confine_to_last_cpu();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    extent();
    /* This starts LLVM's runtime, but not yet its binding. */
    omp_set_dynamic(0);
    const char* at_start = extent();
    threads = omp_get_max_threads();
    const char* once_asked = extent();
#pragma omp parallel reduction(+ : threads)
    threads += 1;
    const char* at_end = extent();
    printf("%s %s %s, %s\n", at_start, once_asked, at_end, moved ? "moved" : "unmoved");
    return MPI_Finalize();
}
