# The installed package's CMake and pkg-config files. Each folder installs its own targets.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/clpc")
write_basic_package_version_file(clpcConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clpc NAMESPACE clpc:: FILE clpcTargets.cmake DESTINATION "${package_folder}")
install(FILES cmake/AddOpenCLKernel.cmake cmake/EmbedRuntime.cmake cmake/HostCompiler.cmake
              cmake/KernelArguments.cmake cmake/LinkRuntime.cmake
              cmake/Bindings.cmake cmake/SanitizedTest.cmake cmake/clpcConfig.cmake
              "${PROJECT_BINARY_DIR}/clpcConfigVersion.cmake"
        DESTINATION "${package_folder}")
install(DIRECTORY cmake/editor DESTINATION "${package_folder}")

clpc_install_pkg_config(cmake/clpc.pc.in)

# Projects compile these with their own.
install(DIRECTORY bindings/java DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/clpc")

install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/clpc")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/clpc")
