# Sets CLPC_ZSTD_DECODER to an object file with a private copy of zstd's decoder, which goes into
# the runtime's archive. So a program links nothing more, and may have a zstd of its own. It is
# empty where no such file can be made, as in a cross build with no libzstd.a for its target.
include(CheckCSourceCompiles)

find_library(CLPC_ZSTD_LIBRARY NAMES libzstd.a zstd)
set(CLPC_ZSTD_DECODER "" CACHE INTERNAL "")
if(NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CLPC_ZSTD_LIBRARY MATCHES "\\.a$"))
  return()
endif()

set(folder "${CMAKE_CURRENT_BINARY_DIR}/zstd")
file(REMOVE_RECURSE "${folder}")
configure_file("${CLPC_ZSTD_LIBRARY}" "${folder}/libzstd.a" COPYONLY)
set(quietly WORKING_DIRECTORY "${folder}" OUTPUT_QUIET ERROR_QUIET)
set(wanted "")
set(private_names "")
foreach(name ZSTD_decompress ZSTD_findFrameCompressedSize)
  list(APPEND wanted -u ${name})
  list(APPEND private_names --redefine-sym=${name}=private_clpc_${name}
       --keep-global-symbol=private_clpc_${name})
endforeach()

# The formats from before zstd 1.0 would add 100 KB. base/decompress.cpp lets none of them through.
foreach(version 1 2 3 4 5 6 7)
  execute_process(COMMAND "${CMAKE_AR}" d libzstd.a zstd_v0${version}.o zstd_v0${version}.c.o
                          ${quietly})
endforeach()
execute_process(COMMAND "${CMAKE_LINKER}" -r ${wanted} libzstd.a -o all.o ${quietly})
execute_process(COMMAND "${CMAKE_OBJCOPY}" ${private_names} --wildcard --weaken-symbol=Z*v0* all.o
                        decoder.o ${quietly})

# It must be for this target, and fit for a shared library.
set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_LIBRARIES "${folder}/decoder.o")
set(CMAKE_REQUIRED_FLAGS "-fPIC -shared")
unset(CLPC_ZSTD_DECODER_LINKS CACHE)
check_c_source_compiles(
  "__attribute__((visibility(\"hidden\"))) int private_clpc_ZSTD_decompress(void);
   int main(void) { return private_clpc_ZSTD_decompress(); }"
  CLPC_ZSTD_DECODER_LINKS)
if(CLPC_ZSTD_DECODER_LINKS)
  set(decoder "${CMAKE_CURRENT_BINARY_DIR}/zstd_decoder.o")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different decoder.o "${decoder}" ${quietly})
  set(CLPC_ZSTD_DECODER "${decoder}" CACHE INTERNAL "")
endif()
