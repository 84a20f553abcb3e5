#!/usr/bin/env bash
# The part "cart" of make bench. The arguments choose among: mapping hosts simulated.
# shellcheck source=test/installed/common.sh
. "${0%/*}/../installed/common.sh"
export HWSPLIT_TEST_SECONDS=600

mapping() {
    echo "Mapping a periodic grid, with switches and packages"
    "$build_dir/test/bench/cart_bench"
}

# The hosts are namespaces of one machine, joined by TCP, with shared memory inside each. They show
# the bytes that leave a node and what those cost the CPUs, but have no wires or switches to share.
hosts() {
    if [[ $launcher_kind != openmpi ]]; then
        echo "No halo exchange with more ranks than cores: $base_name spins while it waits"
        return
    fi
    echo "Halo exchange in 3-D, on 8 hosts of 12 ranks"
    launch --hosts 8 12 "$build_dir/test/bench/cart_bench" 21 || (($? == 77))
}

# simulate DIMS MESH HOSTFILE
simulate() {
    timeout 600 smpirun -platform cluster.xml -hostfile "$3" -np 1536 --log=root.thres:error \
        --cfg=smpi/simulate-computation:no --cfg=smpi/privatization:no --cfg=network/model:CM02 \
        --cfg=network/crosstraffic:no --cfg=contexts/stack-size:256 ./halo "$1" "$2"
}

# Messages share the bandwidth of links, but cost no CPU time. The order is that of hwsplit grid,
# which knows no switches.
simulated() {
    if [[ $have_tool == no ]] || ! command -v smpicc >/dev/null; then
        echo "No simulated cluster: it needs the command, and SimGrid (Debian: libsimgrid-dev)"
        return
    fi
    echo "Halo exchange in 3-D, simulated on 32 nodes of 48 ranks: 100 Gb/s, fat tree tapered 2:1"
    smpicc -O2 -o halo "$source_dir/test/bench/simulated_halo.c"
    cat >cluster.xml <<'PLATFORM'
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="n" suffix="" radical="1-32" speed="1Gf" core="48"
           bw="12.5GBps" lat="500ns" loopback_bw="100GBps" loopback_lat="100ns"
           topology="FAT_TREE" topo_parameters="2;8,4;1,4;1,1"/>
</platform>
PLATFORM
    seq -f n%g 32 | awk '{ for (rank = 0; rank < 48; ++rank) print }' >by-node
    local mesh dims theirs ours
    for mesh in 1024x1024x1024 512x1024x2048; do
        theirs=$(simulate 16x12x8 $mesh by-node)
        for dims in 16x12x8 0x0x0; do
            dims=$(hwsplit grid --dims $dims --periodic --mesh $mesh --tasks-per-node '48(x32)' \
                --hosts 'n[1-32]' --hostfile ours | sed -n 's/^Grid \([0-9x]*\),.*/\1/p')
            ours=$(simulate "$dims" $mesh ours)
            awk -v mesh=$mesh -v dims="$dims" -v theirs="$theirs" -v ours="$ours" 'BEGIN {
                printf "  %-15s ours, %-8s %6d us   MPI, 16x12x8 %6d us   ratio %5.2f\n",
                       mesh, dims, ours, theirs, theirs / ours }'
        done
    done
}

(($#)) || set -- mapping hosts simulated
for part; do
    "$part"
done
