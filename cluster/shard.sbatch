#!/bin/sh
#SBATCH --job-name=seatrial
#SBATCH --requeue
#SBATCH --open-mode=append
# Plays one shard, as a task of submit.sh's job array. --resume lets a requeued task continue from its checkpoint.
set -eu

file=$1
out=$2
shards=$3
shift 3

exec "${SEATRIAL:-seatrial}" run "$file" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
    --out "$out.shard-$SLURM_ARRAY_TASK_ID-of-$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
