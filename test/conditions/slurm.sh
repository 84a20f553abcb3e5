# shellcheck shell=bash
# A Slurm of the test's own. Its daemons end with the VM or the PID namespace: asked to stop, slurmd
# can wait for ever to report its last job.

# Outside the VM, runs the calling script again, with these arguments, in namespaces of its own.
isolate_for_slurm() {
    for program in munged slurmctld slurmd srun; do
        command -v $program >/dev/null || skip "there is no $program (Debian: slurm-wlm)"
    done
    ((EUID == 0)) || skip "slurmd must run as root"
    if [[ -z ${HWSPLIT_IN_VM-}${HWSPLIT_TEST_ISOLATED-} ]]; then
        local isolate=(unshare --net --uts --pid --kill-child --mount-proc)
        "${isolate[@]}" true || skip "the kernel allows no network, PID or mount namespace"
        rm -r "${scratch:?}"
        # Every new Slurm numbers its jobs alike, and MPICH 5 then gives their shared memory one name.
        # shellcheck disable=SC2016
        HWSPLIT_TEST_ISOLATED=1 exec "${isolate[@]}" \
            sh -c 'mount -t tmpfs none /dev/shm && TMPDIR=/dev/shm exec "$@"' - "$0" "$@"
    fi
    # The scratch directory goes the same way, and is in use until then.
    trap - EXIT
    ip link set lo up
    # Slurm resolves no name while 127.0.0.1 is the only address.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    chmod 755 "$scratch"
}

# start_slurm COUNT [SETTING...]: with the nodes n1 to nCOUNT, each a slurmd under its own host name.
start_slurm() {
    local count=$1 node
    export SLURM_CONF=$scratch/slurm.conf
    cat - <(printf '%s\n' "${@:2}") >"$SLURM_CONF" <<CONFIGURATION
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$scratch/munge.socket
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/%n/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/%n/slurmd.pid
TmpFS=$scratch/%n
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=sched_min_interval=0,batch_sched_delay=0
MessageTimeout=60
PartitionName=all Nodes=ALL Default=YES
CONFIGURATION
    if [[ $* == *task/cgroup* ]]; then
        printf '%s\n' CgroupPlugin=cgroup/v2 IgnoreSystemd=yes ConstrainCores=yes
        mkdir -p /sys/fs/cgroup/system.slice
        echo +cpuset +cpu +memory |
            tee /sys/fs/cgroup/{,system.slice/}cgroup.subtree_control >/dev/null
        echo ProctrackType=proctrack/cgroup >>"$SLURM_CONF"
    else
        # No cgroups are used, but the plugin for version 2 would ask systemd for one.
        echo CgroupPlugin=cgroup/v1
        printf '%s\n' ProctrackType=proctrack/linuxproc TaskPlugin=task/affinity >>"$SLURM_CONF"
    fi >"$scratch/cgroup.conf"
    for node in $(seq "$count"); do
        mkdir -p "$scratch/n$node/spool"
        echo "NodeName=n$node NodeAddr=127.0.0.1 Port=$((7000 + node))" \
            "$(slurmd -C | sed 's/^[^ ]* //; s/ RealMemory.*//; q')" >>"$SLURM_CONF"
    done

    echo 127.0.0.1 localhost "$(seq -s ' ' -f n%g "$count")" >"$scratch/hosts"
    mount --bind "$scratch/hosts" /etc/hosts
    mkdir "$scratch/state"
    mungekey --create --keyfile "$scratch/munge.key"
    munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
        --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" 2>"$scratch/munged.log" &
    timeout 30 sh -c "until [ -S '$scratch/munge.socket' ]; do sleep 0.1; done"
    slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
    for node in $(seq "$count"); do
        unshare --uts sh -c "hostname n$node && exec slurmd -D -N n$node" >"$scratch/n$node.log" 2>&1 &
    done
    timeout 60 sh -c "until sinfo -h -o %D,%t 2>/dev/null | grep -qx $count,idle; do sleep 0.3; done" ||
        die "Slurm did not start: $(cat "$scratch"/*.log)"
}

# Runs an MPI program's ranks, with a timeout.
run_with_srun() {
    local interface=pmi2
    [[ ${launcher_kind:?} != openmpi ]] || interface=pmix
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo \
        OMPI_MCA_mpi_yield_when_idle=1 UCX_TLS=self,sm,tcp UCX_NET_DEVICES=lo \
        MPIR_CVAR_CH4_NETMOD=ucx LD_PRELOAD="${LD_PRELOAD-} ${build_dir:?}/test/.libs/yield.so" \
        timeout --kill-after=10 180 srun --mpi=$interface "$@" </dev/null
}

# Some builds of an MPI speak neither interface, and make each rank a job of its own.
require_mpi_under_srun() {
    printf '%s\n' '#include <mpi.h>' 'int main(void) {' \
        'int n; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, &n); MPI_Finalize(); return n != 2; }' \
        >"$scratch/plain.c"
    # shellcheck disable=SC2086
    $MPICC -o "$scratch/plain" "$scratch/plain.c" ${mpi_rpath?}
    run_with_srun -N 1 -n 2 --overcommit "$scratch/plain" || skip "${base_name:?} does not start under srun"
}
