clpc_find_headers(xxhash_headers CLPC_XXHASH_INCLUDE_DIR xxhash.h)

clpc_add_library(clpc_base -Os GLOB *.cpp store/*.cpp)
set_source_files_properties(hash.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(clpc_base PUBLIC include)
target_include_directories(clpc_base SYSTEM PRIVATE "${xxhash_headers}")
target_link_libraries(clpc_base PRIVATE ${CMAKE_DL_LIBS})
install(DIRECTORY include/clpc TYPE INCLUDE)

include(../cmake/ZstdDecoder.cmake)
if(CLPC_ZSTD_DECODER)
  target_sources(clpc_base PRIVATE "${CLPC_ZSTD_DECODER}")
else()
  message(STATUS "clpc: with no libzstd.a, the runtime needs the system's zstd for compressed "
                 "bundles, and add_opencl_kernel() compresses none")
  set(name "$<IF:$<PLATFORM_ID:Darwin>,libzstd.1.dylib,libzstd.so.1>")
  set(name "$<IF:$<PLATFORM_ID:Windows>,libzstd.dll,${name}>")
  target_compile_definitions(clpc_base PRIVATE CLPC_LOADS_ZSTD="${name}")
endif()

# Only clpc's own programs start others.
if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_process -O1 GLOB process/*.cpp USES clpc_base)
endif()
