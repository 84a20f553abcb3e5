# shellcheck shell=bash
# Sourced by each test script, which runs in the build directory.
set -euo pipefail
# shellcheck source=test/environment.sh.in
. test/environment.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Where Check keeps its files.
export TEMP=$scratch

# HWSPLIT_TEST_VM is a command that runs its argument, as root, on a disposable machine with this
# one's files: 2 packages of 2 NUMA nodes, each with 2 cores of 2 CPUs, and cgroup v2.
in_vm() {
    "$HWSPLIT_TEST_VM" "cd $(printf %q "$build_dir") && HWSPLIT_IN_VM=1 $(printf '%q ' "$@")"
}

# Continues the calling script there.
move_to_vm() {
    [[ -z ${HWSPLIT_IN_VM-} ]] || return 0
    [[ -n ${HWSPLIT_TEST_VM-} ]] || skip "HWSPLIT_TEST_VM names no machine with several NUMA nodes"
    in_vm "$@"
    exit
}

# sample QUICK ALL: the second list in the long runs, else the first.
sample() {
    if [[ -n ${HWSPLIT_TEST_ALL-} ]]; then echo "$2"; else echo "$1"; fi
}

launch() {
    "$source_dir/test/launch" "$@"
}

# skip_part PART REASON: counts a part of the script as skipped, and goes on.
skip_part() {
    echo "skipped $1: ${*:2}"
}

# skip REASON: counts the rest of the script as skipped, and ends it.
skip() {
    echo "skipped: $*"
    exit 77
}

die() {
    echo "failed: $*" >&2
    exit 1
}

# says PATTERN COMMAND...: the command succeeds, and prints a match.
says() {
    "${@:2}" >"$scratch/said" 2>&1 || die "status $? from ${*:2}: $(<"$scratch/said")"
    grep -qE -- "$1" "$scratch/said" || die "no '$1' from ${*:2}: $(<"$scratch/said")"
    grep -a '^skipped[ :]' "$scratch/said" >&2 || true
}

# refuses PATTERN COMMAND...: the command fails, without a timeout, and prints a match.
refuses() {
    status=0
    "${@:2}" >"$scratch/said" 2>&1 || status=$?
    ((status != 0 && status != 124)) || die "status $status from ${*:2}: $(<"$scratch/said")"
    grep -qE -- "$1" "$scratch/said" || die "no '$1' from ${*:2}: $(<"$scratch/said")"
}

# blocks TAG FILE...: the lines of the manual's code blocks that open with that tag.
blocks() {
    awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' "${@:2}"
}
