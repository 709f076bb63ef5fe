# The programs and libraries of a release, as the component `release`. scripts/release links them
# in a build of their own, with portable/toolchain.cmake.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(NOT EXISTS "${LLVM_LIBRARY_DIR}/liblldELF.a")
  return()
endif()

clpc_add_library(clpc_standalone_main -O1 GLOB standalone.cpp ../compat/clpc_main.cpp
                 USES clpc_openclc_library clpc_offline_command)
set_target_properties(clpc_standalone_main PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)

# Appends to `archives` the file of `target` and of each library of clpc's that it uses. Those of
# base/ are left out: they call the system, and so are compiled for the glibc that they will run on.
function(clpc_list_archives target)
  set(folder "")
  if(target MATCHES "^clpc_")
    get_target_property(folder ${target} SOURCE_DIR)
  endif()
  set(archive "$<TARGET_FILE:${target}>")
  if(NOT folder OR folder STREQUAL "${PROJECT_SOURCE_DIR}/base" OR archive IN_LIST archives)
    return()
  endif()
  list(APPEND archives "${archive}")
  get_property(used TARGET ${target} PROPERTY LINK_LIBRARIES)
  foreach(each IN LISTS used)
    clpc_list_archives("${each}")
  endforeach()
  set(archives "${archives}" PARENT_SCOPE)
endfunction()

set(archives "")
if(NOT CLPC_RELEASE_PROCESSOR)
  # A release for this processor takes these as it takes Debian's LLVM, and does not compile them
  # again, which would take minutes.
  clpc_list_archives(clpc_standalone_main)
  if(NOT CMAKE_CONFIGURATION_TYPES)
    file(GENERATE OUTPUT archives.txt CONTENT "${archives}")
  endif()
  return()
endif()

add_executable(clpc_standalone portable/old_glibc.c)
clpc_set_warnings(clpc_standalone)
if(CLPC_RELEASE_ARCHIVES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CLPC_RELEASE_ARCHIVES}")
  file(READ "${CLPC_RELEASE_ARCHIVES}" archives)
  find_package(SPIRV-Tools REQUIRED)
  target_link_libraries(clpc_standalone PRIVATE ${archives} clpc_process LLVM SPIRV-Tools-static)
else()
  target_link_libraries(clpc_standalone PRIVATE clpc_standalone_main)
endif()
# The compile cache knows a program by its build id.
target_link_options(clpc_standalone PRIVATE -no-pie -s LINKER:--gc-sections,--build-id)
set_target_properties(clpc_standalone PROPERTIES OUTPUT_NAME clpc LINKER_LANGUAGE CXX)

# It has a C++ library of its own, which must not mix with the application's.
file(GENERATE OUTPUT c_exports.map CONTENT "{ global: clpc_*; local: *; };\n")
target_link_options(clpc_c PRIVATE LINKER:--gc-sections
                    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/c_exports.map")

add_custom_target(clpc_release COMMENT "")
add_dependencies(clpc_release clpc_standalone clpc_device clpc_runtime clpc_c clpc_layer)

set(release COMPONENT release EXCLUDE_FROM_ALL)
install(TARGETS clpc_standalone clpc_device DESTINATION bin ${release})
install(TARGETS clpc_runtime clpc_c clpc_layer DESTINATION lib ${release})
install(TARGETS clpc_stand_in DESTINATION lib/clpc/stand-in ${release})
install(FILES "${PROJECT_BINARY_DIR}/runtime/libclpc-c-static.a" DESTINATION lib ${release})
install(FILES "${CLPC_CLANG_HEADERS}/opencl-c-base.h" DESTINATION lib/clpc ${release})
install(DIRECTORY "${PROJECT_SOURCE_DIR}/bazel" DESTINATION . ${release} PATTERN root EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/bazel/root/" DESTINATION . ${release})
