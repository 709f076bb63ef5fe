# add_opencl_kernel(): see docs/cmake.md.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

include("${CMAKE_CURRENT_LIST_DIR}/Bindings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HostCompiler.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KernelArguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LinkRuntime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SanitizedTest.cmake")

set(CLPC_TARGETS "" CACHE STRING "What add_opencl_kernel() compiles for if it is given no TARGETS")
# Xcode's generator refuses a target whose sources differ between configurations.
option(CLPC_SAME_SOURCES_IN_ALL_CONFIGURATIONS "Add kernels as Xcode needs them" ${XCODE})

# Stops unless the caller's `target` can compile generated C++.
function(_clpc_check_target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "add_opencl_kernel: '${target}' is not a target")
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(imported TARGET ${target} PROPERTY IMPORTED)
  get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
  if(imported OR aliased OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    message(FATAL_ERROR "add_opencl_kernel: '${target}' compiles nothing itself. Name an "
                        "executable, or a static, shared, module or object library")
  endif()
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "CXX" IN_LIST languages)
    message(FATAL_ERROR "add_opencl_kernel: the runtime is C++, so the project must enable CXX")
  endif()
endfunction()

# Stops at what is wrong with the caller's parsed arguments.
function(_clpc_check_call)
  set(strays ${arg_UNPARSED_ARGUMENTS})
  foreach(keyword IN LISTS list_keywords)
    _clpc_find_stray(stray ${keyword})
    list(APPEND strays ${stray})
  endforeach()
  if(NOT "${strays}" STREQUAL "")
    list(GET strays 0 stray)
    string(JOIN ", " known ${list_keywords} ${values} ${flags})
    message(FATAL_ERROR "add_opencl_kernel: unknown keyword '${stray}'. The keywords are ${known}")
  endif()

  if(NOT arg_SOURCES)
    message(FATAL_ERROR "add_opencl_kernel: SOURCES names no file")
  endif()
  # These are what _clpc_hide() makes of ";", "[" and "]".
  string(ASCII 1 2 3 hidden)
  foreach(keyword SOURCES INCLUDE_DIRECTORIES PROFILES TARGETS NAME)
    if("${arg_${keyword}}" MATCHES "[${hidden}]")
      message(FATAL_ERROR "add_opencl_kernel: ${keyword} has a name with a semicolon or an "
                          "unpaired bracket. CMake cannot track such a file")
    endif()
  endforeach()
  if("NAME" IN_LIST arg_KEYWORDS_MISSING_VALUES OR "${arg_NAME}" MATCHES "[/<>;]")
    message(FATAL_ERROR "add_opencl_kernel: NAME takes one plain word, not '${arg_NAME}'")
  endif()
  if(arg_CONCATENATE AND NOT DEFINED arg_NAME)
    message(FATAL_ERROR "add_opencl_kernel: CONCATENATE makes one program, which needs a NAME")
  endif()
  if(NOT "${arg_LANGUAGE}" MATCHES "^(C|CXX|PYTHON|JAVA|)$")
    message(FATAL_ERROR "add_opencl_kernel: LANGUAGE is C, CXX, PYTHON or JAVA, not "
                        "'${arg_LANGUAGE}'")
  endif()
endfunction()

# Sets `result` to a source that is the same in all configurations, and includes the data file of
# the one that is being built, if that has one.
function(_clpc_make_relay data result)
  cmake_path(GET data FILENAME name)
  set(relay "${CMAKE_CURRENT_BINARY_DIR}/${target}.clpc/${name}.relay.cpp")
  set(text "")
  if(name MATCHES "\\.cpp$")
    set(text "#if __has_include(<${name}>)\n#include <${name}>\n#endif\n")
  endif()
  # cmake-lint: disable=E1126
  file(CONFIGURE OUTPUT "${relay}" CONTENT "@text@" @ONLY)
  set(${result} "${relay}" PARENT_SCOPE)
endfunction()

