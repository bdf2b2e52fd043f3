#!/usr/bin/env bash
# Clang for WebAssembly, less the options that Meson gives every linker and wasm-ld lacks.
arguments=()
for argument in "$@"; do
    case $argument in
    -Wl,--start-group | -Wl,--end-group | -Wl,--as-needed | -Wl,--no-undefined | -Wl,-rpath*) ;;
    *) arguments+=("$argument") ;;
    esac
done
exec clang --target=wasm32-wasi "${arguments[@]}"
