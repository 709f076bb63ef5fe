# For projects that were written for Apple's openclc: see docs/openclc.md.

file(GLOB sources CONFIGURE_DEPENDS openclc/*.cpp)
target_sources(clpc_compiler PRIVATE ${sources})
set_source_files_properties(
  "${PROJECT_SOURCE_DIR}/compiler/command/main.cpp" ${sources} TARGET_DIRECTORY clpc_compiler
  PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}"
             COMPILE_DEFINITIONS CLPC_WITH_OPENCLC)

set(link "$<TARGET_FILE_DIR:clpc_compiler>/openclc")
add_custom_command(OUTPUT link.stamp COMMAND "${CMAKE_COMMAND}" -E create_symlink clpc "${link}"
                   COMMAND "${CMAKE_COMMAND}" -E touch link.stamp DEPENDS clpc_compiler
                   COMMENT "Linking openclc to clpc" VERBATIM)
add_custom_target(clpc_openclc ALL DEPENDS link.stamp COMMENT "")
add_dependencies(clpc_manuals clpc_openclc)
install(FILES "${link}" TYPE BIN)

add_subdirectory(library)
