add_benchmark(compiling)
target_compile_definitions(compiling PRIVATE CLPC="$<TARGET_FILE:clpc::clpc>")
add_dependencies(compiling clpc_compiler)