# Adds a rule that runs clpc, with the further arguments, for the caller's `sources`, when its
# `condition` holds. Its `outputs` get the output.
function(_clpc_add_command output byproduct comment)
  set(depfile "${output}.d")
  if(NOT condition STREQUAL "1")
    set(output "$<${condition}:${output}>")
    set(byproduct "$<${condition}:${byproduct}>")
  endif()

  # CMake's Makefiles only ever add to what they have read from a rule's depfile, so a header that
  # was deleted would be out of date for ever. Without this file they read all depfiles afresh.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
               "CMakeFiles/${builder}.dir/compiler_depend.internal")
  endif()
  set(inputs "")
  _clpc_append_prefixed(inputs "" sources)
  add_custom_command(
    OUTPUT "${output}"
    BYPRODUCTS ${byproduct}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${compiler}" ${ARGN} ${inputs} -MD -MF "${depfile}" ${options} ${forget}
    DEPENDS ${sources} "${compiler}" ${further_inputs}
    DEPFILE "${depfile}"
    COMMENT "${comment}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(outputs ${outputs} "${output}" PARENT_SCOPE)
endfunction()

# Adds such a rule, whose `output` the caller's `target` compiles.
function(_clpc_add_rule output byproduct comment)
  set(paths "${output}")
  if(multi_config)
    set(paths "")
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
      string(REPLACE "$<CONFIG>" "${configuration}" path "${output}")
      list(APPEND paths "${path}")
    endforeach()
  endif()
  _clpc_add_command("${output}" "${byproduct}" "${comment}" ${ARGN})
  list(GET outputs -1 output) # Now under its condition.

  if(CLPC_SAME_SOURCES_IN_ALL_CONFIGURATIONS)
    _clpc_make_relay("${ARGV0}" paths)
    set(source ${paths})
  else()
    set(source "${output}")
    set_source_files_properties(${paths} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  endif()
  # Compiled alone, so that new bytes never recompile the user's code.
  set_source_files_properties(
    ${paths} TARGET_DIRECTORY ${target}
    PROPERTIES SKIP_AUTOGEN ON SKIP_LINTING ON SKIP_PRECOMPILE_HEADERS ON
               SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
  set(outputs "${outputs}" PARENT_SCOPE)
endfunction()

# Checks the caller's program against its PROFILES, if it has any, by a rule that the function
# `adder` adds. The rule is its own, so that a changed profile compiles nothing.
function(_clpc_add_check adder stamp)
  if(NOT "${arg_PROFILES}" STREQUAL "")
    set(profiles "")
    _clpc_append_prefixed(profiles "--profile=" arg_PROFILES)
    set(further_inputs ${profile_files})
    cmake_language(CALL ${adder} "${stamp}" "" "Checking the OpenCL program ${name}"
                   check ${profiles} --stamp "${stamp}")
    set(outputs "${outputs}" PARENT_SCOPE)
  endif()
endfunction()

# Warns if another program of the caller's `target` has the same name in the generated code.
function(_clpc_claim_scope name)
  # Each character that is no letter or digit becomes "_". In UTF-8, later bytes are 128 to 191.
  string(ASCII 128 45 191 later_bytes)
  string(REGEX REPLACE "[${later_bytes}]" "" scope "${name}")
  string(MAKE_C_IDENTIFIER "${scope}" scope)
  if(arg_NAMESPACE)
    string(PREPEND scope "${arg_NAMESPACE}::")
  else()
    string(PREPEND scope "kernels::")
  endif()
  get_property(other TARGET ${target} PROPERTY "CLPC_OWNER_OF_${scope}.${extension}")
  if(NOT "${other}" STREQUAL "")
    message(WARNING "add_opencl_kernel: the programs '${other}' and '${name}' of ${target} are "
                    "both ${scope}, so no file can use both. Give one a call of its own, with "
                    "another NAME")
  endif()
  set_property(TARGET ${target} PROPERTY "CLPC_OWNER_OF_${scope}.${extension}" "${name}")
endfunction()

# Adds the rules for one program of the caller's `target`, and appends to its `outputs`.
function(_clpc_add_program name sources condition)
  get_property(headers TARGET ${target} PROPERTY CLPC_HEADERS)
  if("${name}.${extension}" IN_LIST headers)
    message(FATAL_ERROR "add_opencl_kernel: ${target} has two kernel files named '${name}', which "
                        "would both give ${name}.${extension}. The second is ${sources}. Give it "
                        "a call of its own, with another NAME")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY CLPC_HEADERS "${name}.${extension}")
  _clpc_claim_scope("${name}")

  # The header is only rewritten when a signature changes, so it cannot be the rule's output.
  set(header "${folder}/${name}.${extension}")
  set(further_inputs ${embedded_runtime})
  _clpc_add_rule("${header}.cpp" "${header}" "Compiling the OpenCL program ${name}"
                 -o "${header}" --data "${header}.cpp")
  _clpc_add_check(_clpc_add_rule "${header}.checked")
  set(outputs "${outputs}" PARENT_SCOPE)
endfunction()

# Sets the caller's `options` to clpc's for its parsed arguments.
function(_clpc_make_options)
  list(TRANSFORM arg_DEFINITIONS REPLACE "^-D(.*)" "\\1")
  set(options "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=" "-ffile-prefix-map=${CMAKE_BINARY_DIR}/=")
  _clpc_append_prefixed(options "--target=" arg_TARGETS)
  _clpc_append_prefixed(options "-D" arg_DEFINITIONS)
  _clpc_append_prefixed(options "--vendor-define=" arg_VENDOR_DEFINITIONS)
  _clpc_append_prefixed(options "--variant=" arg_VARIANTS)
  _clpc_append_prefixed(options "-I" arg_INCLUDE_DIRECTORIES)
  _clpc_append_prefixed(options "-cl-std=" arg_STANDARD)
  _clpc_append_prefixed(options "--name=" arg_NAME)
  _clpc_append_prefixed(options "--namespace=" arg_NAMESPACE)
  _clpc_append_prefixed(options "" arg_OPTIONS)
  if(arg_NO_SOURCE)
    list(APPEND options --no-source)
  endif()
  if(arg_NO_COMPRESS)
    list(APPEND options --no-compress)
  endif()
  if(arg_CONCATENATE)
    list(APPEND options --concatenate)
  endif()
  list(LENGTH arg_SOURCES count)
  if(count GREATER 1 AND NOT DEFINED arg_NAME)
    list(APPEND options --shared-options)
  endif()
  set(options "${options}" PARENT_SCOPE)
endfunction()

# Makes the paths among the caller's parsed arguments absolute.
function(_clpc_resolve_paths)
  _clpc_make_absolute(arg_SOURCES ".")
  _clpc_make_absolute(arg_INCLUDE_DIRECTORIES ".")
  _clpc_make_absolute(arg_PROFILES "/|\\.json$")
  list(TRANSFORM arg_TARGETS REPLACE "^device:([^/$].*\\.json)$"
                                     "device:${CMAKE_CURRENT_SOURCE_DIR}/\\1")
  foreach(keyword SOURCES INCLUDE_DIRECTORIES PROFILES TARGETS)
    set(arg_${keyword} "${arg_${keyword}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Compiles OpenCL sources into a target, and gives it their headers and the runtime.
function(add_opencl_kernel target)
  set(flags PRIVATE NO_SOURCE NO_COMPRESS CONCATENATE)
  set(values STANDARD NAME NAMESPACE LANGUAGE)
  set(list_keywords SOURCES TARGETS DEFINITIONS VENDOR_DEFINITIONS VARIANTS INCLUDE_DIRECTORIES
                    PROFILES OPTIONS)
  set(index 1)
  while(index LESS ARGC)
    _clpc_hide(ARGV${index})
    math(EXPR index "${index} + 1")
  endwhile()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${flags}" "${values}" "${list_keywords}")
  if("${arg_TARGETS}" STREQUAL "")
    set(arg_TARGETS "${CLPC_TARGETS}")
    _clpc_hide(arg_TARGETS)
  endif()
  foreach(keyword IN LISTS list_keywords)
    # A list that was passed in quotes is still a list.
    set(arg_${keyword} ${arg_${keyword}})
    _clpc_join_expressions(arg_${keyword})
  endforeach()
  string(REGEX MATCH "^(PYTHON|JAVA)$" binding "${arg_LANGUAGE}")
  if(NOT binding)
    _clpc_check_target()
  endif()
  _clpc_check_call()
  _clpc_resolve_paths()
  set(profile_files ${arg_PROFILES})
  list(FILTER profile_files INCLUDE REGEX "/")
  _clpc_make_options()
  _clpc_find_compiler(compiler)
  if(binding)
    _clpc_add_bindings()
    return()
  endif()
  _clpc_link_runtime(${target} ${arg_PRIVATE} embedded_runtime)

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.clpc")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND folder "/$<CONFIG>")
  endif()
  set(extension hpp)
  if("${arg_LANGUAGE}" STREQUAL "C")
    set(extension h)
  endif()

  # CMake gives a rule only to targets of the folder that adds it, so a target of another folder
  # depends on one that is made here.
  set(builder ${target})
  get_property(home TARGET ${target} PROPERTY BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR OR CLPC_SAME_SOURCES_IN_ALL_CONFIGURATIONS)
    get_property(headers TARGET ${target} PROPERTY CLPC_HEADERS)
    list(LENGTH headers count)
    set(builder ${target}_kernels_${count})
  endif()

  set(outputs "")
  if(DEFINED arg_NAME)
    _clpc_add_program("${arg_NAME}" "${arg_SOURCES}" 1)
  else()
    foreach(item IN LISTS arg_SOURCES)
      _clpc_split_condition("${item}" condition source)
      cmake_path(GET source FILENAME name)
      if(name MATCHES "[<>]")
        message(FATAL_ERROR "add_opencl_kernel: the header's name cannot be known from '${item}'. "
                            "Give the program a NAME")
      endif()
      cmake_path(GET source STEM LAST_ONLY name)
      _clpc_add_program("${name}" "${source}" "${condition}")
    endforeach()
  endif()
  if(NOT builder STREQUAL target)
    add_custom_target(${builder} DEPENDS ${outputs} COMMENT "")
    add_dependencies(${target} ${builder})
  endif()

  if(arg_PRIVATE)
    target_include_directories(${target} PRIVATE "${folder}")
  else()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endif()

  get_property(has_database TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS)
  if((has_database OR CMAKE_EXPORT_COMPILE_COMMANDS) AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    get_property(headers TARGET ${target} PROPERTY CLPC_HEADERS)
    list(LENGTH headers count)
    set(editor ${target}_for_editors_${count})
    add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/editor"
                     "${CMAKE_CURRENT_BINARY_DIR}/${target}.clpc/editor${count}" EXCLUDE_FROM_ALL)
  endif()
endfunction()

cmake_policy(POP)
