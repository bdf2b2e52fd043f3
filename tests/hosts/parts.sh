# shellcheck shell=bash disable=SC2034,SC2154
# The parts of `./run hosts`. That script includes this one, and lends it its helpers.

native_parts=(examples experiments abi threads fuzz windows)
emulated_parts=(aarch64 old-x86)
host_parts=("${native_parts[@]}" "${emulated_parts[@]}")

# Emulators are some thirty times as slow, so each seeded test gets only its first few seeds there.
emulated_seeds=${FORESIM_TEST_SEEDS:-2}

# tidy SOURCE... -- FLAG...
tidy() {
    clang-tidy --quiet "$@" -Iinclude 2>/dev/null
}

system_flags() {
    pkg-config --cflags "$@" | sed 's/-I/-isystem /g'
}

check_examples() {
    local flags
    prepare_peers
    need_packages clang-tidy cmake g++ procps libopenmpi-dev openmpi-bin mono-mcs mono-runtime \
        libnav-msgs-dev libroscpp-dev python3-{actionlib,geometry,nav,std}-msgs python3-ros{master,py}
    need_game_tools lua-check
    read -ra flags < <(system_flags mpi-c)
    tidy examples/hosts/mpi/train.c -- "${flags[@]}"
    read -ra flags < <(system_flags roscpp nav_msgs)
    tidy examples/hosts/ros/planner_node.cpp -- -std=c++17 "${flags[@]}"
    luacheck --quiet --std luajit+love examples/hosts/love bindings/lua/foresim.lua
    FORESIM_BUILD=$build/release "$build/peers/bin/pytest" --quiet tests/hosts
}

check_experiments() {
    need_build_tools
    need_python python tests/requirements.txt
    compile_release
    FORESIM_BUILD=$build/release "$build/python/bin/pytest" --quiet tests/experiments
}

check_abi() {
    need_build_tools abigail-tools
    need_python python tests/requirements.txt
    CC=gcc compile debug -Dbuildtype=debug -Dblis=disabled -Dformats=enabled -Dtests=disabled
    FORESIM_BUILD=$build/debug "$build/python/bin/pytest" --quiet tests/abi/v1
}

check_threads() {
    need_build_tools check clang libclang-rt-dev
    CC=clang configure threads -Dblis=disabled -Dformats=disabled -Dtests=enabled \
        -Ddefault_library=static -Doptimization=1 -Ddebug=true -Db_sanitize=thread -Db_lundef=false
    quietly ninja -C "$build/threads" tests/test_base tests/test_threads
    unrandomised meson test -C "$build/threads" --no-rebuild --print-errorlogs base threads
}

check_fuzz() {
    fuzz 10
}

need_emulators() {
    need_build_tools check gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
}

check_old-x86() {
    if [ "$(uname -m)" != x86_64 ]; then return; fi
    need_build_tools check qemu-user
    compile_with_gcc
    # The double-precision build has no vector kernels and is never shipped, so it shows nothing here.
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=sse2 meson test -C "$build/gcc" \
        --no-rebuild --print-errorlogs --timeout-multiplier 3 --no-suite native --no-suite double \
        --wrapper 'qemu-x86_64 -cpu qemu64'
}

# cross_compile NAME [MESON OPTION...]: for tests/machines/NAME.ini, on the libraries in NAME-root.
cross_compile() {
    local name=$1
    shift
    printf "[constants]\nroot = '%s'\n" "$build/$name-root" >"$build/$name-root.ini"
    compile "$name" --cross-file "$build/$name-root.ini" --cross-file "tests/machines/$name.ini" \
        -Dwerror=true -Dblis=disabled -Dtests=enabled "$@"
}

# With package lists of its own, so that the system gains no second architecture.
unpack_arm64_packages() {
    local work=$build/aarch64-packages package
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State::Lists="$work/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work")
    say "Unpacking for arm64 into $build/aarch64-root: $*"
    mkdir -p "$work/lists/partial" "$work/root"
    "${apt[@]}" update
    (cd "$work" && "${apt[@]}" download "$@")
    for package in "$work"/*.deb; do dpkg -x "$package" "$work/root"; done
    cp -a "$work/root/lib" "$work/root/usr" && rm -r "${work:?}/root/lib" # zlib is still in /lib.
    mv "$work/root" "$build/aarch64-root"
}

check_aarch64() {
    need_emulators
    [ -d "$build/aarch64-root" ] || unpack_arm64_packages check libjansson-dev libjansson4 \
        libjpeg62-turbo libjpeg62-turbo-dev libpng-dev libpng16-16 libstb-dev libsubunit-dev \
        libsubunit0 libyaml-0-2 libyaml-dev zlib1g zlib1g-dev
    cross_compile aarch64 -Dformats=enabled
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=neon \
        meson test -C "$build/aarch64" --no-rebuild --print-errorlogs --timeout-multiplier 3
}

# Debian has Check for MinGW only as source, which lies beside its package.
build_check_for_windows() {
    local work=$build/windows-packages name=check_0.15.2.orig.tar.gz package
    local hash=8451b68ac5d6f3157b24f22eceff575bcf566264f6d78f3852f89d4e08cf42e1
    say "Building Check for Windows into $build/windows-root"
    mkdir -p "$work"
    as_root apt-get update -qq
    package=$(cd "$work" && apt-get download --print-uris check | cut -d "'" -f 2)
    /usr/lib/apt/apt-helper download-file "${package%/*}/$name" "$work/$name" "SHA256:$hash"
    tar -xf "$work/$name" -C "$work" --strip-components 1
    quietly cmake -S "$work" -B "$work/out" -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DBUILD_TESTING=OFF \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-win32 -DCMAKE_INSTALL_PREFIX="$build/windows-root"
    quietly ninja -C "$work/out" install
    cp /usr/include/{jsmn,xxhash}.h "$build/windows-root/include"
}

check_windows() {
    local imports
    need_build_tools clang-tidy cmake gcc-mingw-w64-x86-64-win32 wine wine64
    [ -f "$build/windows-root/include/xxhash.h" ] || build_check_for_windows
    export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    quietly wineboot --init
    cross_compile windows
    tidy lib/*/*_windows.c -- -Ilib --target=x86_64-w64-mingw32

    imports=$(objdump -p "$build"/windows/lib/*.dll | sed -n 's/.*DLL Name: //p' | xargs)
    say "The DLL imports $imports"
    [ "$imports" = "KERNEL32.dll msvcrt.dll" ]
    FORESIM_TEST_SEEDS=$emulated_seeds meson test -C "$build/windows" --no-rebuild --print-errorlogs
    wineserver --wait
}

# Most native parts keep only one core busy, so the emulators run beside them on what is left.
check_all_hosts() {
    local emulators status=0 log=$build/emulators.log
    need_emulators # First, since two installations cannot run at once.
    mkdir -p "$build"
    nice -n 19 "$root/run" hosts "${emulated_parts[@]}" >"$log" 2>&1 &
    emulators=$!
    "$root/run" hosts "${native_parts[@]}" || status=$?
    say "The emulators, run alongside"
    wait "$emulators" || status=$?
    cat "$log"
    return "$status"
}
