clpc_add_library(clpc_bundle -Os GLOB *.cpp USES clpc_base)
set_source_files_properties(record.cpp PROPERTIES COMPILE_OPTIONS -O2)
# In an object of their own, which a program that only loads bundles leaves out.
set_source_files_properties("${CMAKE_CURRENT_SOURCE_DIR}/merge.cpp"
                            "${CMAKE_CURRENT_SOURCE_DIR}/writer.cpp" PROPERTIES UNITY_GROUP writing)

# Only clpc's own programs compress.
if(CLPC_BUILD_DEVICE_TOOL AND NOT CLPC_WITH_ZSTD)
  clpc_add_library(clpc_compressor -O1 GLOB compressor/compressor.cpp compressor/without_zstd.cpp
                   USES clpc_bundle)
elseif(CLPC_BUILD_DEVICE_TOOL)
  find_path(CLPC_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
  # Static if possible, so that clpc-device runs on machines that lack it.
  find_library(CLPC_ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
  clpc_add_library(clpc_compressor -O1 GLOB compressor/compressor.cpp compressor/with_zstd.cpp
                   USES clpc_bundle "${CLPC_ZSTD_LIBRARY}")
  target_include_directories(clpc_compressor SYSTEM PRIVATE "${CLPC_ZSTD_INCLUDE_DIR}")
  # LLVM and drivers keep to the system's copy.
  target_link_options(clpc_compressor INTERFACE LINKER:--exclude-libs,libzstd.a)
endif()
