# shellcheck shell=bash disable=SC2154
# Launches wrongly, applies the printed remedy, and compares the bindings with the plan. The caller
# defines `start RANKS ARGUMENT...`, which starts RANKS ranks on each of $nodes nodes, and sets
# $unbound to the options that spread them evenly and bind nothing; R in it stands for RANKS.

[[ $have_tool == yes ]] || skip "the build has no tool"
for program in jq lstopo-no-graphics taskset; do
    command -v $program >/dev/null || skip "there is no $program"
done
export HWSPLIT_TEST_CROWDED=1 LD_LIBRARY_PATH=$build_dir/test/stage$libdir
export PATH=$build_dir/test/stage$bindir:$PATH
unset "${!OMP_@}" "${!CUDA_@}"

# pretend_topology XML: launchers and ranks now see that machine, and bind to its CPUs.
pretend_topology() {
    [[ -z $instrument_flags ]] || skip "the build is instrumented, and allows no other preload"
    unset HWLOC_XMLFILE HWLOC_THISSYSTEM LD_PRELOAD
    HWSPLIT_TEST_BINDINGS=$(mktemp -d -p "$scratch")
    hwloc-calc --input "$1" --physical-output --intersect pu all | tr , '\n' >"$HWSPLIT_TEST_BINDINGS/0"
    export HWSPLIT_TEST_BINDINGS HWLOC_XMLFILE=$1 HWLOC_THISSYSTEM=1
    export LD_PRELOAD=$build_dir/test/.libs/pretend_affinity.so
    echo "machine: ${1##*/}"
}

# pretend_machine NAME: with 2 packages of 2 NUMA nodes, each with 2 cores of 2 CPUs, as in the VM.
# NUMA node n has CPUs 4n to 4n+3, unless they are interleaved.
pretend_machine() {
    local shape='pack:2 l3:2 [numa] core:2 pu:2' options=() xml=$scratch/$1.xml
    case $1 in
    no-l3) shape='pack:2 numa:2 core:2 pu:2' ;;
    interleaved) shape+='(indexes=core:pack)' ;;
    hbm) shape='pack:2 group:2 [numa] [numa] core:2 pu:2' ;;
    cxl) shape='pack:2 [numa] group:2 [numa] core:2 pu:2' ;;
    no-memory) shape='pack:2 numa:2 core:2 pu:2' options=(--disallowed --allow nodeset=0x6) ;;
    reserved) options=(--disallowed --allow 0xfffc) ;;
    esac
    env -u HWLOC_XMLFILE -u HWLOC_THISSYSTEM lstopo-no-graphics --force "${options[@]}" \
        --input "${shape//\[numa\]/[numa(memory=1GB)]}" "$xml"
    # As the kernel shows them: no cgroup allows a NUMA node without memory.
    [[ $1 != no-memory ]] || sed -i -E '/"NUMANode" os_index="[03]"/s/local_memory="[0-9]+"//' "$xml"
    # NUMA node n has the GPU with the number 3 - n.
    if [[ $1 == gpus ]]; then
        awk '{ print } /type="NUMANode"/ { pending = 1 } pending && /<\/object>/ {
            printf "<object type=\"PCIDev\" pci_busid=\"0000:%d1:00.0\" pci_link_speed=\"0.0\"", 4 - n++
            print " pci_type=\"0302 [10de:20b0] [0000:0000] 00\"/>"; pending = 0 }' "$xml" >"$xml.new"
        mv "$xml.new" "$xml"
    fi
    pretend_topology "$xml"
}

# misplace LISTS PROGRAM...: the nth rank of a node runs on the nth list of CPUs, with GPU n if
# HWSPLIT_TEST_GPU_BY_RANK is set.
cat >"$scratch/misplace" <<'SCRIPT'
#!/usr/bin/env bash
read -r -a lists <<<"$1"
index=${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-$SLURM_LOCALID}}
[[ -z $HWSPLIT_TEST_GPU_BY_RANK ]] || export CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=$index
[[ $1 == as-is ]] || set -- "$1" taskset -c "${lists[index % ${#lists[@]}]}" "${@:2}"
exec "${@:2}"
SCRIPT
# record FILE PROGRAM...: adds a line of the node, the local rank, the CPUs and the GPUs.
cat >"$scratch/record" <<'SCRIPT'
#!/usr/bin/env bash
# taskset cannot show more CPUs than this kernel could have.
if [[ -f $HWSPLIT_TEST_BINDINGS/$$ ]]; then
    cpus=$(paste -sd, "$HWSPLIT_TEST_BINDINGS/$$")
else
    cpus=$(taskset -pc $$)
