if(NOT TARGET clpc_gcl)
  return()
endif()
add_dependencies(clpc_test_support clpc_gcl)

# The tests compile these with Clang, for their blocks. This target is never built: it puts them in
# the compilation database, and their headers beside it, for the linter.
set(samples "${PROJECT_SOURCE_DIR}/compat/samples")
set(kernels "${samples}/square/square.cl" "${samples}/tiles/tiles.cl"
            "${CMAKE_CURRENT_SOURCE_DIR}/calls/calls.cl")
add_custom_command(OUTPUT square.cl.h tiles.cl.h calls.cl.h COMMAND clpc::clpc -emit-gcl ${kernels}
                   DEPENDS ${kernels} clpc::clpc
                   COMMENT "Writing the gcl samples' headers" VERBATIM)
add_custom_target(gcl_headers ALL DEPENDS square.cl.h tiles.cl.h calls.cl.h COMMENT "")
configure_file("${PROJECT_SOURCE_DIR}/compat/include/OpenCL/opencl.h" OpenCL/OpenCL.h COPYONLY)

add_library(gcl_programs OBJECT EXCLUDE_FROM_ALL "${samples}/square/main.c"
                                "${samples}/tiles/main.c" calls/calls.c)
target_compile_options(gcl_programs PRIVATE -fblocks)
target_include_directories(gcl_programs PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(gcl_programs PRIVATE clpc_gcl clpc::runtime)
