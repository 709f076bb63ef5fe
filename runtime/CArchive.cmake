# libclpc-c-static.a: the C interface with private copies of all the C++ that it needs. With it,
# clpc.pc need not name libstdc++, which would cancel a program's -static-libstdc++.
set(cxx_archive "${CLPC_CXX_ARCHIVE}") # A release's toolchain names its own.
if(NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                  OUTPUT_VARIABLE cxx_archive OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux" AND "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES
        AND EXISTS "${cxx_archive}" AND CMAKE_OBJCOPY AND PROJECT_IS_TOP_LEVEL)
   OR CMAKE_CONFIGURATION_TYPES OR CMAKE_INTERPROCEDURAL_OPTIMIZATION
   OR CMAKE_CXX_FLAGS MATCHES "-flto")
  return()
endif()

# Only weak symbols can be made local, and only outside the groups that a linker merges.
add_custom_command(
  OUTPUT libclpc-c-static.a
  COMMAND "${CMAKE_LINKER}" -r --force-group-allocation -u clpc_load $<TARGET_FILE:clpc_runtime>
          "${cxx_archive}" -o c_interface.o
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --weaken-symbol=_Z* c_interface.o
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=clpc_* c_interface.o
  COMMAND "${CMAKE_AR}" rcs libclpc-c-static.a c_interface.o
  DEPENDS clpc_runtime
  COMMENT "Linking the self-contained C interface"
  VERBATIM)
add_custom_target(clpc_c_archive ALL DEPENDS libclpc-c-static.a COMMENT "")
add_dependencies(clpc_c clpc_c_archive)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/libclpc-c-static.a" TYPE LIB)
