# shellcheck shell=bash disable=SC2154
# The parts of `./run hosts` that build for other CPUs and systems.

# shellcheck source=tests/machines/toolchains.sh
. tests/machines/toolchains.sh

# Emulators are some thirty times as slow. There each seeded test gets two seeds and the long
# suites are left out, unless FORESIM_TEST_SEEDS asks for more.
emulated_seeds=${FORESIM_TEST_SEEDS:-2}
emulated_options=(--print-errorlogs --timeout-multiplier 3 --no-suite native)
[ -n "${FORESIM_TEST_SEEDS:-}" ] || emulated_options+=(--no-suite long)

check_old-x86() {
    if [ "$(uname -m)" != x86_64 ]; then return; fi
    compile_with_gcc
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=sse2 \
        meson test -C "$build/gcc" "${emulated_options[@]}" --wrapper 'qemu-x86_64 -cpu qemu64'
}

# cross_compile NAME [MESON OPTION...]: everything, the tests included.
cross_compile() {
    cross_configure "$@" -Dtests=enabled
    compile "$1"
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

# Debian has Check for MinGW only as source.
build_check_for_windows() {
    local work=$build/windows-packages
    say "Building Check for Windows into $build/windows-root"
    fetch_sources "$work" check
    quietly cmake -S "$work/check" -B "$work/out" -G Ninja -DCMAKE_SYSTEM_NAME=Windows \
        -DBUILD_TESTING=OFF -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-win32 \
        -DCMAKE_INSTALL_PREFIX="$build/windows-root"
    quietly ninja -C "$work/out" install
    ln -sf libcheck.a "$build/windows-root/lib/libcheck_pic.a" # Debian's check.pc gives this name.
    cp /usr/include/{jsmn,xxhash}.h "$build/windows-root/include"
}

# Debian's server would stop whenever no suite runs, and reset one that starts just then. Wine's
# services outlive the command that starts them, so they must not hold a pipe of ours.
start_wine() {
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill || true' EXIT
    { wineserver --persistent && wineboot --init; } >"$build/wine.log" 2>&1 ||
        { cat "$build/wine.log" >&2; return 1; }
}

check_windows() {
    local imports
    [ -f "$build/windows-root/include/xxhash.h" ] || build_check_for_windows
    export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    start_wine
    cross_compile windows
    tidy lib/*/*_windows.c -- -Ilib --target=x86_64-w64-mingw32

    imports=$(objdump -p "$build"/windows/lib/*.dll | sed -n 's/.*DLL Name: //p' | xargs)
    say "The DLL imports $imports"
    [ "$imports" = "KERNEL32.dll msvcrt.dll" ]
    FORESIM_TEST_SEEDS=$emulated_seeds meson test -C "$build/windows" --no-rebuild --print-errorlogs
}

check_wasm() {
    cross_configure wasm -Dtests=enabled -Dformats=disabled -Ddefault_library=static -Doptimization=2
    # Meson builds the library, and only those suites that it is to run.
    FORESIM_TEST_SEEDS=$emulated_seeds FORESIM_TEST_CPU=wasm \
        meson test -C "$build/wasm" "${emulated_options[@]}"
}

# Nothing here can run what this builds.
check_macos() {
    local file links
    prepare_zig macos aarch64-macos.11.0 Darwin
    PATH=$build/zig/bin:$PATH cross_configure macos -Dtests=disabled -Dformats=enabled -Dplugin=true
    quietly ninja -C "$build/macos" lib/libforesim.a examples/driver/foresim
    for file in lib/libforesim.dylib lib/formats/libforesim-formats.dylib examples/driver/foresim; do
        links=$(llvm-objdump --macho --dylibs-used "$build/macos/$file" | awk 'NR > 1 {print $1}' | xargs)
        say "$build/macos/$file names $links"
        [[ $links =~ ^(@rpath/libforesim[a-z-]*\.dylib )+/usr/lib/libSystem\.B\.dylib$ ]]
    done
}
