# shellcheck shell=bash
# Installs conda environments for build.sh and .ci/lint, which set $root before they source this.

deps=${PATHSWEEP_DEPS:-${root:?}/.deps}
folder=$(realpath -m "${PATHSWEEP_BUILD:-$root/build}")
micromamba_version=2.9.0-0

# cached NAME: that setting of the build folder, if it has been configured.
cached() {
    [[ ! -f $folder/CMakeCache.txt ]] || sed -n "s/^$1:[A-Z]*=//p" "$folder/CMakeCache.txt"
}

fetch_micromamba() {
    local platform
    platform=linux-$(uname -m)
    local releases=https://github.com/mamba-org/micromamba-releases/releases/download
    local address=${PATHSWEEP_MICROMAMBA_URL:-$releases/$micromamba_version/micromamba-${platform/x86_64/64}}
    [[ $address == *://* ]] || address=file://$(realpath -m "$address")
    echo "Fetching micromamba from $address" >&2
    if ! curl --fail --silent --show-error --location --output "$1.part" "$address"; then
        echo "build.sh: cannot fetch micromamba from $address" >&2
        echo "  put micromamba, mamba or conda on PATH, or set PATHSWEEP_MICROMAMBA_URL to a copy" >&2
        return 1
    fi
    chmod +x "$1.part"
    mv "$1.part" "$1"
}

find_installer() {
    type -P micromamba || type -P mamba || type -P conda || {
        local own=$deps/micromamba-$micromamba_version/micromamba
        mkdir -p "${own%/*}"
        [[ -x $own ]] || fetch_micromamba "$own" || return
        echo "$own"
    }
}

# install_environment NAME FILE: makes $deps/NAME match FILE, unless it already does.
install_environment() {
    local prefix=$deps/$1 file=$2 installer
    # An environment holds its own path, so a moved checkout needs a new one.
    local wanted
    wanted=$(echo "$prefix" && cat "$file")
    [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$wanted" ]] && return
    installer=$(find_installer)
    echo "Installing $file into $prefix" >&2
    rm -rf "$prefix"
    # Not --quiet: micromamba would then fail without a word.
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$installer" env create --prefix "$prefix" --file "$file" >&2 || return
    echo "$wanted" >"$prefix/.installed"
}

# environment.yml with LibTorch's CUDA build, and the packages that compile against it.
install_cuda_environment() {
    local file=$deps/toolchain-cuda.yml
    local text
    # Of the lines that name one package, the last stays.
    text=$(cat "$root/environment.yml" "$root/cmake/cuda-packages.yml" | tac |
        awk -F'[=>]' '!/^ *#/ && !seen[$1]++' | tac)
    mkdir -p "$deps"
    # The ranks of a job may all come by here at once, so an unchanged file is left alone.
    [[ -f $file && $(<"$file") == "$text" ]] || echo "$text" >"$file"
    # The solver would otherwise ask the driver, which a login node lacks.
    CONDA_OVERRIDE_CUDA=13.0 install_environment toolchain-cuda "$file"
}
