find_package(nlohmann_json 3.9 REQUIRED)

# What the layer and the two programs tell each other.
clpc_add_library(clpc_layer_events -Os GLOB events/*.cpp USES clpc_base)
target_link_libraries(clpc_layer_events PRIVATE nlohmann_json::nlohmann_json)
file(RELATIVE_PATH libdir_from_bindir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(
  clpc_layer_events INTERFACE CLPC_LAYER_FROM_BINDIR="${libdir_from_bindir}/libclpc-layer.so")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

clpc_add_library(clpc_layer_hooks -O1 GLOB hooks/*.cpp
                 USES clpc_layer_events clpc_recording_files clpc_internal)

# It exports the layer's two functions, and the loader's own under their versions.
file(STRINGS entry/entry_points.inc entries REGEX "^CLPC_ENTRY")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS entry/entry_points.inc)
set(exports "CLPC_LAYER { global: clGetLayerInfo; clInitLayer; local: *; };\n")
foreach(version 1.0 1.1 1.2 2.0 2.1 2.2 3.0)
  string(REPLACE "." "" digits ${version})
  set(names ${entries})
  list(FILTER names INCLUDE REGEX " ${digits}\\)$")
  list(TRANSFORM names REPLACE "^CLPC_ENTRY\\(([^,]*),.*" "\\1")
  string(APPEND exports "OPENCL_${version} { ${names}; };\n")
endforeach()
file(GENERATE OUTPUT exports.map CONTENT "${exports}")

# It is where clpc looks for it, in the build folder as in an installation.
add_library(clpc_layer MODULE entry/entry.cpp)
clpc_set_warnings(clpc_layer)
clpc_link_static_cxx_library(clpc_layer)
set_target_properties(
  clpc_layer PROPERTIES OUTPUT_NAME clpc-layer
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin/${libdir_from_bindir}")
target_link_libraries(clpc_layer PRIVATE clpc_layer_hooks)
target_link_options(clpc_layer PRIVATE "LINKER:--gc-sections,-z,nodelete"
                    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
install(TARGETS clpc_layer LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
