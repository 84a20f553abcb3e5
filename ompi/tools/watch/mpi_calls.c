// Stands in for the calls that start and end MPI. They take no handles, so they are the same in
// every MPI. Fortran's libraries call the PMPI_ names; a profiler passes through both.
#include "ompi/tools/watch/preload.h"

#include <ctype.h>
#include <hwsplit/config.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The process that reports at MPI_Finalize.
static pid_t reporting_process;

static void* symbol_of(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr)
        return nullptr;
    void* symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}

// Python loads MPI with RTLD_LOCAL, where RTLD_NEXT does not look.
static void* from_programs_mpi(const char* name) {
    void* symbol = dlsym(RTLD_NEXT, name);
    struct link_map* library = nullptr;
    Dl_info own;
    dladdr1(&reporting_process, &own, (void**)&library, RTLD_DL_LINKMAP);
    while (symbol == nullptr && library != nullptr && (library = library->l_next) != nullptr)
        symbol = symbol_of(library->l_name, name);
    return symbol;
}

static const char* settings(void) {
    const char* setting = watch_environment()->settings;
    return setting != nullptr ? setting + strlen(WATCH_SETTINGS "=") : nullptr;
}

static bool is_first_rank(void) {
    return watch_environment()->first != nullptr;
}

static void name_other_mpi(int (*get_version)(char*, int*)) {
    // The largest MPI_MAX_LIBRARY_VERSION_STRING, which is MPICH's and the standard ABI's.
    static char version[8192] = "another MPI";
    int length = 0;
    if (get_version != nullptr)
        get_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    for (char* letter = version; *letter != '\0'; ++letter)
        if (!isprint((unsigned char)*letter))
            *letter = ' ';
    fprintf(stderr, WATCH_ANOTHER_MPI, version, HWSPLIT_BASE_MPI);
}

// Loading the report must not bring a second MPI into the program.
static bool has_our_mpi(void) {
    const char* const name = "PMPI_Get_library_version";
    char library[NAME_MAX + 1];
    snprintf(library, sizeof library, "%.*s", (int)strcspn(settings(), " "), settings());
    void* programs = from_programs_mpi(name);
    if (programs != nullptr && programs == symbol_of(library, name))
        return true;
    if (is_first_rank())
        name_other_mpi(__extension__(int (*)(char*, int*)) programs);
    return false;
}

static void before_init(void) {
    static bool has_begun;
    if (has_begun || settings() == nullptr)
        return;
    has_begun = true;
    stop_following();
    if (has_our_mpi())
        reporting_process = getpid();
    note_mpi_started(reporting_process != 0);
}

static int after_init(int code) {
    static bool is_sampling;
    if (code == 0 && reporting_process != 0 && !is_sampling) {
        is_sampling = true;
        start_sampling_memory();
    }
    return code;
}

static void before_finalize(void) {
    if (reporting_process != getpid())
        return;
    reporting_process = 0;
    note_mpi_finalized();
    struct watch_notes notes = {.options = settings() + strcspn(settings(), " ")};
    take_memory_sample(&notes);
    take_ended_threads(&notes);

    const char* own = watch_environment()->library;
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s" WATCH_REPORT_FILE,
             (int)(strlen(own) - strlen(WATCH_PRELOAD_FILE)), own);
    void* module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    void* report = module != nullptr ? dlsym(module, "hwsplit_watch_report") : nullptr;
    if (report != nullptr)
        AS_FUNCTION(hwsplit_watch_report, report)(&notes);
    else if (is_first_rank())
        fprintf(stderr,
                WATCH_NO_REPORT "hwsplit was built for %s, and does not fit the program's "
                                "libraries: %s\n",
                HWSPLIT_BASE_MPI, dlerror());
}

// A program that only probes for MPI finds these names with no MPI behind them.
#define FORWARD(name, ...)                                                                         \
    (from_programs_mpi(#name) != nullptr                                                           \
         ? AS_FUNCTION(name, from_programs_mpi(#name))(__VA_ARGS__)                                \
         : 1)

#define DEFINE_CALLS(prefix)                                                                       \
    EXPORTED int prefix##_Init(int* argc, char*** argv) {                                          \
        before_init();                                                                             \
        return after_init(FORWARD(prefix##_Init, argc, argv));                                     \
    }                                                                                              \
    EXPORTED int prefix##_Init_thread(int* argc, char*** argv, int required, int* provided) {      \
        before_init();                                                                             \
        return after_init(FORWARD(prefix##_Init_thread, argc, argv, required, provided));          \
    }                                                                                              \
    EXPORTED int prefix##_Finalize(void) {                                                         \
        before_finalize();                                                                         \
        return FORWARD(prefix##_Finalize, );                                                       \
    }
DEFINE_CALLS(MPI)
DEFINE_CALLS(PMPI)
