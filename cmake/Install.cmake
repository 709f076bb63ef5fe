# The installed package's CMake and pkg-config files. Each folder installs its own targets.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/clpc")
write_basic_package_version_file(clpcConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clpc NAMESPACE clpc:: FILE clpcTargets.cmake DESTINATION "${package_folder}")
install(FILES cmake/AddOpenCLKernel.cmake cmake/clpcConfig.cmake
              "${PROJECT_BINARY_DIR}/clpcConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH prefix_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/clpc.pc.in clpc.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clpc.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
