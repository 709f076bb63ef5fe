file(GENERATE OUTPUT bundle_folders CONTENT
     "\"-I$<JOIN:$<TARGET_PROPERTY:clpc_bundle,INCLUDE_DIRECTORIES>,\" \"-I>\"\n")

add_executable(clpc_with_toy toy/toy.cpp)
clpc_test_part(clpc_with_toy)
target_link_libraries(clpc_with_toy PRIVATE clpc_commands)
add_dependencies(clpc_tests clpc_with_toy)
