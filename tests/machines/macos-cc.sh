#!/usr/bin/env bash
# macos-cc.sh COMPILER ARGUMENT...: Meson takes Zig's linker for one that writes ELF. This turns the
# names and search paths that it gives into those of macOS.
arguments=()
for argument in "$@"; do
    case $argument in
    -Wl,-soname,*)
        arguments+=("-Wl,-install_name,@rpath/${argument##*,}")
        ;;
    -Wl,-rpath,*)
        IFS=: read -ra folders <<<"${argument#-Wl,-rpath,}"
        for folder in "${folders[@]}"; do arguments+=("-Wl,-rpath,${folder/\$ORIGIN/@loader_path}"); done
        ;;
    *)
        arguments+=("$argument")
        ;;
    esac
done
exec "${arguments[@]}"
