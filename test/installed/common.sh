# shellcheck shell=bash
# For tests of the installed tree, which make check stages. They run in a scratch directory.
# shellcheck source=test/common.sh
. "${BASH_SOURCE[0]%/*}/../common.sh"

stage=$build_dir/test/stage
export examples=$source_dir/examples
users_library_path=${LD_LIBRARY_PATH-}
# For the run paths of the staged command and libraries, which name the real prefix. What a test
# builds must do without: see finds_its_libraries.
export LD_LIBRARY_PATH=$stage$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export PYTHONPATH=$stage$pythondir PYTHONDONTWRITEBYTECODE=1 PATH=$stage$bindir:$PATH
cd "$scratch" || exit

staged_pkg_config() {
    PKG_CONFIG_PATH=$stage$libdir/pkgconfig command pkg-config --define-variable=libdir="$stage$libdir" \
        --define-variable=includedir="$stage$includedir" "$@"
}

# finds_its_libraries FILE: it would load with no LD_LIBRARY_PATH but the one that the user had.
finds_its_libraries() {
    local missing
    missing=$(LD_LIBRARY_PATH=$users_library_path ldd "$1" | grep -E 'not found|libhwsplit' | grep -vF "=> $stage/") ||
        return 0
    die "$1 would not start from the staged tree: $missing"
}

# build WRAPPER MODULE PROGRAM SOURCE [FLAG...], as the manual tells users to.
build() {
    # shellcheck disable=SC2046,SC2086
    $1 $instrument_flags -o "$3" "${@:4}" $(staged_pkg_config --cflags --libs "$2") || return
    [[ " ${*:4} " == *" -c "* ]] || finds_its_libraries "$3"
}

# nvcc_setting NAME: nvcc may be a wrapper script, so its own path does not lead to the toolkit.
nvcc_setting() {
    nvcc --dryrun -c -x cu /dev/null 2>&1 | sed -n "s/^#[$] $1=//p" | xargs
}
