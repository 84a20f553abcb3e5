// The plain Fortran names that libhwsplit.so.0 had in release 0.1. As versions that are not the
// default, they serve the binaries of that time, and no new program can link with them.
#include <cstddef>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses.
// With link-time optimisation, gcc needs its attribute. clang has none.
#if __has_attribute(symver)
#define OLD_NAME(name) __attribute__((symver(#name "_@HWSPLIT_0.1")))
#define OLD_NAME_DIRECTIVE(name)
#else
#define OLD_NAME(name)
#define OLD_NAME_DIRECTIVE(name) asm(".symver kept_" #name ", " #name "_@HWSPLIT_0.1");
#endif

#define KEEP(name, parameters, arguments)                                                          \
    extern "C" void name##_f90_ parameters;                                                        \
    extern "C" [[gnu::visibility("default")]] OLD_NAME(name) void kept_##name parameters {         \
        name##_f90_ arguments;                                                                     \
    }                                                                                              \
    OLD_NAME_DIRECTIVE(name)
// NOLINTEND(bugprone-macro-parentheses)

KEEP(hwsplit_get_hw_resource_info, (void* a, void* b), (a, b))
KEEP(hwsplit_comm_split_type, (void* a, void* b, void* c, void* d, void* e, void* f),
     (a, b, c, d, e, f))
KEEP(hwsplit_comm_split, (void* a, void* b, void* c, void* d, void* e, std::size_t length),
     (a, b, c, d, e, length))
KEEP(hwsplit_comm_leaders, (void* a, void* b, void* c, void* d), (a, b, c, d))
KEEP(hwsplit_comm_peers, (void* a, void* b, void* c, void* d), (a, b, c, d))
KEEP(hwsplit_comm_index, (void* a, void* b, void* c, void* d, void* e), (a, b, c, d, e))
KEEP(hwsplit_locate, (void* a, void* b, void* c, void* d, std::size_t length), (a, b, c, d, length))
KEEP(hwsplit_device_assign,
     (void* a, void* b, void* c, void* d, void* e, void* f, std::size_t length),
     (a, b, c, d, e, f, length))
KEEP(hwsplit_report, (void* a, void* b), (a, b))
KEEP(hwsplit_last_error, (void* a, void* b, void* c, std::size_t length), (a, b, c, length))
