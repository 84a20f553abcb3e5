#pragma once

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <future>

namespace hwsplit::opal {

// Runs `work`, on a thread of its own if the caller's stack is too small for hwloc's discovery. An
// MPI does its own in MPI_Init, so a program has had no need to allow for one.
template <class Work>
auto with_ample_stack(Work work) {
    constexpr std::size_t ample = 256 << 10;
    std::size_t size = ample;
    pthread_attr_t own;
    if (syscall(SYS_gettid) != getpid() && pthread_getattr_np(pthread_self(), &own) == 0) {
        pthread_attr_getstacksize(&own, &size);
        pthread_attr_destroy(&own);
    }
    return size >= ample ? work() : std::async(work).get();
}

} // namespace hwsplit::opal
