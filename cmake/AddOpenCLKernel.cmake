# add_opencl_kernel(): see docs/cmake.md.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(CLPC_TARGETS "" CACHE STRING "What add_opencl_kernel() compiles for if it is given no TARGETS")

# Appends to a list variable each item, with a prefix. Items can be generator expressions, and can
# come out as lists or as nothing.
function(_clpc_append_prefixed variable prefix)
  set(expression "")
  foreach(item IN LISTS ARGN)
    if(expression STREQUAL "" AND NOT item MATCHES "\\$<")
      list(APPEND ${variable} "${prefix}${item}")
      continue()
    endif()
    # An expression that holds a list arrives in pieces.
    string(APPEND expression "${item}")
    string(REGEX MATCHALL "\\$<" opened "${expression}")
    string(REGEX MATCHALL ">" closed "${expression}")
    list(LENGTH opened opened)
    list(LENGTH closed closed)
    if(opened GREATER closed)
      string(APPEND expression "$<SEMICOLON>")
    else()
      set(joined "$<JOIN:$<1:${expression}>,$<SEMICOLON>${prefix}>")
      list(APPEND ${variable} "$<$<NOT:$<STREQUAL:${joined},>>:${prefix}${joined}>")
      set(expression "")
    endif()
  endforeach()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# Compiles one source for a target. The caller's `options` are clpc's.
function(_clpc_add_program target source extension folder)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM LAST_ONLY stem)
  get_property(headers TARGET ${target} PROPERTY CLPC_HEADERS)
  if("${stem}.${extension}" IN_LIST headers)
    message(FATAL_ERROR "add_opencl_kernel: ${target} has two kernel files named '${stem}', which "
                        "would both give ${stem}.${extension}. The second is ${source}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY CLPC_HEADERS "${stem}.${extension}")

  set(header "${folder}/${stem}.${extension}")
  set(data "${header}.cpp")
  # The header is only rewritten when a signature changes, so it cannot be the rule's output.
  add_custom_command(
    OUTPUT "${data}"
    BYPRODUCTS "${header}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND clpc::clpc "${source}" -o "${header}" --data "${data}" -MD -MF "${header}.d" ${options}
    DEPENDS "${source}" clpc::clpc
    DEPFILE "${header}.d"
    COMMENT "Compiling the OpenCL program ${stem}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${data}")
endfunction()

# Compiles OpenCL sources into a target, and gives it their headers and the runtime.
function(add_opencl_kernel target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_SOURCE" "STANDARD;NAMESPACE;LANGUAGE"
                        "SOURCES;TARGETS;DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "add_opencl_kernel: '${target}' is not a target")
  endif()
  # An unknown keyword is taken for one more item of the list before it.
  set(strays ${arg_SOURCES} ${arg_TARGETS})
  list(FILTER strays INCLUDE REGEX "^[A-Z_]+$")
  list(PREPEND strays ${arg_UNPARSED_ARGUMENTS})
  if(strays)
    list(GET strays 0 stray)
    message(FATAL_ERROR "add_opencl_kernel: unknown keyword '${stray}'")
  endif()
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "add_opencl_kernel: SOURCES names no file")
  endif()
  if(NOT "${arg_LANGUAGE}" MATCHES "^(C|CXX|)$")
    message(FATAL_ERROR "add_opencl_kernel: LANGUAGE is C or CXX, not '${arg_LANGUAGE}'")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "add_opencl_kernel: the runtime is C++, so the project must enable CXX")
  endif()

  if(NOT arg_TARGETS)
    set(arg_TARGETS ${CLPC_TARGETS})
  endif()
  set(folders)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    list(APPEND folders "${folder}")
  endforeach()
  set(options "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=" "-ffile-prefix-map=${CMAKE_BINARY_DIR}/=")
  _clpc_append_prefixed(options "--target=" ${arg_TARGETS})
  _clpc_append_prefixed(options "-D" ${arg_DEFINITIONS})
  _clpc_append_prefixed(options "-I" ${folders})
  _clpc_append_prefixed(options "-cl-std=" ${arg_STANDARD})
  _clpc_append_prefixed(options "--namespace=" ${arg_NAMESPACE})
  _clpc_append_prefixed(options "" ${arg_OPTIONS})
  if(arg_NO_SOURCE)
    list(APPEND options --no-source)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.clpc")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND folder "/$<CONFIG>")
  endif()
  set(extension hpp)
  if(arg_LANGUAGE STREQUAL "C")
    set(extension h)
  endif()
  foreach(source IN LISTS arg_SOURCES)
    _clpc_add_program(${target} "${source}" ${extension} "${folder}")
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # As properties, since a target cannot mix the two forms of target_link_libraries().
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES clpc::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES clpc::runtime)
endfunction()

cmake_policy(POP)
