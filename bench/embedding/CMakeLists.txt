add_benchmark(embedding)
target_compile_definitions(embedding PRIVATE CLPC="$<TARGET_FILE:clpc::clpc>"
                                             CLPC_INCLUDE="${PROJECT_SOURCE_DIR}/runtime/include")
add_dependencies(embedding clpc_compiler)
