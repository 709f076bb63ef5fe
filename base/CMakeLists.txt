clpc_find_headers(xxhash_headers CLPC_XXHASH_INCLUDE_DIR xxhash.h)

if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

clpc_add_library(clpc_base -Os GLOB *.cpp ${system}/*.cpp store/*.cpp zstd/*.cpp)
file(GLOB decoder zstd/*.cpp)
set_source_files_properties(hash.cpp ${decoder} PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(clpc_base PUBLIC include)
target_include_directories(clpc_base SYSTEM PRIVATE "${xxhash_headers}")
target_link_libraries(clpc_base PRIVATE ${CMAKE_DL_LIBS})
install(DIRECTORY include/clpc TYPE INCLUDE)

# Only clpc's own programs start others.
if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_process -O1 GLOB process/*.cpp process/${system}/*.cpp USES clpc_base)
endif()
