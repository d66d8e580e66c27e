#!/usr/bin/env bash
# Run a command beside a real one-node Slurm that lives in a network namespace of its own, on loopback.
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
if [ -z "${INSIDE_NAMESPACE:-}" ]; then
    for program in slurmctld slurmd sbatch munged ip; do
        command -v $program > /dev/null ||
            { echo "No $program. Run: apt-get install slurmctld slurmd slurm-client munge iproute2" >&2; exit 1; }
    done
    INSIDE_NAMESPACE=1 exec unshare --net "$0" "$@"
fi

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # without a second address, the resolver finds no usable interface
work=$(mktemp -d)
chmod 755 "$work"
trap 'kill $(jobs -p) 2> /dev/null; wait; rm -rf "$work"' EXIT
host=$(hostname -s)
export SLURM_CONF=$work/slurm.conf
cat > "$SLURM_CONF" << CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
PartitionName=hidden Nodes=ALL Hidden=YES MaxTime=INFINITE State=UP
CONF
(umask 077 && head -c 1024 /dev/urandom > "$work/munge.key")
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" > "$work/munged.log" 2>&1 &
for _ in $(seq 50); do [ -S "$work/munge.socket" ] || sleep 0.1; done
slurmctld -D > "$work/slurmctld.log" 2>&1 &
slurmd -D > "$work/slurmd.log" 2>&1 &
ready() { [ "$(sinfo --noheader --format=%t 2> /dev/null)" = idle ]; }
for _ in $(seq 60); do ready || sleep 0.5; done
ready || { tail "$work"/*.log >&2; exit 1; }
"$@"
