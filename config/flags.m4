# HWSPLIT_SAVE_FLAGS and HWSPLIT_RESTORE_FLAGS: around tests that use a dependency's flags.
AC_DEFUN([HWSPLIT_SAVE_FLAGS], [saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS])
AC_DEFUN([HWSPLIT_RESTORE_FLAGS], [CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS])

# HWSPLIT_SYSTEM_LIBDIRS: a pattern for the directories that the loader searches without a run path.
AC_DEFUN([HWSPLIT_SYSTEM_LIBDIRS], [AC_SUBST([SYSTEM_LIBDIRS], ['^(/usr)?/lib(64|/[[^/]]*-linux-[[^/]]*)?'])])

# HWSPLIT_SORT_FLAGS(NAME, FLAGS)
# Divides a dependency's flags into NAME_CPPFLAGS, NAME_LIBS and NAME_RPATH. Its headers count as
# the system's, whose warnings are not ours; its directories are searched at run time too.
AC_DEFUN([HWSPLIT_SORT_FLAGS], [
AC_REQUIRE([HWSPLIT_SYSTEM_LIBDIRS])
$1_CPPFLAGS= $1_LIBS= $1_RPATH= option=
# xargs removes the quotes that Intel's wrappers print around paths.
for flag in `printf '%s\n' "$2" | xargs printf '%s\n'`; do
    flag=$option$flag option=
    value=`echo "x$flag" | cut -c4-`
    case $flag in
    -I | -D | -L | -l) option=$flag ;;
    -isystem) option=-I ;;
    -Xlinker) option=-Wl, ;;
    -I/usr/include | -I/usr/include/) ;;
    -I*) $1_CPPFLAGS="[$]$1_CPPFLAGS -isystem $value" ;;
    -D*) $1_CPPFLAGS="[$]$1_CPPFLAGS $flag" ;;
    -L*)
        $1_LIBS="[$]$1_LIBS $flag"
        echo "$value" | grep -qE "$SYSTEM_LIBDIRS/*\$" || $1_RPATH="[$]$1_RPATH -Wl,-rpath,$value" ;;
    -l* | -Wl,* | -pthread | *.so) $1_LIBS="[$]$1_LIBS $flag" ;;
    esac
done
$1_LIBS="[$]$1_LIBS [$]$1_RPATH"
AC_SUBST([$1_CPPFLAGS])
AC_SUBST([$1_LIBS])
AC_SUBST([$1_RPATH])
])

# HWSPLIT_LOADED(NAME, PROGRAM): prints the real path of the library NAME that PROGRAM would load.
# An MPI's libraries for other languages have names that begin like its own, and are passed over.
AC_DEFUN([HWSPLIT_LOADED],
    [ldd $2 2>/dev/null | grep -vE 'libmpi[[a-z_]]*(fort|cxx|mpifh|usempi)' |
        sed -n 's|.*$1.* => \(/.*\) (0x.*|\1|p' | sed 1q | xargs -r readlink -f])

# HWSPLIT_OPTIONAL(name, CONDITIONAL, CHOICE, TESTS)
# An optional part. CHOICE is yes, no or auto. TESTS set `problem` if the part cannot be built.
AC_DEFUN([HWSPLIT_OPTIONAL], [
problem= $1_summary=yes have_$1=yes
AS_IF([test "$3" = no], [$1_summary=no have_$1=no], [
    $4
    AS_IF([test -n "$problem"], [
        AS_IF([test "$3" != auto], [AC_MSG_ERROR([$1 was asked for, but $problem])])
        AC_MSG_NOTICE([leaving out $1: $problem])
        $1_summary="no: $problem" have_$1=no])])
AM_CONDITIONAL([$2], [test $have_$1 = yes])
AC_SUBST([have_$1])
])
