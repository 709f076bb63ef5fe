# Settings for clpc's own targets. Not installed.

option(CLPC_WERROR "Treat warnings in clpc's own code as errors" OFF)

# Turns on the warnings that clpc's code is free of.
function(clpc_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic
                                           $<$<BOOL:${CLPC_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF C_EXTENSIONS OFF)
endfunction()

# A driver that brings a newer libstdc++, as Intel's does, cannot load into a process that already
# has the system's.
function(clpc_link_static_cxx_library target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

# Sets `result` to a folder that has `header`, which is found through the cache variable `setting`.
# These headers are the same for every platform, so a cross build can take the host's. It copies
# them, since the folder that they are in also has the host's C library.
function(clpc_find_headers result setting header)
  find_path(${setting} NAMES ${header} PATHS /usr/local/include /usr/include
            CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
  set(folder "${${setting}}")
  if(CMAKE_CROSSCOMPILING)
    string(REGEX MATCH "^[^/]+" part "${header}")
    file(GLOB_RECURSE names RELATIVE "${folder}" "${folder}/${part}/*.h")
    set(copies "${CMAKE_CURRENT_BINARY_DIR}/${result}")
    foreach(name IN LISTS names header)
      configure_file("${folder}/${name}" "${copies}/${name}" COPYONLY)
    endforeach()
    set(folder "${copies}")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Installs a pkg-config file whose paths are relative to itself, so that the prefix can move.
# Further arguments go to install().
function(clpc_install_pkg_config template)
  file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
  foreach(kind BINDIR INCLUDEDIR LIBDIR)
    file(RELATIVE_PATH pc_${kind} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_${kind}}")
  endforeach()
  # What a C compiler, as the linker, would leave out.
  set(libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(REMOVE_DUPLICATES libraries)
  list(APPEND libraries ${CMAKE_DL_LIBS})
  list(TRANSFORM libraries PREPEND -l)
  list(JOIN libraries " " pc_libraries)

  cmake_path(GET template STEM LAST_ONLY name)
  configure_file("${template}" "${name}" @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${ARGN})
endfunction()
