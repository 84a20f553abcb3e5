// Hides the preload from the program, and passes it on to what the program executes before it
// starts MPI. So the MPI program may lie behind a script, env, numactl or hwsplit bind.
#include "ompi/tools/watch/preload.h"

#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD="

static struct watch_environment hidden;
static atomic_bool following;

// Found early, since dlsym is not safe after vfork.
static __typeof__(&execve) next_execve, next_execvpe;
static __typeof__(&posix_spawn) next_spawn, next_spawnp;

// The entry that starts so, or else the null one at the end. Not getenv, which bash replaces.
static char** entry_for(char* const* environment, const char* start) {
    while (*environment != nullptr && strncmp(*environment, start, strlen(start)) != 0)
        ++environment;
    return (char**)environment;
}

static const char* take_out(char** entry) {
    const char* setting = *entry;
    for (; *entry != nullptr; ++entry)
        entry[0] = entry[1];
    // A program that sets its title writes over the original.
    return setting != nullptr ? strdup(setting) : nullptr;
}

static void hide_preload(void) {
    char** entry = entry_for(environ, PRELOAD);
    const size_t length = strlen(hidden.library);
    if (*entry == nullptr || strncmp(*entry + strlen(PRELOAD), hidden.library, length) != 0)
        return;
    const char* others = *entry + strlen(PRELOAD) + length;
    char* original = nullptr;
    if (*others == '\0')
        for (; *entry != nullptr; ++entry)
            entry[0] = entry[1];
    else if (asprintf(&original, PRELOAD "%s", others + 1) >= 0)
        *entry = original;
}

static void read_environment(void) {
    next_execve = NEXT(execve);
    next_execvpe = NEXT(execvpe);
    next_spawn = NEXT(posix_spawn);
    next_spawnp = NEXT(posix_spawnp);
    Dl_info own;
    if (environ == nullptr || dladdr(&hidden, &own) == 0)
        return;
    hidden.library = own.dli_fname;
    hidden.settings = take_out(entry_for(environ, WATCH_SETTINGS "="));
    hidden.first = take_out(entry_for(environ, WATCH_FIRST "="));
    hidden.first = expect_mpi(hidden.first);
    hide_preload();
    following = hidden.settings != nullptr;
}

// Another library's constructor may come before ours.
const struct watch_environment* watch_environment(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &hidden;
}

[[gnu::constructor]] static void read_environment_before_main(void) {
    watch_environment();
}

void stop_following(void) {
    following = false;
}

// A call of the exec or the spawn family, but for its environment.
struct start {
    bool searches;
    bool spawns;
    const char* file;
    char* const* arguments;
    pid_t* child;
    const posix_spawn_file_actions_t* actions;
    const posix_spawnattr_t* attributes;
};

static int start_with(struct start call, char* const* environment) {
    if (!call.spawns)
        return (call.searches ? next_execvpe : next_execve)(call.file, call.arguments, environment);
    return (call.searches ? next_spawnp : next_spawn)(call.child, call.file, call.actions,
                                                      call.attributes, call.arguments, environment);
}

// Uses only the stack, since it may run after vfork.
static int start_watched(struct start call, char* const* environment) {
    watch_environment();
    char* const empty[] = {nullptr};
    char* const* given = environment != nullptr ? environment : empty;
    if (!following || *entry_for(given, WATCH_SETTINGS "=") != nullptr)
        return start_with(call, environment);

    if (!call.spawns)
        explain_if_not_preloadable(call.file, call.searches);

    const char* others = *entry_for(given, PRELOAD);
    char
        preload[sizeof PRELOAD + strlen(hidden.library) + (others != nullptr ? strlen(others) : 0)];
    char* end = stpcpy(stpcpy(preload, PRELOAD), hidden.library);
    if (others != nullptr)
        stpcpy(stpcpy(end, ":"), others + strlen(PRELOAD));

    size_t count = 0;
    while (given[count] != nullptr)
        ++count;
    const char* extended[count + 4];
    for (size_t index = 0; index < count; ++index)
        extended[index] = given[index] == others ? preload : given[index];
    if (others == nullptr)
        extended[count++] = preload;
    extended[count++] = hidden.settings;
    extended[count++] = mpi_is_still_expected() ? hidden.first : nullptr;
    extended[count] = nullptr;
    return start_with(call, (char* const*)extended);
}

static int execute(bool searches, const char* file, char* const* arguments,
                   char* const* environment) {
    return start_watched((struct start){.searches = searches, .file = file, .arguments = arguments},
                         environment);
}

static int execute_list(bool searches, bool has_environment, const char* file, const char* first,
                        va_list rest) {
    va_list counted;
    // NOLINTNEXTLINE(clang-analyzer-security.VAList): it does not know C23's va_start.
    va_copy(counted, rest);
    size_t count = 1;
    while (va_arg(counted, const char*) != nullptr)
        ++count;
    va_end(counted);
    const char* arguments[count + 1];
    arguments[0] = first;
    for (size_t index = 1; index <= count; ++index)
        arguments[index] = va_arg(rest, const char*);
    return execute(searches, file, (char* const*)arguments,
                   has_environment ? va_arg(rest, char* const*) : environ);
}

// Each needs a definition, since libc's do not call one another by their public names.

EXPORTED int execve(const char* file, char* const arguments[], char* const environment[]) {
    return execute(false, file, arguments, environment);
}

EXPORTED int execvpe(const char* file, char* const arguments[], char* const environment[]) {
    return execute(true, file, arguments, environment);
}

EXPORTED int execv(const char* file, char* const arguments[]) {
    return execute(false, file, arguments, environ);
}

EXPORTED int execvp(const char* file, char* const arguments[]) {
    return execute(true, file, arguments, environ);
}

#define DEFINE_EXEC_LIST(name, searches, has_environment)                                          \
    EXPORTED int name(const char* file, const char* first, ...) {                                  \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        const int result = execute_list(searches, has_environment, file, first, rest);             \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
DEFINE_EXEC_LIST(execl, false, false)
DEFINE_EXEC_LIST(execle, false, true)
DEFINE_EXEC_LIST(execlp, true, false)

EXPORTED int posix_spawn(pid_t* child, const char* file, const posix_spawn_file_actions_t* actions,
                         const posix_spawnattr_t* attributes, char* const arguments[],
                         char* const environment[]) {
    return start_watched((struct start){false, true, file, arguments, child, actions, attributes},
                         environment);
}

EXPORTED int posix_spawnp(pid_t* child, const char* file, const posix_spawn_file_actions_t* actions,
                          const posix_spawnattr_t* attributes, char* const arguments[],
                          char* const environment[]) {
    return start_watched((struct start){true, true, file, arguments, child, actions, attributes},
                         environment);
}

// AddressSanitizer would stop a program in which another library is loaded before it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,clang-diagnostic-reserved-identifier)
EXPORTED const char* __asan_default_options(void) {
    return "verify_asan_link_order=0";
}
