# HWSPLIT_TOOL: the hwsplit command and hwsplit_report, which need two header-only libraries.
AC_DEFUN([HWSPLIT_TOOL], [
AC_ARG_ENABLE([tool],
    [AS_HELP_STRING([--enable-tool], [build the hwsplit command and hwsplit_report (auto)])],
    [], [enable_tool=auto])
HWSPLIT_OPTIONAL([tool], [WITH_TOOL], [$enable_tool], [
    tool_flags=
    for module in CLI11 nlohmann_json; do
        tool_flags="$tool_flags `$PKG_CONFIG --cflags-only-I $module 2>&AS_MESSAGE_LOG_FD`"
    done
    HWSPLIT_SORT_FLAGS([TOOL], [$tool_flags])
    HWSPLIT_SAVE_FLAGS
    CPPFLAGS="$CPPFLAGS $TOOL_CPPFLAGS"
    HWSPLIT_TOOL_NEEDS([nlohmann-json 3.9], [nlohmann-json3-dev], [nlohmann/json.hpp],
        [NLOHMANN_JSON_VERSION_MAJOR == 3 && NLOHMANN_JSON_VERSION_MINOR >= 9])
    HWSPLIT_TOOL_NEEDS([CLI11 2], [libcli11-dev], [CLI/CLI.hpp], [CLI11_VERSION_MAJOR >= 2])
    HWSPLIT_RESTORE_FLAGS])
])

# HWSPLIT_TOOL_NEEDS(LIBRARY, PACKAGE, HEADER, CONDITION)
AC_DEFUN([HWSPLIT_TOOL_NEEDS], [
AC_MSG_CHECKING([for $1 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <$3>
    static_assert($4);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     problem="${problem:+$problem, and }there is no usable $1 or later (Debian: $2)"])
])
