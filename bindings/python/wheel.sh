# shellcheck shell=bash disable=SC2154
# `./run wheel`. That script includes this one, and lends it its helpers.

# shellcheck source=tests/machines/toolchains.sh
. tests/machines/toolchains.sh

# Zig links against this glibc, whichever one the system has. It is that of manylinux2014.
wheel_glibc=2.17

# collect_notices FOLDER: a file for each project whose code is compiled in.
collect_notices() {
    local prefix=$build/manylinux-root
    local sources=$prefix/sources
    mkdir -p "$1"
    cp "$sources/jansson/LICENSE" "$1/jansson.txt"
    cp "$sources/libpng1.6/LICENSE" "$1/libpng.txt"
    cp "$sources/libyaml/License" "$1/libyaml.txt"
    cp "$sources/zlib/LICENSE" "$1/zlib.txt"
    {
        printf 'This software is based in part on the work of the Independent JPEG Group.\n\n'
        cat "$sources"/libjpeg-turbo/{LICENSE.md,README.ijg}
    } >"$1/libjpeg-turbo.txt"
    # These three have their terms in a comment, at the start of the header or at its end.
    sed '/\*\//q' "$prefix/include/jsmn.h" >"$1/jsmn.txt"
    sed '/\*\//q' "$prefix/include/xxhash.h" >"$1/xxhash.txt"
    sed -n '/available under 2 licenses/,$p' "$prefix/include/stb_image.h" >"$1/stb.txt"
    # The compiler's own routines, and the few lines of glibc that start a program.
    cp "$(zig_home)/LICENSE" "$1/zig.txt"
    sed '/\*\//q' "$(zig_home)/lib/libc/glibc/csu/elf-init-2.33.c" >"$1/glibc-startup.txt"
}

make_wheel() {
    local work=$build/wheel-steps platform
    platform=manylinux_${wheel_glibc/./_}_$(uname -m)
    need_build_tools "${zig_tools[@]}"
    prepare_zig manylinux "$(uname -m)-linux-gnu.$wheel_glibc" Linux
    describe_machine manylinux
    export PATH=$build/zig/bin:$PATH
    rm -rf "$work" "$build/wheel"

    say "Building in $build/manylinux"
    quietly python -m build --wheel --no-isolation --skip-dependency-check --outdir "$work/plain" \
        -Cbuild-dir="$build/manylinux" "${machine_options[@]/#/-Csetup-args=}"
    quietly wheel unpack --dest "$work/unpacked" "$work"/plain/*.whl
    collect_notices "$(echo "$work"/unpacked/*/*.dist-info)/licenses"
    quietly wheel pack --dest-dir "$work" "$work"/unpacked/*
    # ctypes ties the package to no version of Python.
    quietly wheel tags --remove --python-tag py3 --abi-tag none "$work"/*.whl
    quietly auditwheel repair --only-plat --plat "$platform" --wheel-dir "$build/wheel" "$work"/*.whl
    echo "$build"/wheel/*.whl
}
