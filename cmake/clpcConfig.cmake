# What find_package(clpc) reads.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(clpc_FOUND FALSE)
  set(clpc_NOT_FOUND_MESSAGE "clpc needs CMake 3.21 or later")
  return()
endif()

if(NOT TARGET clpc::runtime)
  include(CMakeFindDependencyMacro)
  # A project for Python or Java has no compiler to look with, and links nothing.
  if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
    find_dependency(Threads)
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/clpcTargets.cmake")
  # add_opencl_kernel() can be called in any folder, for a target of any other.
  foreach(_clpc_target clpc::runtime clpc::c clpc::clpc clpc::device)
    if(TARGET ${_clpc_target})
      set_property(TARGET ${_clpc_target} PROPERTY IMPORTED_GLOBAL TRUE)
    endif()
  endforeach()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/AddOpenCLKernel.cmake")
