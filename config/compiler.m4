# HWSPLIT_COMPILER: compilers for C++23 and C23, their warnings, and the instrumented builds.
AC_DEFUN([HWSPLIT_COMPILER], [
AC_ARG_ENABLE([debug],
    [AS_HELP_STRING([--enable-debug], [build without optimisation, with library assertions])])
AC_ARG_ENABLE([coverage], [AS_HELP_STRING([--enable-coverage], [record line coverage])])
AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST (address,undefined)])])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])

AC_REQUIRE([AC_PROG_CC])
AC_REQUIRE([AC_PROG_CXX])
AC_REQUIRE([HWSPLIT_SYSTEM_LIBDIRS])
AS_IF([echo 'constexpr void* none = nullptr;' |
        $CC -std=gnu23 -fsyntax-only -x c - 2>&AS_MESSAGE_LOG_FD], [],
    [HWSPLIT_OLD_COMPILER([$CC])])
AC_LANG_PUSH([C++])
AC_MSG_CHECKING([whether $CXX is new enough])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
    #if defined(__clang__) ? __clang_major__ < 22 : __GNUC__ < 16
    #error
    #endif]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     HWSPLIT_OLD_COMPILER([$CXX])])
# Autoconf 2.71 adds the older standard.
CXX="${CXX% -std=gnu++11} -std=gnu++23"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <version>
    static_assert(__cpp_lib_containers_ranges && __cpp_lib_format && __cpp_lib_ranges_iota);]])], [],
    [AC_MSG_ERROR([$CXX $CXXFLAGS lacks C++23's library.
Remove any older -std from CXXFLAGS; with clang, install the libstdc++ of gcc 16 or later.])])

# A compiler beside the system's has newer run-time libraries. The loader needs their directory, and
# so does an older compiler that links a program, such as nvcc's or the MPI's Fortran compiler.
RUNTIME_DIR=$(dirname "$(readlink -f "$($CXX -print-file-name=libstdc++.so)")")
AS_IF([! test -f "$RUNTIME_DIR/libstdc++.so.6" || echo "$RUNTIME_DIR" | grep -qE "$SYSTEM_LIBDIRS\$"],
    [RUNTIME_DIR=])
AC_SUBST([RUNTIME_DIR])
AC_SUBST([RUNTIME_LIBS], ["${RUNTIME_DIR:+-L$RUNTIME_DIR -Wl,-rpath,$RUNTIME_DIR}"])
LDFLAGS="$LDFLAGS${RUNTIME_DIR:+ -Wl,-rpath,$RUNTIME_DIR}"

WARNING_FLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

AC_SUBST([INSTRUMENT_FLAGS], [])
AS_IF([test "$enable_debug" = yes],
    [HWSPLIT_INSTRUMENT([--enable-debug], [-O0 -g -D_GLIBCXX_ASSERTIONS])])
AS_IF([test "$enable_coverage" = yes],
    [HWSPLIT_INSTRUMENT([--enable-coverage], [-O0 --coverage -fprofile-update=atomic])])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "${enable_sanitizers:-no}" != no],
    [HWSPLIT_INSTRUMENT([--enable-sanitizers],
        [-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer])])
AC_LANG_POP([C++])
])

# HWSPLIT_OLD_COMPILER(COMMAND)
AC_DEFUN([HWSPLIT_OLD_COMPILER],
    [AC_MSG_ERROR([found `$1 --version | sed 1q`, but hwsplit needs gcc 16 or clang 22, or later.
Install one or load its module, and pass CC and CXX with its names.])])

# HWSPLIT_INSTRUMENT(OPTION, FLAGS)
# The flags join CXXFLAGS, from which Libtool learns the run-time libraries to link.
AC_DEFUN([HWSPLIT_INSTRUMENT], [
AC_MSG_CHECKING([whether $CXX links with $2])
CXXFLAGS="$CXXFLAGS $2"
INSTRUMENT_FLAGS="$INSTRUMENT_FLAGS $2"
AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$1 needs $2, with which $CXX cannot link.
Check the names, and install the compiler's run-time libraries (Debian: libgcc-N-dev or
libclang-rt-N-dev). config.log has the linker's message.])])
])
