# Which clpc add_opencl_kernel() runs.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(CLPC_EXECUTABLE "" CACHE FILEPATH "A clpc that runs on this machine, for add_opencl_kernel()")

# Sets `result` to a target or an absolute path, either of which is a command and a dependency.
function(_clpc_find_compiler result)
  if(NOT CLPC_EXECUTABLE AND TARGET clpc::clpc AND NOT CMAKE_CROSSCOMPILING)
    set(${result} clpc::clpc PARENT_SCOPE)
    return()
  endif()

  # Only PATH is searched: in a cross build, CMake's prefixes have the other platform's programs.
  set(wanted clpc)
  if(CLPC_EXECUTABLE)
    set(wanted "${CLPC_EXECUTABLE}")
  endif()
  find_program(_clpc_found NAMES "${wanted}" PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
               NO_CACHE)
  set(version "")
  if(_clpc_found)
    execute_process(COMMAND "${_clpc_found}" --version OUTPUT_VARIABLE version ERROR_QUIET)
  endif()
  if(version MATCHES "^clpc [0-9]")
    set(${result} "${_clpc_found}" PARENT_SCOPE)
  elseif(CLPC_EXECUTABLE)
    message(FATAL_ERROR "add_opencl_kernel: CLPC_EXECUTABLE is '${CLPC_EXECUTABLE}', which is not "
                        "a clpc that runs on this machine")
  elseif(TARGET clpc::clpc)
    # A toolchain file makes any build a cross build, even one for this machine.
    set(${result} clpc::clpc PARENT_SCOPE)
  else()
    message(FATAL_ERROR "add_opencl_kernel: only clpc's runtime is here. Put a clpc that runs on "
                        "this machine on PATH, or set CLPC_EXECUTABLE to its path")
  endif()
endfunction()

cmake_policy(POP)
