#!/usr/bin/env bash
# Tests sharded runs. It runs one experiment under Slurm and under GNU parallel, kills a task in each,
# and compares the merged tables with those of an unsharded run.
#
# It needs root, `cargo build --release`, and Debian's slurm-wlm, munge, parallel and iproute2.
# Slurm runs from a temporary folder, in its own PID namespace and a loopback-only network namespace.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export SEATRIAL=${SEATRIAL:-$here/../target/release/seatrial}

if [[ ${1:-} != --inside ]]; then
    # The PID namespace hides all other processes from pkill, and ends the daemons when this script exits.
    exec unshare --net --pid --fork --mount-proc --kill-child "$0" --inside
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm's name lookups fail if 127.0.0.1 is the only address

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

# Waits up to five minutes for a command to succeed.
await() {
    for _ in $(seq 1500); do
        "$@" && return
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    tail -n 20 ./*.log ./*.out >&2
    exit 1
}

# assert_same_tables FOLDER DESCRIPTION
assert_same_tables() {
    for table in whole/*.csv; do
        cmp "$table" "$1/${table#whole/}"
    done
    echo "ok: $2 gives the same tables as an unsharded run"
}

# Kills the second shard once it has a checkpoint.
kill_second_shard() {
    await test -e reports/x.shard-2-of-3/checkpoint.bin
    grep -q '"unfinished"' reports/x.shard-2-of-3/run.json
    pkill -KILL -f -- "^$SEATRIAL run .*--shard 2/3"
}

# The unsharded run gives the expected tables.
cat >x.toml <<'END'
games = 10_000_000
attack = ["terminator", "ripple"]
END
"$SEATRIAL" run x.toml --out whole --quiet >/dev/null

# Start a Slurm cluster of one node.
mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --force --key-file="$work/munge.key" --socket="$work/munge" --pid-file="$work/munge.pid" \
    --log-file="$work/munge.log" --seed-file="$work/munge.seed"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge,cred_expire=10
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
slurmctld
slurmd -N node
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
await is_idle

# Under Slurm, the killed task is requeued and must resume.
submitted=$("$here/submit.sh" x.toml 3)
array=${submitted#array }
array=${array%%,*}
kill_second_shard
scontrol requeue "${array}_2"
await grep -qs '"finished"' reports/x/run.json
grep -h resuming "slurm-${array}_2.out"
assert_same_tables reports/x "a Slurm job array with a requeued task"

# Under GNU parallel, the killed task is retried and must resume.
rm -r reports
seq 3 | parallel --will-cite --retries 2 "$SEATRIAL" run x.toml --shard {}/3 --resume --threads 1 2>parallel.log &
kill_second_shard
wait $!
"$SEATRIAL" merge reports/x.shard-*-of-3 --out reports/x --quiet >/dev/null
grep resuming parallel.log
assert_same_tables reports/x "GNU parallel with a retried task"
