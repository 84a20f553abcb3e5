# HWSPLIT_PYTHON: a Python with mpi4py, for which to install the module.
AC_DEFUN([HWSPLIT_PYTHON], [
AC_ARG_ENABLE([python], [AS_HELP_STRING([--enable-python], [install the Python module (auto)])],
    [], [enable_python=auto])
AC_ARG_VAR([PYTHON], [the Python that has mpi4py])
python_mpi=
HWSPLIT_OPTIONAL([python], [WITH_PYTHON], [$enable_python], [
    AC_MSG_CHECKING([for Python 3.8 or later with mpi4py])
    python_candidates=${PYTHON:-python3 /usr/bin/python3}
    for PYTHON in $python_candidates ''; do
        test -n "$PYTHON" && python_mpi=`$PYTHON -c '
import inspect, sys, mpi4py
assert sys.version_info >= (3, 8)
mpi4py.rc.initialize = False
from mpi4py import MPI
print(inspect.getfile(MPI))' 2>&AS_MESSAGE_LOG_FD` && test -f "$python_mpi" && break
    done
    # A launcher may put another Python first in its ranks' PATH.
    test -z "$PYTHON" || PYTHON=`$PYTHON -c 'import sys; print(sys.executable)'`
    AC_MSG_RESULT([${PYTHON:-no}])
    AS_IF([test -z "$PYTHON"],
        [problem="no Python 3.8 or later among $python_candidates imports mpi4py (Debian: python3-mpi4py)"],
        [test "$enable_shared" != yes], [problem="it needs the shared library"])])

python_matches=no
AS_IF([test $have_python = yes], [
    python_version=`$PYTHON -c 'import sys; print("%d.%d" % sys.version_info[[:2]])'`
    # The directory below the prefix that this Python searches, if there is one.
    python_site=`$PYTHON -c '
import os, site, sys
below = list(os.path.relpath(path, sys.argv[[1]]) for path in site.getsitepackages())
print(next((path for path in below if path.startswith("lib")), ""))' \
        "$(test "$prefix" = NONE && echo "$ac_default_prefix" || echo "$prefix")"`
    pythondir='${prefix}'/${python_site:-lib/python$python_version/site-packages}
    python_summary="yes, for $PYTHON"
    AS_IF([test "`HWSPLIT_LOADED([libmpi], ["$python_mpi"])`" = "$MPI_LIBRARY"], [python_matches=yes],
        [python_summary="$python_summary, whose mpi4py uses another MPI and must be rebuilt"])])
AC_SUBST([pythondir])
AC_SUBST([python_matches])
])