fi
echo "$HOSTNAME ${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-$SLURM_LOCALID}}" \
    "${cpus##* } $CUDA_VISIBLE_DEVICES" >>"$1"
exec "${@:2}"
SCRIPT
chmod +x "$scratch"/{misplace,record}

# Writes out the ranges in the third column.
without_ranges() {
    awk '{ count = split($3, items, ","); $3 = ""
           for (item = 1; item <= count; ++item) { last = split(items[item], ends, "-")
               for (cpu = ends[1] + 0; cpu <= ends[last] + 0; ++cpu) $3 = $3 "," cpu } print }'
}

# gives_plan RANKS THREADS GPUS OPTIONS PROGRAM...: each node has its ranks, placed as planned.
gives_plan() {
    local node
    : >"$scratch/ranks"
    # shellcheck disable=SC2086
    start "$1" $4 "$scratch/record" "$scratch/ranks" "${@:5}" >"$scratch/said" 2>&1 ||
        die "status $? with $4: $(<"$scratch/said")"
    hwsplit plan --per-node "$1" --threads "$2" --gpus "$3" --json | jq -r '.ranks | to_entries[] |
        "\(.key) \(.value.cpus) \(.value.gpus | map(.[5:6] | tonumber - 1) | join(","))"' \
        >"$scratch/plan"
    cut -d' ' -f1 "$scratch/ranks" | sort -u | while read -r node; do
        sed "s/^/$node /" "$scratch/plan"
    done | without_ranges | sort >"$scratch/planned"
    without_ranges <"$scratch/ranks" | sort | diff "$scratch/planned" - || die "$4 is not the plan"
    (($(wc -l <"$scratch/ranks") == $1 * nodes)) || die "$4 loses ranks"
}

# cure CODE RANKS THREADS CPUS...: the remedy for that finding gives the plan, and no warning. With
# $wrongly set, those options take the place of $unbound.
cure() {
    local ranks=$2 threads=$3 remedy gpus=0
    echo "$*"
    # shellcheck disable=SC2086
    start "$ranks" ${wrongly:-${unbound//R/$ranks}} env "HWSPLIT_TEST_GPU_BY_RANK=${gpu_by_rank-}" \
        "$scratch/misplace" "${*:4}" hwsplit --json --threads "$threads" >"$scratch/report" ||
        die "the wrong launch failed: $(<"$scratch/report")"
    remedy=$(grep '^{' "$scratch/report" | jq -r --arg code "$1" \
        'first(.findings[] | select(.code == $code and .level == "warning")).remedy')
    echo "  $remedy"
    [[ $remedy == *"Launch with "* ]] || die "no remedy for $1: $(<"$scratch/report")"
    if [[ $remedy =~ so\ use\ ([0-9]+)\ ranks?\ of\ ([0-9]+) ]]; then
        ((ranks * threads > 16)) || die "the remedy asks for fewer, though the node holds them"
        ranks=${BASH_REMATCH[1]} threads=${BASH_REMATCH[2]}
    fi
    [[ -z ${gpu_by_rank-} ]] || gpus=1
    gives_plan "$ranks" "$threads" $gpus "${remedy##*Launch with }" hwsplit --check --threads "$threads"
}

# A mistake for each finding that binding cures, and plans of each form.
cure_every_finding() {
    cure unbound 4 2 0-15
    cure unbound 5 1 0-15
    cure oversubscribed 3 2 4 6 8
    cure oversubscribed 4 4 4-7
    cure oversubscribed 5 4 0-15
    cure shared-core 2 2 4-5 8-9
    cure straddles-numa 3 2 2-5 6-9 10-13
    cure unbalanced 4 1 8-9 10-11 12-13 14-15
}

# follow_plans LAUNCHER GPUS RANKS:THREADS...: `hwsplit plan --launcher` gives the plan, if it fits.
follow_plans() {
    local counts options
    for counts in "${@:3}"; do
        options=$(hwsplit plan --per-node "${counts%:*}" --threads "${counts#*:}" --gpus "$2" \
            --launcher "$1") || { (($? == 1)) && continue; }
        echo "$counts: $options"
        gives_plan "${counts%:*}" "${counts#*:}" "$2" "$options" true
    done
}

# follow_manual LAUNCHER: the manual's lines are the plans that it says they are.
follow_manual() {
    local counts=(8:1 4:2 2:4 3:1) line=0 options
    while read -r _ options; do
        gives_plan "${counts[line]%:*}" "${counts[line]#*:}" 0 "${options% ./app}" true </dev/null
        ((++line))
    done < <(blocks "sh $1" "$source_dir/docs/launchers.md")
    ((line == 4)) || die "the manual has $line lines for $1"
}
