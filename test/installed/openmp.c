/* Prints how many CPUs hwsplit takes the process to have, as "one" or "several": before and after
 * the first parallel region, and for the calling thread's mask before and after asking. */
#define _GNU_SOURCE
#include <hwsplit.h>
#include <sched.h>
#include <stdio.h>

static const char* extent(void) {
    int own, count;
    hwsplit_locate("PU", &own, &count);
    return own == MPI_UNDEFINED ? "several" : "one";
}

int main(int argc, char** argv) {
    cpu_set_t before, after;
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    sched_getaffinity(0, sizeof before, &before);
    const char* early = extent();
    sched_getaffinity(0, sizeof after, &after);
#pragma omp parallel reduction(+ : threads)
    threads += 1;
    printf("%s %s, %s\n", early, extent(), CPU_EQUAL(&before, &after) ? "unmoved" : "moved");
    return MPI_Finalize();
}
