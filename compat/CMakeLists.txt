# For projects that were written for Apple's openclc: see docs/openclc.md.

clpc_add_library(clpc_openclc_library -Og GLOB openclc/*.cpp USES clpc_commands)
target_sources(clpc_compiler_module PRIVATE clpc_main.cpp)
target_link_libraries(clpc_compiler_module PRIVATE clpc_openclc_library)

set(link "$<TARGET_FILE_DIR:clpc_compiler>/openclc")
add_custom_command(OUTPUT link.stamp COMMAND "${CMAKE_COMMAND}" -E create_symlink clpc "${link}"
                   COMMAND "${CMAKE_COMMAND}" -E touch link.stamp DEPENDS clpc_compiler
                   COMMENT "Linking openclc to clpc" VERBATIM)
add_custom_target(clpc_openclc ALL DEPENDS link.stamp COMMENT "")
install(FILES "${link}" TYPE BIN)

add_subdirectory(gcl)
