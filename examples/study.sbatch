#!/bin/bash
# A study on four machines, with one rank on each: sbatch examples/study.sbatch odarrl /data/odarrl
# The folder must be one that all machines share. Submit the same line again to carry on a study that was stopped.
#SBATCH --job-name=halocline
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --time=01:00:00
#SBATCH --requeue
set -eu

study=$1 folder=$2
options=(--out "$folder" --threads "$SLURM_CPUS_PER_TASK")
if [[ -d $folder/checkpoints ]]; then
    options+=(--resume)
fi
mpirun --bind-to none halocline study "$study" "${options[@]}" "${@:3}"
