add_benchmark(check_speed)
target_include_directories(check_speed PRIVATE ..)
target_compile_definitions(check_speed PRIVATE CLPC_PROGRAM="$<TARGET_FILE:clpc::clpc>")
add_dependencies(check_speed clpc_compiler)
