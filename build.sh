#!/usr/bin/env bash
# Installs the dependencies under .deps/, without root, and builds build/bin/pathsweep.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=cmake/environments.sh
source "$root/cmake/environments.sh"

usage() {
    cat <<'TEXT'
usage: ./build.sh              install the dependencies and build build/bin/pathsweep
       ./build.sh demo         the same, then a small MPI sweep, its table and one pathway report
       ./build.sh test         the same, then every test
       ./build.sh wheel        the same, then a Python wheel under build/wheels
       ./build.sh exec CMD...  run CMD with the project's tools on PATH

PATHSWEEP_CUDA=ON or OFF chooses the build; by default a GPU, or an earlier CUDA build, means ON.
PATHSWEEP_BUILD names another folder than build/, and PATHSWEEP_DEPS another than .deps/.
TEXT
}

# CUDA 13 needs compute capability 7.5 and driver 580.
has_gpu() {
    local gpus
    gpus=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null) || return
    awk -F, '$1 + 0 >= 7.5 && $2 + 0 >= 580 { found = 1 } END { exit !found }' <<<"$gpus" && return
    echo "build.sh: building for the CPU, as this GPU or its driver is too old for CUDA 13" >&2
    return 1
}

# A login node has no GPU, and must not undo a CUDA build.
choose_cuda() {
    case ${PATHSWEEP_CUDA:-} in
    ON | OFF) echo "$PATHSWEEP_CUDA" ;;
    "") if [[ $(cached PATHSWEEP_CUDA) == ON ]] || has_gpu; then echo ON; else echo OFF; fi ;;
    *) echo "build.sh: PATHSWEEP_CUDA is '$PATHSWEEP_CUDA'; set it to ON or OFF" >&2 && return 2 ;;
    esac
}

use_toolchain() {
    cuda=$(choose_cuda)
    if [[ $cuda == ON ]]; then
        toolchain=$deps/toolchain-cuda
        install_cuda_environment
        export CUDACXX=$toolchain/bin/nvcc
    else
        toolchain=$deps/toolchain
        install_environment toolchain "$root/environment.yml"
    fi
    export PATH="$folder/bin:$toolchain/bin:$PATH"
    export CMAKE_PREFIX_PATH="$toolchain" CXX="$toolchain/bin/g++" CC="$toolchain/bin/gcc"
    # Not all of $root, which holds .deps: another checkout finds the same libraries by absolute path.
    export CCACHE_DIR="${CCACHE_DIR:-$deps/ccache}"
    export CCACHE_BASEDIR="$root/include:$root/src:$root/tests:$folder"
    # Flags from another activated environment would point the compiler at its libraries.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    if ((EUID == 0)); then # as in most containers
        export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 HOME="${HOME:-$deps}"
    fi
}

python_module=()
use_python() {
    install_environment python "$root/tests/environment.yml"
    PATH="$folder/bin:$toolchain/bin:$deps/python/bin:$PATH"
    python_module=(-DPATHSWEEP_PYTHON="$deps/python/bin/python")
}

build() {
    # CMake's cache would keep the other environment's compiler and libraries.
    [[ $(cached CMAKE_CXX_COMPILER) == "$CXX" ]] || rm -rf "$folder"/{CMakeCache.txt,CMakeFiles}
    cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DPATHSWEEP_CUDA="$cuda" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DPATHSWEEP_TESTS=ON "${python_module[@]}" \
        -DCMAKE_COMPILE_WARNING_AS_ERROR="${PATHSWEEP_WARNINGS_AS_ERRORS:-OFF}" >&2
    cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2
}

demo() {
    local out="$folder/demo"
    rm -rf "$out"
    mkdir -p "$out"
    # On one machine shared memory is enough, and MPI need not probe the network.
    mpirun -n 2 --oversubscribe --mca pml ob1 --mca btl self,sm \
        pathsweep run "$root/jobs/demo.toml" --out "$out/sweep.h5"
    pathsweep table "$out/sweep.h5"
    pathsweep infer "$root/examples/breast-cancer/treatments.csv" --out "$out/pathway" \
        --patient "Record no" --time Given --end Until --code Treatment
}

case "${1:-build}" in
build)
    use_toolchain
    build pathsweep
    ;;
demo)
    use_toolchain
    build pathsweep
    demo
    ;;
test)
    use_toolchain
    use_python
    build all
    ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
    ;;
wheel)
    use_toolchain
    use_python
    build wheel
    ;;
exec)
    (($# > 1)) || { usage >&2 && exit 2; }
    use_toolchain
    use_python
    exec "${@:2}"
    ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
