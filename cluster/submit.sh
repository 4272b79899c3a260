#!/bin/sh
# Runs an experiment as a Slurm job array, followed by a job that merges the shards.
# Slurm's own SBATCH_* variables choose the partition, time limit and so on; CPUS sets the cores per task.
set -eu

usage() {
    echo "usage: $0 FILE SHARDS [flags for seatrial run, except --shard and --dry-run]" >&2
    exit 2
}

[ $# -ge 2 ] || usage
file=$1
shards=$2
here=$(dirname "$0")
out=reports/$(basename "$file" .toml)
cpus=${CPUS:-1}
shift 2

# Each task sets --out, --threads and --resume itself, so they are taken out of the flags that it is passed.
unread=$#
while [ "$unread" -gt 0 ]; do
    flag=$1
    shift
    unread=$((unread - 1))
    case $flag in
    --out | --threads)
        [ "$unread" -gt 0 ] || usage
        flag=$flag=$1
        shift
        unread=$((unread - 1))
        ;;
    esac
    case $flag in
    --out=*) out=${flag#*=} ;;
    --threads=*) cpus=${flag#*=} ;;
    --resume) ;;
    --shard | --shard=* | --dry-run) usage ;;
    *) set -- "$@" "$flag" ;;
    esac
done
out=${out%/}

# A dry run of the first task reports a mistake once, before any task is queued.
"${SEATRIAL:-seatrial}" run "$file" --dry-run --shard "1/$shards" --resume \
    --out "$out.shard-1-of-$shards" --threads "$cpus" "$@" >/dev/null

# The tasks of an array are numbered below MaxArraySize, so more shards than that take several arrays.
limit=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p')
most=$((${limit:-1001} - 1))
if [ "$most" -lt 1 ]; then
    echo "$0: this cluster does not allow job arrays" >&2
    exit 1
fi

arrays=
queued=0
while [ "$queued" -lt "$shards" ]; do
    tasks=$((shards - queued < most ? shards - queued : most))
    array=$(sbatch --parsable --array="1-$tasks" --cpus-per-task="$cpus" "$here/shard.sbatch" \
        "$file" "$out" "$shards" "$queued" "$@")
    arrays=$arrays:${array%%;*}
    queued=$((queued + tasks))
done

# With afterok, a task that failed once would block the merge even after a successful requeue.
# afterany is safe, because the merge refuses an unfinished shard.
merge=$(sbatch --parsable --dependency="afterany$arrays" --cpus-per-task="$cpus" "$here/merge.sbatch" "$out" "$shards")
echo "array ${arrays#:}, merge $merge; the report will be in $out"
