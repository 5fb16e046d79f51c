#!/usr/bin/env bash
# Fuzzes a hand-written parser under libFuzzer, ASan and UBSan. CI does not run it.
#   ./build.sh exec tests/records/fuzz/run.sh dates|numbers|layouts [SECONDS]
# It uses the clang that .ci/lint installs, or FUZZ_CXX. Its corpus and findings stay in
# build/fuzz.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../../..")
target=${1:?name a target: dates, numbers or layouts}
folder=${PATHSWEEP_BUILD:-$root/build}/fuzz
toolchain=$(dirname "$(dirname "$CXX")")
sanitize=(-g1 -O1 "-fsanitize=address,undefined" -fno-sanitize-recover=all)
compiler=("${FUZZ_CXX:-${PATHSWEEP_DEPS:-$root/.deps}/lint/bin/clang++-22}" -std=c++23 "${sanitize[@]}"
    "--sysroot=$("$CXX" -print-sysroot)" -B"$toolchain/bin"
    "--gcc-install-dir=$(dirname "$("$CXX" -print-libgcc-file-name)")")

sources=("$here/$target.cpp" "$root"/src/records/{cells/*,spelling,formats/unicode}.cpp)
libraries=(-lfmt -lutf8proc)
if [[ $target == layouts ]]; then
    sources=("$here/$target.cpp" "$root"/src/records/{,cells/,datasets/,formats/,steps/}*.cpp)
    libraries+=("$folder"/../pathsweep_modules/{options/libpathsweep_options,core/libpathsweep_core}.a
        -larrow -lparquet -lexpat -liconv -lreadstat -lminizip)
fi

mkdir -p "$folder/objects" "$folder/$target-corpus"
objects=()
for source in "${sources[@]}"; do
    objects+=("$folder/objects/$(tr / _ <<<"${source#"$root"/}").o")
    ccache "${compiler[@]}" -fsanitize=fuzzer-no-link -I"$root/include" -I"$root/src" -I"$root/tests" \
        -idirafter "$toolchain/include" -c "$source" -o "${objects[-1]}"
done
"${compiler[@]}" -fsanitize=fuzzer "${objects[@]}" -L"$toolchain/lib" -Wl,-rpath,"$toolchain/lib" \
    "${libraries[@]}" -o "$folder/$target"

# In the file of seeds, each line is one input, with \n for its line breaks.
number=0
while IFS= read -r seed; do
    number=$((number + 1))
    printf '%b' "$seed" >"$folder/$target-corpus/seed-$number"
done <"$here/$target.seeds"
cd "$folder"
"./$target" "$target-corpus" -max_total_time="${2:-600}" -max_len=2048 -timeout=20
