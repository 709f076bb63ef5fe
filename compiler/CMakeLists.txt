find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLPC_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_path(CLPC_CLANG_HEADERS opencl-c-base.h HINTS "${LLVM_LIBRARY_DIR}/clang/22/include"
          NO_DEFAULT_PATH REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(fmt REQUIRED)

# All that a command needs if the cache has its programs.
clpc_add_library(clpc_without_llvm -O2 GLOB options/*.cpp cache/*.cpp emit/*.cpp usage/*.cpp
                 USES clpc_compressor clpc_device_tools clpc_interface clpc_sanitizer clpc_source)

# A part of the compiler. HEADERS are precompiled, since reading them is most of a file's time.
function(clpc_compiler_part target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS")
  clpc_add_library(${target} -O1 ${arg_UNPARSED_ARGUMENTS})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target} PRIVATE CLPC_CLANG_HEADERS="${CLPC_CLANG_HEADERS}")
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PUBLIC "${CLPC_CLANG_LIBRARY}" LLVM)
  target_precompile_headers(${target} PRIVATE ${arg_HEADERS})
endfunction()

clpc_compiler_part(
  clpc_front_end GLOB frontend/*.cpp checks/*.cpp checks/*/*.cpp
  USES clpc_without_llvm
  HEADERS <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
          <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)
# All as one file, since Clang's headers take longer than the folders' own code.
get_target_property(sources clpc_front_end SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP all)
set_target_properties(clpc_front_end PROPERTIES DISABLE_PRECOMPILE_HEADERS ${CLPC_UNITY_BUILD})
# GCC sees a null `this` on a path of Clang's LazyOffsetPtr that is never taken.
target_compile_options(clpc_front_end PRIVATE -Wno-nonnull)

clpc_compiler_part(
  clpc_targets GLOB backend/*.cpp backend/*/*.cpp targets/*.cpp targets/*/*.cpp targets/*/*/*.cpp
                    instrumenting/*.cpp simulation/*.cpp
  USES clpc_front_end SPIRV-Tools-static
  HEADERS <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
include(targets/spirv/binary/Grammar.cmake)
clpc_write_grammar("${CMAKE_CURRENT_BINARY_DIR}/grammar")
target_include_directories(clpc_targets PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/grammar")
target_compile_definitions(
  clpc_targets PRIVATE CLPC_LLVM_PROGRAMS="${LLVM_TOOLS_BINARY_DIR}"
                       CLPC_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

clpc_compiler_part(clpc_compiler_library USES clpc_targets
                   GLOB source/*.cpp link/*.cpp pipeline/*.cpp)
# The compile cache knows a program by this.
target_link_options(clpc_compiler_library INTERFACE LINKER:--build-id)
