cmake_minimum_required(VERSION 3.18)
project(foresim_planner CXX)

find_package(foresim 1.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ros REQUIRED IMPORTED_TARGET roscpp nav_msgs)

add_executable(planner_node planner_node.cpp)
target_compile_features(planner_node PRIVATE cxx_std_17)
target_link_libraries(planner_node foresim::foresim PkgConfig::ros)
