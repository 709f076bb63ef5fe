# Its usual prefixes aside, libdispatch is looked for where scripts/install-libdispatch puts it.
set(places "$ENV{CLPC_TEST_DRIVERS}" "$ENV{XDG_CACHE_HOME}/clpc-drivers"
           "$ENV{HOME}/.cache/clpc-drivers")
list(TRANSFORM places APPEND /dispatch)
find_path(CLPC_DISPATCH_INCLUDE_DIR dispatch/dispatch.h PATHS ${places} PATH_SUFFIXES include)
find_library(CLPC_DISPATCH_LIBRARY dispatch PATHS ${places} PATH_SUFFIXES lib)
find_package(OpenCL QUIET)
if(NOT (CLPC_DISPATCH_INCLUDE_DIR AND CLPC_DISPATCH_LIBRARY AND OpenCL_FOUND))
  message(STATUS "clpc-gcl is left out: it needs libdispatch and libOpenCL.so")
  return()
endif()

# Shared, since a process must have one list of its allocations.
add_library(clpc_gcl SHARED allocations.cpp images.cpp kernels.cpp queues.cpp transfers.cpp)
clpc_set_warnings(clpc_gcl)
clpc_link_static_cxx_library(clpc_gcl)
set_target_properties(clpc_gcl PROPERTIES OUTPUT_NAME clpc-gcl SOVERSION 1
                                          INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(clpc_gcl PUBLIC ../include)
target_include_directories(clpc_gcl SYSTEM PUBLIC "${CLPC_DISPATCH_INCLUDE_DIR}")
target_link_libraries(clpc_gcl PRIVATE clpc::runtime OpenCL::OpenCL "${CLPC_DISPATCH_LIBRARY}")
target_link_options(clpc_gcl PRIVATE
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# A component of its own, which the Debian package leaves out: Debian has no libdispatch.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gcl)
install(TARGETS clpc_gcl)
set(headers "${CMAKE_INSTALL_INCLUDEDIR}/clpc-gcl/OpenCL")
install(DIRECTORY ../include/OpenCL/ DESTINATION "${headers}")
# Apple's file system ignores letter case, and many programs spell it so.
install(FILES ../include/OpenCL/opencl.h DESTINATION "${headers}" RENAME OpenCL.h)

cmake_path(GET CLPC_DISPATCH_LIBRARY PARENT_PATH pc_dispatch_libraries)
string(REPLACE " " "\\ " pc_dispatch_libraries "${pc_dispatch_libraries}")
string(REPLACE " " "\\ " pc_dispatch_headers "${CLPC_DISPATCH_INCLUDE_DIR}")
clpc_install_pkg_config(clpc-gcl.pc.in)

find_program(CLPC_GCL_CLANG NAMES clang-22 clang)
set(clang_name clang)
if(CLPC_GCL_CLANG)
  set(clang_name "${CLPC_GCL_CLANG}")
endif()
file(RELATIVE_PATH libdir_from_bindir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
configure_file(gcl-clang.in gcl-clang @ONLY)
foreach(name gcl-clang gcl-clang++)
  install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/gcl-clang" TYPE BIN RENAME ${name})
endforeach()
