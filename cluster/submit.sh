#!/bin/sh
# Runs an experiment as a Slurm job array, with a merge that waits for it.
# Slurm's own SBATCH_* variables choose the partition, time limit and so on; CPUS sets the cores of a task.
set -eu
if [ $# -lt 2 ]; then
    echo "usage: $0 FILE SHARDS [flags for seatrial run]" >&2
    exit 2
fi
file=$1 shards=$2 here=$(dirname "$0")
out=reports/$(basename "$file" .toml)
shift 2

# A mistake in the file should show now, and not in every task.
"${SEATRIAL:-seatrial}" run "$file" --dry-run --shard "1/$shards" "$@" >/dev/null

array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS:-1}" "$here/shard.sbatch" "$file" "$out" "$shards" "$@")
# With afterok, a task that failed once would block the merge for good, even if it is requeued.
# The merge itself refuses a shard that is unfinished.
merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --cpus-per-task="${CPUS:-1}" "$here/merge.sbatch" "$out" "$shards")
echo "array $array, merge $merge; the report will be in $out"
