# add_opencl_sanitized_test(): see docs/sanitizer.md.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

include("${CMAKE_CURRENT_LIST_DIR}/HostCompiler.cmake")

# Adds a test that runs a command under `clpc sanitize`.
function(add_opencl_sanitized_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "COMMAND;OPTIONS")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "add_opencl_sanitized_test: it takes NAME name COMMAND command... "
                        "[OPTIONS option...]")
  endif()
  _clpc_find_compiler(compiler)
  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  add_test(NAME "${arg_NAME}"
           COMMAND "${compiler}" sanitize "--source-dir=${CMAKE_SOURCE_DIR}"
                   "--source-dir=${CMAKE_BINARY_DIR}" ${arg_OPTIONS} -- "${program}" ${arg_COMMAND})
endfunction()

cmake_policy(POP)
