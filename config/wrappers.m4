# HWSPLIT_MPI_WRAPPERS: finds the MPI's commands. Those not given have MPICC's directory, family and
# suffix, so that MPICC=mpicc.mpich never meets Open MPI's mpicxx.
AC_DEFUN([HWSPLIT_MPI_WRAPPERS], [
AC_ARG_VAR([MPICC], [the MPI's C compiler wrapper, which selects the MPI])
AC_ARG_VAR([MPICXX], [its C++ wrapper])
AC_ARG_VAR([MPIFC], [its Fortran wrapper])
AC_ARG_VAR([MPIEXEC], [its launcher, for the tests])

# name_wrappers PATH: sets its_cc, its_cxx, its_fc and its_mpiexec from a C or C++ wrapper.
name_wrappers() {
    name=${1##*/} directory=${1%"${1##*/}"}
    # Such as ".mpich", "-openmpi-mp" or "_abi".
    suffix=${name#"${name%%[[._-]]*}"}
    case ${name%"$suffix"} in
    mpiicx | mpiicpx) set mpiicx mpiicpx mpiifx ;;
    mpiicc | mpiicpc) set mpiicc mpiicpc mpiifort ;;
    mpigcc | mpigxx) set mpigcc mpigxx mpif90 ;;
    mpifcc | mpiFCC) set mpifcc mpiFCC mpifrt ;;
    mpixlc | mpixlC) set mpixlc mpixlC mpixlf ;;
    cc | CC) set cc CC ftn ;;
    mpicc*) suffix=${name#mpicc}; set mpicc mpicxx mpifort ;;
    *) set mpicc mpicxx mpifort ;;
    esac
    its_cc=$directory[$]1$suffix its_cxx=$directory[$]2$suffix its_fc=$directory[$]3$suffix
    # Intel MPI has only the older name.
    test -x "$its_fc" || test ! -x "${directory}mpif90$suffix" || its_fc=${directory}mpif90$suffix
    its_mpiexec=${directory}mpiexec${suffix%_abi}
    test -x "$its_mpiexec" || its_mpiexec=${directory}mpiexec
    test -x "$its_mpiexec" || its_mpiexec=mpiexec
}
AS_IF([test -z "$MPICC"], [name_wrappers "${MPICXX:-mpicxx}"; MPICC=$its_cc])
mpicc_path=`command -v "$MPICC"` || AC_MSG_ERROR([found no $MPICC, but hwsplit needs an MPI 3.1 or later.
Install one (Debian: libopenmpi-dev or libmpich-dev) or load its module, or pass MPICC=PATH.])
AS_CASE([$mpicc_path], [/*], [MPICC=$mpicc_path], [MPICC=`pwd`/$mpicc_path])
name_wrappers "$MPICC"
: ${MPICXX:=$its_cxx} ${MPIFC:=$its_fc} ${MPIEXEC:=$its_mpiexec}

# The standard ABI's mpi.h does not say whose it is, so the tests ask the launcher.
AS_IF([$MPIEXEC --version </dev/null 2>&1 | grep -qE 'Open ?(MPI|RTE)'],
    [launcher_kind=openmpi], [launcher_kind=hydra])
AC_SUBST([launcher_kind])

# The libraries are built by the compiler behind the wrapper, with the C wrapper's flags: the C++
# wrapper would add the MPI's C++ bindings to them. A wrapper that shows no flags is used whole.
AS_IF([mpi_command=`$MPICC -show 2>&AS_MESSAGE_LOG_FD`],
    [wrapped_cxx=`$MPICXX -show 2>&AS_MESSAGE_LOG_FD | sed 's/ -.*//;q' | xargs`],
    [mpi_command= wrapped_cxx=$MPICXX])
AS_IF([test -z "$CXX" && command -v "${wrapped_cxx%% *}" >/dev/null 2>&1], [CXX=$wrapped_cxx])
])
