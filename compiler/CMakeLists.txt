find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLPC_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_path(CLPC_CLANG_HEADERS opencl-c-base.h HINTS "${LLVM_LIBRARY_DIR}/clang/22/include"
          NO_DEFAULT_PATH REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(clpc_compiler ${sources})
add_executable(clpc::clpc ALIAS clpc_compiler)
add_dependencies(clpc_compiler clpc_device)
clpc_set_warnings(clpc_compiler)
set_target_properties(
  clpc_compiler PROPERTIES OUTPUT_NAME clpc EXPORT_NAME clpc INSTALL_RPATH_USE_LINK_PATH ON
                           RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_features(clpc_compiler PRIVATE cxx_std_20)
# The time goes to Clang and LLVM, which are built already. More than this only slows the build.
target_compile_options(clpc_compiler PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# GCC sees a null `this` on a path of Clang's LazyOffsetPtr that is never taken.
set_source_files_properties(frontend/type_reader.cpp PROPERTIES COMPILE_OPTIONS -Wno-nonnull)
target_compile_definitions(clpc_compiler PRIVATE CLPC_VERSION="${PROJECT_VERSION}"
                                                 CLPC_CLANG_HEADERS="${CLPC_CLANG_HEADERS}")
set_property(
  SOURCE targets/amd/amd.cpp
  PROPERTY COMPILE_DEFINITIONS CLPC_LLVM_PROGRAMS="${LLVM_TOOLS_BINARY_DIR}"
           CLPC_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
target_include_directories(clpc_compiler PRIVATE .)
target_include_directories(clpc_compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(
  clpc_compiler PRIVATE clpc_internal "${CLPC_CLANG_LIBRARY}" LLVM SPIRV-Tools-static fmt::fmt
                        CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS clpc_compiler EXPORT clpc)
