#!/usr/bin/env bash
# On a GPU node: builds for CUDA, then runs a sweep, the GPU tests, the benchmark and
# compute-sanitizer. It gives up after ten minutes. See docs/gpu.md.
#   tests/gpu/check.sh                   with the environment of ./build.sh
#   tests/gpu/check.sh CMAKE_OPTIONS...  with the node's own compilers and libraries
set -uo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=cmake/environments.sh
source "$root/cmake/environments.sh"

limit=600
failed=()

# step NAME COMMAND...: a failure is noted, and the later steps still run.
step() {
    echo "== $1 (at $SECONDS s)"
    timeout --kill-after=5 "$((limit > SECONDS ? limit - SECONDS : 1))" "${@:2}" && return
    local status=$?
    failed+=("$1 (status $status)")
    return "$status"
}

finish() {
    ((${#failed[@]} == 0)) || { printf 'Failed: %s\n' "${failed[@]}" >&2 && exit 1; }
    echo "Every GPU check passed, in $SECONDS s"
}

if (($# == 0)); then
    step "Build the program" env PATHSWEEP_CUDA=ON "$root/build.sh" || finish
    PATH=$deps/toolchain-cuda/bin:$PATH:$deps/sanitizer/bin
    type -P compute-sanitizer >/dev/null || install_environment sanitizer "$root/tests/gpu/environment.yml"
else
    step "Configure" cmake -S "$root" -B "$folder" -DPATHSWEEP_CUDA=ON -DPATHSWEEP_TESTS=ON "$@" || finish
fi
step "Build" cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target pathsweep neural_test training_benchmark || finish

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
step "A sweep" "$folder/bin/pathsweep" run "$root/tests/gpu/sweep.toml" --device cuda --out "$out/sweep.h5"
# Status 2 means that there is no GPU, and the tests would then pass by skipping.
(($? != 2)) || finish
step "Its table" "$folder/bin/pathsweep" table "$out/sweep.h5"

programs=$folder/tests/bin
step "Tests" "$programs/neural_test" --gtest_brief=1 --gtest_filter='*/cuda:RealGpu.*'
step "Benchmark" "$programs/training_benchmark" cuda
# LibTorch's cache of memory would hide an access past a tensor's end, but graphs need it.
sanitized=(compute-sanitizer --error-exitcode=1 "$programs/neural_test" --gtest_brief=1)
step "Sanitizer, kernels" env PYTORCH_NO_CUDA_MEMORY_CACHING=1 "${sanitized[@]}" \
    --gtest_filter='*Fused*/cuda'
step "Sanitizer, shared memory" compute-sanitizer --tool=racecheck "${sanitized[@]:1}" \
    --gtest_filter='*ManyRows/cuda:*FeedForward/cuda'
step "Sanitizer, graphs" "${sanitized[@]}" --gtest_filter='*FourModels*/cuda:*EachPreset/cuda'
finish
