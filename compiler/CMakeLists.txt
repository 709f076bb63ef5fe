find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLPC_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_path(CLPC_CLANG_HEADERS opencl-c-base.h HINTS "${LLVM_LIBRARY_DIR}/clang/22/include"
          NO_DEFAULT_PATH REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Sets up a target that is built from this folder's sources. Further arguments are headers to
# precompile, since reading them is most of the time that a file takes.
function(clpc_compiler_part target)
  clpc_set_warnings(${target})
  target_compile_features(${target} PRIVATE cxx_std_20)
  # The time goes to Clang and LLVM, which are built already. More than this only slows the build.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  target_compile_definitions(${target} PRIVATE CLPC_VERSION="${PROJECT_VERSION}"
                                               CLPC_CLANG_HEADERS="${CLPC_CLANG_HEADERS}")
  target_include_directories(${target} PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE clpc_internal SPIRV-Tools-static fmt::fmt CLI11::CLI11
                                          nlohmann_json::nlohmann_json)
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <optional>
                            <set> <sstream> <string> <vector> <fmt/core.h> ${ARGN})
endfunction()

file(GLOB_RECURSE on_clang CONFIGURE_DEPENDS frontend/*.cpp checks/barriers/*.cpp
     checks/syntax/*.cpp)
add_library(clpc_on_clang OBJECT ${on_clang})
clpc_compiler_part(clpc_on_clang <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
                   <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)
# GCC sees a null `this` on a path of Clang's LazyOffsetPtr that is never taken.
set_source_files_properties(frontend/type_reader.cpp PROPERTIES COMPILE_OPTIONS -Wno-nonnull)

file(GLOB_RECURSE on_llvm CONFIGURE_DEPENDS targets/amd/*.cpp targets/gpu/*.cpp targets/nvidia/*.cpp
     targets/spirv/*.cpp)
add_library(clpc_on_llvm OBJECT ${on_llvm})
clpc_compiler_part(clpc_on_llvm <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
set_property(
  SOURCE targets/amd/amd.cpp
  PROPERTY COMPILE_DEFINITIONS CLPC_LLVM_PROGRAMS="${LLVM_TOOLS_BINARY_DIR}"
           CLPC_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${on_clang} ${on_llvm})
add_executable(clpc_compiler ${sources})
add_executable(clpc::clpc ALIAS clpc_compiler)
add_dependencies(clpc_compiler clpc_device)
clpc_compiler_part(clpc_compiler)
set_target_properties(
  clpc_compiler PROPERTIES OUTPUT_NAME clpc EXPORT_NAME clpc INSTALL_RPATH_USE_LINK_PATH ON
                           RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(clpc_compiler PRIVATE clpc_on_clang clpc_on_llvm "${CLPC_CLANG_LIBRARY}" LLVM)
install(TARGETS clpc_compiler EXPORT clpc)
