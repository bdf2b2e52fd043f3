#!/usr/bin/env bash
# run.sh BUILD SECONDS [TARGET...]: fuzz each target in turn. What it learns stays in BUILD/corpus.
set -euo pipefail
tests=$(cd "$(dirname "$0")/.." && pwd)
build=$1 seconds=$2
shift 2
if [ $# = 0 ]; then
    mapfile -t all < <(ls "$tests/fuzz/seeds")
    set -- "${all[@]}"
fi

FUZZ_FOLDER=$(mktemp -d)
export FUZZ_FOLDER
trap 'rm -r "$FUZZ_FOLDER"' EXIT
for target in "$@"; do
    corpus=$build/corpus/$target
    seeds=("$tests/fuzz/seeds/$target")
    if [ "$target" = models ]; then seeds+=("$tests"/abi/v*/files); fi
    mkdir -p "$corpus"
    if ! FUZZ_TARGET=$target "$build/tests/fuzz" -max_total_time="$seconds" -timeout=60 \
        -malloc_limit_mb=2048 -rss_limit_mb=4096 -artifact_prefix="$corpus-" "$corpus" "${seeds[@]}" 2>"$corpus.log"; then
        tail -n 60 "$corpus.log" >&2
        exit 1
    fi
    echo "$target: $(tail -n 1 "$corpus.log")"
done
