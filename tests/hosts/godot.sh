# shellcheck shell=bash disable=SC2154
# The Godot add-on: its build, its tests and its race. `./run` includes this, and lends it helpers.

# Debian has Godot 4 only in unstable, so that is unpacked into a folder. Started through that
# folder's own loader, Godot needs neither root nor mounts, and sees this machine's files.
unpack_godot() {
    local home=$build/godot-root libraries
    need_packages mmdebstrap
    say "Unpacking Godot from Debian unstable into $home"
    mkdir -p "$build"
    as_root rm -rf "$home"
    apt-config dump Acquire | sed -nE '/^Acquire::(https?::|Check-)/p' >"$home.conf"
    quietly as_root mmdebstrap --variant=extract --aptopt="$home.conf" \
        --include=godot,libgl1,libxcursor1,libxi6,libxinerama1,libxkbcommon0,libxrandr2 \
        unstable "$home"
    as_root chown -R "$(id -u):$(id -g)" "$home"
    libraries=$home/usr/lib/x86_64-linux-gnu
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "$libraries/ld-linux-x86-64.so.2" "$libraries:$libraries/pulseaudio" \
        "$home/usr/bin/godot" >"$home/godot"
    chmod +x "$home/godot"
}

# build_add_on [GODOT]: into build/godot/addons/foresim. It sets `godot` to the executable.
build_add_on() {
    need_packages gcc libc6-dev libjsmn-dev libxxhash-dev meson ninja-build pkg-config
    if [ -n "${1:-}" ]; then
        godot=$(command -v "$1") || { say "There is no executable $1"; return 2; }
        godot=$(realpath --no-symlinks "$godot")
    else
        godot=$build/godot-root/godot
        [ -x "$godot" ] || unpack_godot
    fi
    configure godot --prefix "$build/godot" -Dgodot="$godot" -Ddefault_library=static \
        -Dblis=disabled -Dformats=disabled -Dtests=disabled
    quietly meson configure "$build/godot" -Dgodot="$godot"
    quietly ninja -C "$build/godot" --quiet bindings/godot/libforesim-godot.so
    quietly meson install -C "$build/godot" --no-rebuild --tags godot
}

# A fresh copy of the demo, with the add-on. It sets `project` to the folder.
make_godot_project() {
    project=$build/godot/project
    export XDG_{CACHE,CONFIG,DATA}_HOME="$build/godot/home"
    rm -rf "$project"
    cp -r "$root/examples/hosts/godot" "$project"
    cp -r "$build/godot/addons" "$project"
    mkdir -p "$project/.godot" # The editor writes this list when it first opens a project.
    echo res://addons/foresim/foresim.gdextension >"$project/.godot/extension_list.cfg"
}

check_godot() {
    local log=$build/godot/errors.log
    build_add_on "${GODOT:-}"
    quietly meson configure "$build/godot" -Dwerror=true
    quietly ninja -C "$build/godot" --quiet bindings/godot/libforesim-godot.so
    clang-format --dry-run --Werror bindings/godot/*.[ch]
    tidy bindings/godot/*.c -- -std=c11 -isystem "$build/godot/bindings/godot"

    need_python python tests/requirements.txt
    compile_release
    make_godot_project
    cp -r tests/hosts/godot "$project/tests"
    FORESIM_BUILD=$build/release "$build/python/bin/python" tests/hosts/godot/prepare.py "$project"
    # The tests make thousands of mistakes on purpose, and print the errors that they did not expect.
    timeout 600 "$godot" --headless --path "$project" --fixed-fps 60 --script tests/run.gd \
        2>"$log" || { say "Godot's errors are in $log"; return 1; }
    if grep -E 'leaked|still in use|unclaimed' "$log"; then return 1; fi
    quietly timeout 600 xvfb-run -a "$godot" --path "$project" --fixed-fps 60 --audio-driver Dummy \
        --script tests/screenshot.gd -- "$build/godot/demo.png"
}

race_godot() {
    : "${FORESIM_DATA:?must be a folder with the Moving AI maps in movingai/}"
    build_add_on "${GODOT:-}"
    make_godot_project
    "$godot" --headless --path "$project" --script "$root/tests/bench/godot_race.gd" \
        -- "$FORESIM_DATA/movingai"
}
