# shellcheck shell=bash
# Sourced by each test script, which runs in the build directory.
set -euo pipefail
# shellcheck source=test/environment.sh.in
. test/environment.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

launch() {
    "$source_dir/test/launch" "$@"
}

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
}

# refuses PATTERN COMMAND...: the command fails, without a timeout, and prints a match.
refuses() {
    status=0
    "${@:2}" >"$scratch/said" 2>&1 || status=$?
    ((status != 0 && status != 124)) || die "status $status from ${*:2}: $(<"$scratch/said")"
    grep -qE -- "$1" "$scratch/said" || die "no '$1' from ${*:2}: $(<"$scratch/said")"
}
