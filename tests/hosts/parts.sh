# shellcheck shell=bash disable=SC2034,SC2154
# The parts of `./run hosts`. That script includes this one, and lends it its helpers.

# The longest come first, so that the cores finish together.
host_parts=(examples experiments aarch64 old-x86 fuzz windows abi threads)

declare -A packages_of=(
    [examples]="clang-tidy cmake g++ procps libopenmpi-dev openmpi-bin mono-mcs mono-runtime
        libnav-msgs-dev libroscpp-dev python3-actionlib-msgs python3-geometry-msgs python3-nav-msgs
        python3-std-msgs python3-rosmaster python3-rospy librecast-dev lua-check ${game_tools[*]}"
    [aarch64]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
    [old-x86]="check qemu-user"
    [fuzz]="clang libclang-rt-dev"
    [windows]="clang-tidy cmake gcc-mingw-w64-x86-64-win32 wine wine64"
    [abi]="abigail-tools"
    [threads]="check clang libclang-rt-dev"
)

# Emulators are some thirty times as slow. There each seeded test gets two seeds and the long
# suites are left out, unless FORESIM_TEST_SEEDS asks for more.
emulated_seeds=${FORESIM_TEST_SEEDS:-2}
emulated_options=(--no-rebuild --print-errorlogs --timeout-multiplier 3 --no-suite native)
[ -n "${FORESIM_TEST_SEEDS:-}" ] || emulated_options+=(--no-suite long)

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
    read -ra flags < <(system_flags mpi-c)
    tidy examples/hosts/mpi/train.c -- "${flags[@]}"
    read -ra flags < <(system_flags roscpp nav_msgs)
    tidy examples/hosts/ros/planner_node.cpp -- -std=c++17 "${flags[@]}"
    tidy tests/bench/peers/detour.cpp -- -std=c++17 -isystem /usr/include/recastnavigation
    tidy tests/bench/peers/released.c -- -Itests/abi/v1/include
    luacheck --quiet --std luajit+love examples/hosts/love bindings/lua/foresim.lua
    # PyTorch's threads wait for each other by spinning, which takes minutes on a shared core.
    OMP_NUM_THREADS=1 FORESIM_BUILD=$build/release "$build/peers/bin/pytest" --quiet tests/hosts
}

check_experiments() {
    need_python python tests/requirements.txt
    compile_release
    FORESIM_BUILD=$build/release "$build/python/bin/pytest" --quiet tests/experiments
}

check_abi() {
    need_python python tests/requirements.txt
    CC=gcc compile debug -Dbuildtype=debug -Dblis=disabled -Dformats=enabled -Dtests=disabled
    FORESIM_BUILD=$build/debug "$build/python/bin/pytest" --quiet tests/abi/v1
}

check_threads() {
    CC=clang configure threads -Dblis=disabled -Dformats=disabled -Dtests=enabled \
        -Ddefault_library=static -Doptimization=1 -Ddebug=true -Db_sanitize=thread -Db_lundef=false
    quietly ninja -C "$build/threads" tests/test_base tests/test_threads
    unrandomised meson test -C "$build/threads" --no-rebuild --print-errorlogs base threads
}

check_fuzz() {
    fuzz 5
}

check_old-x86() {
    if [ "$(uname -m)" != x86_64 ]; then return; fi
    compile_with_gcc
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=sse2 \
        meson test -C "$build/gcc" "${emulated_options[@]}" --wrapper 'qemu-x86_64 -cpu qemu64'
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
    [ -d "$build/aarch64-root" ] || unpack_arm64_packages check libjansson-dev libjansson4 \
        libjpeg62-turbo libjpeg62-turbo-dev libpng-dev libpng16-16 libstb-dev libsubunit-dev \
        libsubunit0 libyaml-0-2 libyaml-dev zlib1g zlib1g-dev
    cross_compile aarch64 -Dformats=enabled
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=neon \
        meson test -C "$build/aarch64" "${emulated_options[@]}"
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

need_packages_of() {
    local part packages
    read -ra packages < <(for part in "$@"; do echo "${packages_of[$part]:-}"; done | xargs)
    need_build_tools "${packages[@]}"
}

# Most parts keep only one core busy, so they run side by side, and each is shown when it ends.
check_all_hosts() {
    need_packages_of "${host_parts[@]}"
    need_python python tests/requirements.txt # What parts share is made before they start.
    compile_release
    # shellcheck disable=SC2016
    printf '%s\n' "${host_parts[@]}" | xargs -n 1 -P "$(nproc)" bash -c '
        printed=$(./run hosts "$0" 2>&1) && result=passed || result=FAILED
        printf "%s\n== Hosts: %s %s in %s s\n" "$printed" "$0" $result $SECONDS
        [ $result = passed ]'
}
