# For find_package(foresim): the shared libraries, as foresim::foresim and foresim::formats.
# A static link needs what `pkg-config --static foresim` lists, so use pkg_check_modules for that.
get_filename_component(_foresim_libdir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
find_path(foresim_INCLUDE_DIR foresim/foresim.h REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS "${_foresim_libdir}/../include" "${_foresim_libdir}/../../include")
find_library(foresim_LIBRARY foresim REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
             PATHS "${_foresim_libdir}")
find_library(foresim_FORMATS_LIBRARY foresim-formats NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
             PATHS "${_foresim_libdir}")
unset(_foresim_libdir)

if(NOT TARGET foresim::foresim)
  add_library(foresim::foresim UNKNOWN IMPORTED)
  set_target_properties(foresim::foresim PROPERTIES IMPORTED_LOCATION "${foresim_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${foresim_INCLUDE_DIR}")
endif()
if(foresim_FORMATS_LIBRARY AND NOT TARGET foresim::formats)
  add_library(foresim::formats UNKNOWN IMPORTED)
  set_target_properties(foresim::formats PROPERTIES IMPORTED_LOCATION "${foresim_FORMATS_LIBRARY}"
                        INTERFACE_LINK_LIBRARIES foresim::foresim)
endif()
foreach(_foresim_part IN LISTS foresim_FIND_COMPONENTS)
  if(foresim_FIND_REQUIRED_${_foresim_part} AND NOT TARGET foresim::${_foresim_part})
    set(foresim_FOUND FALSE)
    set(foresim_NOT_FOUND_MESSAGE "It has no component ${_foresim_part}.")
  endif()
endforeach()
