# How a target with kernels gets the runtime, and whether its users get it too.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Puts a copy of the runtime into a static library, after each time that it is made.
function(_clpc_embed_runtime target)
  get_property(home TARGET ${target} PROPERTY BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "add_opencl_kernel: the first call with PRIVATE for the static library "
                        "${target} must be in the folder that adds it")
  endif()
  if(APPLE OR MSVC OR NOT CMAKE_OBJCOPY OR NOT CMAKE_NM)
    message(FATAL_ERROR "add_opencl_kernel: PRIVATE on a static library needs GNU's or LLVM's ar, "
                        "nm and objcopy. Make ${target} a shared library")
  endif()
  # objcopy cannot rename within the code that waits for the linker.
  target_compile_options(${target} PRIVATE -fno-lto)
  add_custom_command(
    TARGET ${target} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:${target}>"
            "-DRUNTIME=$<TARGET_FILE:clpc::runtime>" "-DOWNER=${PROJECT_NAME}_${target}"
            "-DAR=${CMAKE_AR}" "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedRuntime.cmake"
    COMMENT "Embedding clpc's runtime in ${target}"
    VERBATIM)
  # By their plain names, so that the library's package need find nothing.
  set(system_libraries ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})
  list(TRANSFORM system_libraries REPLACE ".+" "$<LINK_ONLY:\\0>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${system_libraries})
endfunction()

# Sets `embedded` to the file that the target then holds a copy of, or to nothing.
function(_clpc_link_runtime target is_private embedded)
  get_property(type TARGET ${target} PROPERTY TYPE)
  set(${embedded} "" PARENT_SCOPE)
  if(is_private AND type STREQUAL "STATIC_LIBRARY")
    set(${embedded} "$<TARGET_FILE:clpc::runtime>" PARENT_SCOPE)
  endif()
  get_property(earlier TARGET ${target} PROPERTY CLPC_PRIVATE)
  if(earlier STREQUAL is_private)
    return()
  elseif(NOT "${earlier}" STREQUAL "")
    message(FATAL_ERROR "add_opencl_kernel: give PRIVATE to all calls for ${target}, or to none")
  endif()
  set_property(TARGET ${target} PROPERTY CLPC_PRIVATE ${is_private})

  # As properties, since a target cannot mix the two forms of target_link_libraries().
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES clpc::runtime)
  if(NOT is_private)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES clpc::runtime)
    return()
  endif()

  target_compile_definitions(${target} PRIVATE CLPC_PRIVATE)
  # GCC exports some of the standard library's member templates even for hidden types.
  get_property(is_chosen TARGET ${target} PROPERTY VISIBILITY_INLINES_HIDDEN SET)
  if(NOT is_chosen)
    set_property(TARGET ${target} PROPERTY VISIBILITY_INLINES_HIDDEN ON)
  endif()
  # GCC would warn of each struct of the user's that has a member of a hidden type.
  set(is_hidden "$<STREQUAL:$<TARGET_PROPERTY:${target},CXX_VISIBILITY_PRESET>,hidden>")
  set(would_warn "$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<NOT:${is_hidden}>>")
  target_compile_options(${target} PRIVATE "$<${would_warn}:-Wno-attributes>")
  if(type STREQUAL "OBJECT_LIBRARY")
    message(FATAL_ERROR "add_opencl_kernel: PRIVATE needs a target that can hold the runtime, and "
                        "${target} is an object library")
  elseif(type STREQUAL "STATIC_LIBRARY")
    _clpc_embed_runtime(${target})
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # The standard library's templates that the runtime instantiates.
    target_link_options(${target} PRIVATE "LINKER:--exclude-libs=$<TARGET_FILE_NAME:clpc::runtime>")
  endif()
endfunction()

cmake_policy(POP)
