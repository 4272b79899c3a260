#!/bin/sh
#SBATCH --job-name=seatrial-merge
# Merges the shards. submit.sh schedules this job after every task of the array has ended.
set -eu

out=$1
shards=$2

exec "${SEATRIAL:-seatrial}" merge "$out".shard-*-of-"$shards" --out "$out" --threads "${SLURM_CPUS_PER_TASK:-1}"
