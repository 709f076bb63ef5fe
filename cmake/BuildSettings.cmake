# Settings for clpc's own targets. Not installed.

option(CLPC_WERROR "Treat warnings in clpc's own code as errors" OFF)
option(CLPC_UNITY_BUILD "Compile each folder as one file" ON)

# Turns on the warnings that clpc's code is free of.
function(clpc_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic
                                           $<$<BOOL:${CLPC_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF C_EXTENSIONS OFF)
endfunction()

# Compiles each folder's C++ files as one, since reading headers is most of what a file takes. So
# names that are private to a file must still differ within its folder.
function(clpc_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLPC_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "\\.cpp$")
      cmake_path(GET source PARENT_PATH folder)
      string(REPLACE "${PROJECT_SOURCE_DIR}/" "" folder "${folder}")
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Makes a static library of the sources that match the GLOB patterns, in the layer whose folder this
# is. It sees the headers of that layer and of the libraries that it USES, and no others: each
# layer's include folder holds nothing but a link to it.
function(clpc_add_library target level)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "GLOB;USES")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_GLOB})
  add_library(${target} STATIC ${sources})
  clpc_compile_by_folder(${target})
  # Most time goes to LLVM and to drivers, so -O3 would only make builds slow and programs large.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:${level}>)
  clpc_set_warnings(${target})
  target_compile_features(${target} PUBLIC cxx_std_17)
  # Hidden, so that plug-ins with different versions of clpc can share a process.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)

  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  set(view "${PROJECT_BINARY_DIR}/layers/${layer}")
  if(CMAKE_HOST_WIN32)
    set(view "${PROJECT_SOURCE_DIR}") # Only administrators may make links there.
  else()
    file(MAKE_DIRECTORY "${view}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${layer}" SYMBOLIC)
  endif()
  target_include_directories(${target} PUBLIC "${view}")
  target_link_libraries(${target} PUBLIC ${arg_USES})
endfunction()

# A driver that brings a newer libstdc++, as Intel's does, cannot load into a process that already
# has the system's.
function(clpc_link_static_cxx_library target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  elseif(MINGW)
    # Windows has no such library, and drivers' compilers need more stack than MinGW's 2 MiB.
    target_link_options(${target} PRIVATE -static LINKER:--stack,8388608)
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
    file(GLOB_RECURSE names RELATIVE "${folder}" "${folder}/${part}/*.h"
         "${folder}/${part}/*.hpp")
    set(copies "${CMAKE_CURRENT_BINARY_DIR}/${result}")
    foreach(name IN LISTS names header)
      configure_file("${folder}/${name}" "${copies}/${name}" COPYONLY)
    endforeach()
    set(folder "${copies}")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Makes the target NAME::NAME, for a library that is only headers. A cross build that has no such
# package takes the host's headers.
function(clpc_find_header_library name version header)
  if(NOT CMAKE_CROSSCOMPILING)
    find_package(${name} ${version} REQUIRED)
    return()
  endif()
  string(TOUPPER "CLPC_${name}_INCLUDE_DIR" setting)
  clpc_find_headers(${name}_headers ${setting} ${header})
  add_library(${name}::${name} INTERFACE IMPORTED)
  target_include_directories(${name}::${name} INTERFACE "${${name}_headers}")
endfunction()

# Installs a pkg-config file whose paths are relative to itself, so that the prefix can move.
# Further arguments go to install().
function(clpc_install_pkg_config template)
  file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
  foreach(kind BINDIR INCLUDEDIR LIBDIR)
    file(RELATIVE_PATH pc_${kind} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_${kind}}")
  endforeach()
  # With what a C compiler, as the linker, would leave out.
  set(libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(REMOVE_DUPLICATES libraries)
  list(PREPEND libraries clpc)
  if(TARGET clpc_c_archive)
    list(REMOVE_ITEM libraries stdc++)
    list(PREPEND libraries clpc-c-static)
  endif()
  list(APPEND libraries ${CMAKE_DL_LIBS})
  list(TRANSFORM libraries PREPEND -l)
  list(JOIN libraries " " pc_libraries)

  cmake_path(GET template STEM LAST_ONLY name)
  configure_file("${template}" "${name}" @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${ARGN})
endfunction()
