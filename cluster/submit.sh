#!/bin/sh
# Runs an experiment as a Slurm job array, followed by a job that merges the shards.
# Slurm's own SBATCH_* variables choose the partition, time limit and so on; CPUS sets the cores per task.
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 FILE SHARDS [flags for seatrial run]" >&2
    exit 2
fi

file=$1
shards=$2
here=$(dirname "$0")
out=reports/$(basename "$file" .toml)
shift 2

# A dry run reports a mistake in the file once, before any task is queued.
"${SEATRIAL:-seatrial}" run "$file" --dry-run --shard "1/$shards" "$@" >/dev/null

array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS:-1}" "$here/shard.sbatch" "$file" "$out" "$shards" "$@")

# With afterok, a task that failed once would block the merge even after a successful requeue.
# afterany is safe, because the merge refuses an unfinished shard.
merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --cpus-per-task="${CPUS:-1}" "$here/merge.sbatch" "$out" "$shards")
echo "array $array, merge $merge; the report will be in $out"
