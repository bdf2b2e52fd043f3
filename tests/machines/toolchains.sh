# shellcheck shell=bash disable=SC2034,SC2154
# Building for another system: tests/machines/NAME.ini describes it, and build/NAME-root holds its
# libraries. `./run` includes this script, and lends it its helpers.

zig_tools=(cmake dpkg-dev python3-venv)
format_sources=(jansson libjpeg-turbo libpng1.6 libyaml zlib)

# describe_machine NAME: sets machine_options to Meson's options for it.
describe_machine() {
    local constants=$build/$1-root.ini
    mkdir -p "$build"
    printf "[constants]\nroot = '%s'\nmachines = '%s'\nthis_cpu = '%s'\n" \
        "$build/$1-root" "$root/tests/machines" "$(uname -m)" >"$constants"
    machine_options=(--cross-file="$constants" --cross-file="$root/tests/machines/$1.ini" -Dblis=disabled)
}

# cross_configure NAME [MESON OPTION...]
cross_configure() {
    describe_machine "$1"
    configure "$@" "${machine_options[@]}" -Dwerror=true
}

# fetch_sources FOLDER PACKAGE...: each into FOLDER/PACKAGE, with the distribution's patches. It has
# package lists of its own, so that the system's need name no sources.
fetch_sources() {
    local work=$1 package origin
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
    shift
    rm -rf "$work"
    mkdir -p "$work/lists/partial"
    [ -n "$(apt-get indextargets)" ] || as_root apt-get update -qq
    for origin in Debian Ubuntu; do
        # shellcheck disable=SC2016
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' "Origin: $origin"
    done | sort -u >"$work/sources.list"
    quietly "${apt[@]}" update
    for package in "$@"; do
        (cd "$work" && quietly "${apt[@]}" source --only-source --download-only "$package")
        quietly dpkg-source --extract "$work/$package"_*.dsc "$work/$package"
    done
}

zig_home() {
    echo "$build"/zig/lib/*/site-packages/ziglang
}

# write_zig_tool FILE ARGUMENTS: CMake wants each tool as one program.
write_zig_tool() {
    printf '#!/usr/bin/env bash\nZIG_GLOBAL_CACHE_DIR=%q exec %q %s\n' \
        "$build/zig/cache" "$(zig_home)/zig" "$2" >"$1"
    chmod +x "$1"
}

# write_zig_tools PREFIX TARGET
# shellcheck disable=SC2016
write_zig_tools() {
    mkdir -p "$1/bin"
    # Where TARGET_OS_MAC is predefined, zlib and libpng take the system for Mac OS 9.
    write_zig_tool "$1/bin/cc" "cc -target $2 -g0 -fno-define-target-os-macros"' "$@"'
    # Meson's T asks for a thin archive, which Zig cannot link.
    write_zig_tool "$1/bin/ar" 'ar "${1%T}" "${@:2}"'
    write_zig_tool "$1/bin/ranlib" 'ranlib "$@"'
}

# build_archive PREFIX SYSTEM PACKAGE TARGET [CMAKE OPTION...]: one static library.
build_archive() {
    local source=$1/sources/$3
    quietly cmake -S "$source" -B "$source/out" -G Ninja -DCMAKE_SYSTEM_NAME="$2" \
        -DCMAKE_SYSTEM_PROCESSOR=generic -DCMAKE_C_COMPILER="$1/bin/cc" -DCMAKE_AR="$1/bin/ar" \
        -DCMAKE_RANLIB="$1/bin/ranlib" -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_FIND_ROOT_PATH="$1" \
        -DCMAKE_INSTALL_PREFIX="$1" -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS_RELEASE=-O2 -DCMAKE_ARCHIVE_OUTPUT_DIRECTORY="$1/lib" "${@:5}"
    quietly ninja -C "$source/out" "$4"
}

# describe_library PREFIX NAME LIBRARIES: for pkg-config.
describe_library() {
    printf 'includedir=%s\nName: %s\nDescription:\nVersion: 0\nCflags: -I%s\nLibs: -L%s %s\n' \
        "$1/include" "$2" "$1/include" "$1/lib" "$3" >"$1/lib/pkgconfig/$2.pc"
}

# build_format_libraries PREFIX SYSTEM: all that libforesim-formats needs, as static libraries.
build_format_libraries() {
    local prefix=$1 sources=$1/sources
    fetch_sources "$sources" "${format_sources[@]}"
    mkdir -p "$prefix/include" "$prefix/lib/pkgconfig"

    # Debian leaves out a file that zlib's CMakeLists.txt needs.
    (cd "$sources/zlib" && quietly "$prefix/bin/cc" -O2 -fPIC -DHAVE_UNISTD_H -c ./*.c)
    "$prefix/bin/ar" rcs "$prefix/lib/libz.a" "$sources"/zlib/*.o
    cp "$sources"/zlib/{zlib.h,zconf.h} "$prefix/include"
    build_archive "$@" libpng1.6 png_static -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DAWK=OFF \
        -DCMAKE_C_FLAGS=-DPNG_ARM_NEON_OPT=0 -DZLIB_LIBRARY="$prefix/lib/libz.a" \
        -DZLIB_INCLUDE_DIR="$prefix/include"
    cp "$sources"/libpng1.6/{png.h,pngconf.h,out/pnglibconf.h} "$prefix/include"
    describe_library "$prefix" libpng "-lpng16 -lz"

    build_archive "$@" libjpeg-turbo jpeg-static -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF
    cp "$sources"/libjpeg-turbo/{jerror.h,jmorecfg.h,jpeglib.h,out/jconfig.h} "$prefix/include"
    describe_library "$prefix" libjpeg -ljpeg

    build_archive "$@" jansson jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
    cp "$sources"/jansson/out/lib/libjansson.a "$prefix/lib"
    cp "$sources"/jansson/out/include/* "$prefix/include"
    describe_library "$prefix" jansson -ljansson

    build_archive "$@" libyaml yaml -DBUILD_TESTING=OFF
    cp "$sources/libyaml/include/yaml.h" "$prefix/include"
    describe_library "$prefix" yaml-0.1 -lyaml

    cp /usr/include/{jsmn.h,xxhash.h,stb/*.h} "$prefix/include"
    describe_library "$prefix" stb ""
}

# prepare_zig NAME TARGET SYSTEM: a compiler and libraries in build/NAME-root. TARGET is Zig's name
# for the system, and SYSTEM is CMake's.
prepare_zig() {
    local prefix=$build/$1-root
    need_python zig tests/requirements-zig.txt
    [ ! -f "$prefix/lib/pkgconfig/stb.pc" ] || return 0
    say "Building for $2 into $prefix: ${format_sources[*]}"
    write_zig_tools "$prefix" "$2"
    build_format_libraries "$prefix" "$3"
}
