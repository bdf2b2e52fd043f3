# shellcheck shell=bash disable=SC2034,SC2154
# The parts of `./run hosts`. That script includes this one, and lends it its helpers.

# shellcheck source=tests/machines/parts.sh
. tests/machines/parts.sh

# A part is a function check_NAME. The longest come first, so that the cores finish together.
host_parts=(examples experiments aarch64 old-x86 fuzz windows wasm macos ros2 abi threads)
# These run only when they are named. Godot comes from a distribution that keeps changing.
named_parts=(wheel godot)

declare -A packages_of=(
    [examples]="clang-tidy cmake g++ procps libopenmpi-dev openmpi-bin mono-mcs mono-runtime
        libnav-msgs-dev libroscpp-dev python3-actionlib-msgs python3-geometry-msgs python3-nav-msgs
        python3-std-msgs python3-rosmaster python3-rospy librecast-dev lua-check ${game_tools[*]}"
    [aarch64]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
    [old-x86]="check qemu-user"
    [fuzz]="clang libclang-rt-dev"
    [windows]="clang-tidy cmake dpkg-dev gcc-mingw-w64-x86-64-win32 wine wine64"
    [wasm]="check clang libclang-rt-dev-wasm32 lld llvm nodejs wasi-libc"
    [macos]="llvm ${zig_tools[*]}"
    [wheel]="mmdebstrap"
    [abi]="abigail-tools"
    [godot]="clang-format clang-tidy xauth xvfb"
    [threads]="check clang libclang-rt-dev"
)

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
    OMP_NUM_THREADS=1 FORESIM_BUILD=$build/release "$build/peers/bin/pytest" --quiet tests/hosts \
        --ignore tests/hosts/test_ros2.py
}

# ROS's wheels change how Python starts, so they get an environment of their own.
check_ros2() {
    need_python ros2 tests/requirements-ros2.txt
    compile_release
    FORESIM_BUILD=$build/release "$build/ros2/bin/pytest" --quiet tests/hosts/test_ros2.py
}

check_experiments() {
    need_python python tests/requirements.txt
    compile_release
    FORESIM_BUILD=$build/release "$build/python/bin/pytest" --quiet tests/experiments
}

check_abi() {
    need_python python tests/requirements.txt
    CC=gcc compile debug -Dbuildtype=debug -Dblis=disabled -Dformats=enabled -Dtests=disabled
    FORESIM_BUILD=$build/debug "$build/python/bin/pytest" --quiet tests/abi/frozen
}

check_threads() {
    CC=clang configure threads -Dblis=disabled -Dformats=disabled -Dtests=enabled \
        -Ddefault_library=static -Doptimization=1 -Ddebug=true -Db_sanitize=thread -Db_lundef=false
    quietly ninja -C "$build/threads" tests/test_base tests/test_pool tests/test_threads
    unrandomised meson test -C "$build/threads" --no-rebuild --print-errorlogs base pool threads
}

check_fuzz() {
    fuzz 5
}

# The wheel, on a new Debian that has Python and no compiler.
check_wheel() {
    local wheels=$build/wheelhouse
    ./run wheel
    rm -rf "$wheels"
    "$build/zig/bin/pip" download --quiet --dest "$wheels" "$build"/wheel/foresim-*.whl
    # shellcheck disable=SC2016
    as_root mmdebstrap --quiet --variant=apt --include=python3-venv --format=null \
        --customize-hook="copy-in '$wheels' tests/hosts/try_wheel.sh examples/python/learn_costs.py /" \
        --customize-hook='chroot "$1" env -i PATH=/usr/bin bash /try_wheel.sh' bookworm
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
