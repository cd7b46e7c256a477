#!/usr/bin/env bash
# Checks and times the CUDA back end on a GPU host on which nothing can be installed.
#
#   bench/cuda.sh pack            where Halocline builds: fills build-gpu-kit, a folder to copy to the host
#   build-gpu-kit/cuda.sh [STEP...]    on the host; the steps are tests, sanitizer, timings and accuracy
#
# The host needs NVIDIA's driver, cuBLAS, compute-sanitizer, and a python3 with JAX for the peer.
set -eo pipefail
here=$(dirname "$(realpath "$0")")

step_pack() {
    local root=$here/.. build=$here/../build-cuda kit=$here/../build-gpu-kit
    cmake -G Ninja -S "$root" -B "$build" -DHALO_CUDA=ON -DHALO_TESTS=ON
    cmake --build "$build" --target halocline cuda_learners cuda_training
    mkdir -p "$kit/lib"
    cp -r "$build"/{halocline,tests/cuda_learners,tests/cuda_training} "$root/tests/cases" "$here"/{cuda.sh,peers} "$kit"
    ldd "$kit"/{halocline,cuda_learners,cuda_training} | awk '$2 == "=>" && $1 !~ /^lib(c|m|stdc\+\+|gcc_s)\.so/ {print $3}' |
        sort -u | xargs cp -t "$kit/lib"
    du -sh "$(realpath "$kit")"
}

# Runs a program of the kit. cuBLAS may be the toolkit's, or the one that pip gave JAX.
ours() {
    local wheels
    wheels=$(python3 -c '
import glob, site
print(*(d for s in site.getsitepackages() for d in glob.glob(s + "/nvidia/*/lib")), sep=":")')
    LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:/usr/local/cuda/lib64${wheels:+:$wheels} "$@"
}

step_tests() {
    ours ./cuda_learners
    ours ./cuda_training
}

step_sanitizer() {
    for tool in memcheck initcheck; do
        ours compute-sanitizer --tool $tool --error-exitcode 1 ./cuda_learners
    done
}

# beside PART PEER'S ARGUMENTS...
beside() {
    local rate peer
    rate=$(ours ./halocline bench --device cuda "$1" | awk '{print $2}')
    peer=$(python3 peers/jax_track.py "${@:2}" | awk '{print $1}')
    awk -v part="$1" -v a="$rate" -v b="$peer" 'BEGIN {printf "%-14s %14.0f /s   JAX %14.0f /s   %5.1f times\n", part, a, b, a / b}'
}

step_timings() {
    nvidia-smi --list-gpus
    beside cuda-sim sim --envs 4096
    beside cuda-sim-1m sim --envs 1048576
    beside cuda-adjoint adjoint
    beside cuda-darrl ppo --bf16
    beside cuda-wide ppo --bf16 --envs 4096 --horizon 64 --minibatch 16384
    beside cuda-ppo ppo --bf16 --no-encoder --horizon 256
}

# trained DEVICE TRAIN'S ARGUMENTS...
trained() {
    local began=$SECONDS
    ours ./halocline train "${@:2}" --device "$1" --episodes 100 --out "$(mktemp -d)" --json 2>train.log | python3 -c '
import json, sys
found = json.load(sys.stdin)
print("goal rate %(goal_rate).2f   mean error %(mean_error).4f m" % found, end="")' || { cat train.log >&2 && false; }
    echo "   $((SECONDS - began)) s   $*"
}

step_accuracy() {
    for device in cpu cuda; do
        for seed in 1 2 3; do
            trained $device field-fault --seed $seed
        done
        trained $device track --method ppo
        trained $device track-obstacles --method odarrl
    done
    trained cuda track-obstacles --method odarrl --set train.bfloat16=true
}

(($#)) || set -- tests sanitizer timings accuracy
cd "$here"
for step in "$@"; do
    declare -F "step_$step" >/dev/null || { sed -n '2,7s/^# \?//p' cuda.sh >&2 && exit 2; }
    echo "== $step"
    "step_$step"
done
