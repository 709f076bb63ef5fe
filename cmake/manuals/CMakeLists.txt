# The man page and the shell completion are made from what the programs' --help says.
set(programs clpc clpc-device clpc-offline)
if(CLPC_BUILD_GCL)
  list(APPEND programs openclc)
endif()
list(JOIN programs " " names)
add_custom_command(
  OUTPUT clpc.1 clpc.bash
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=$<TARGET_FILE_DIR:clpc_compiler>" "-DPROGRAMS=${names}"
          "-DVERSION=${PROJECT_VERSION}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Generate.cmake"
  DEPENDS clpc_compiler clpc_device clpc_offline Generate.cmake clpc.1.in clpc.bash.in
  COMMENT "Writing the man page and the shell completion"
  VERBATIM)
set(page "${CMAKE_CURRENT_BINARY_DIR}/clpc.1")
set(completion "${CMAKE_CURRENT_BINARY_DIR}/clpc.bash")
add_custom_target(clpc_manuals ALL DEPENDS "${page}" "${completion}" COMMENT "")

if(CLPC_BUILD_GCL)
  add_dependencies(clpc_manuals clpc_openclc)
endif()

foreach(program IN LISTS programs)
  install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" RENAME ${program}.1)
  install(FILES "${completion}"
          DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions" RENAME ${program})
endforeach()
