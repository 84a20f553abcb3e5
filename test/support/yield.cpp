// MPICH spins while it waits, so with more ranks than cores each message costs a time slice.
// Preloaded into such jobs, this gives the core away whenever the network has nothing to do.
#include <dlfcn.h>
#include <sched.h>

extern "C" [[gnu::visibility("default")]] unsigned ucp_worker_progress(void* worker) {
    // RTLD_NEXT would miss an MPI that was loaded privately, as by Python.
    static const auto real = reinterpret_cast<unsigned (*)(void*)>(
        dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress"));
    const unsigned events = real(worker);
    if (events == 0)
        sched_yield();
    return events;
}
