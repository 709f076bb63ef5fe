# What find_package(clpc) reads.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/clpcTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddOpenCLKernel.cmake")
