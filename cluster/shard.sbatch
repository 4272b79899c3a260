#!/bin/sh
#SBATCH --job-name=seatrial
#SBATCH --requeue
#SBATCH --open-mode=append
# Plays one shard, as a task of submit.sh's job array. --resume lets a requeued task continue from its checkpoint.
set -eu

file=$1
out=$2
shards=$3
shard=$(($4 + SLURM_ARRAY_TASK_ID)) # $4 is the number of shards in the earlier arrays
shift 4

exec "${SEATRIAL:-seatrial}" run "$file" --shard "$shard/$shards" --resume \
    --out "$out.shard-$shard-of-$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
