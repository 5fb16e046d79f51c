#!/usr/bin/env bash
# make.sh PROGRAM FOLDER saves models of the program's format in FOLDER, each with the labels that
# the program gives new.csv. Run it once for a new format; older folders are never made again.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
program=$1 folder=$2
mkdir -p "$folder"

save() {
    "$program" infer "$here/fit.csv" --out "$scratch/fit" "${@:2}"
    cp "$scratch/fit/private/model.h5" "$folder/$1.h5"
    "$program" label "$folder/$1.h5" "$here/new.csv" --out "$scratch/new"
    cp "$scratch/new/private/labels.csv" "$folder/$1.csv"
}

save segment
save segment-numeric --numeric dose --code code
save hmm --method hmm --stages 3
save hmm-titled --method hmm --stages 3 --title time
save ghmm --method ghmm --stages 3
save lda-decoded --method lda --stages 3 --set method.decode=true
save nmf --method nmf --stages 3
save pca --method pca --stages 3 --set method.dimensions=3
save w2v --method w2v --stages 3 --set method.dimensions=3
save defrag --method defrag --stages 3 --set method.steps=100 --set method.width=16 \
    --set method.heads=4 --set method.feed_forward=16 --set method.encoder_layers=1 \
    --set method.decoder_layers=1 --set method.cluster.algorithm=kmeans
