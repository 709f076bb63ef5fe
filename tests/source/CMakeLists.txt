file(GLOB sources changes.cpp command.cpp comparison.cpp features.cpp generator.cpp plan.cpp
     preprocessor.cpp tree.cpp)
add_library(include_trees STATIC ${sources})
clpc_test_part(include_trees)
clpc_compile_by_folder(include_trees)
target_include_directories(include_trees PUBLIC ..)
target_link_libraries(include_trees PUBLIC clpc_internal clpc_process)

add_executable(random_includes random_includes.cpp)
clpc_test_part(random_includes)
clpc_link_static_cxx_library(random_includes)
target_compile_definitions(random_includes PRIVATE CLPC="$<TARGET_FILE:clpc::clpc>")
target_link_libraries(random_includes PRIVATE include_trees)
add_dependencies(clpc_tests random_includes)
