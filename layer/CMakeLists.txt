# What the layer and the two programs tell each other.
clpc_add_library(clpc_layer_events -Os GLOB events/*.cpp USES clpc_base)
file(RELATIVE_PATH libdir_from_bindir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
if(WIN32)
  set(layer_file clpc-layer.dll)
  set(stand_in_file OpenCL.dll)
else()
  set(layer_file libclpc-layer.so)
  set(stand_in_file libOpenCL.so)
endif()
target_compile_definitions(
  clpc_layer_events INTERFACE CLPC_LIBDIR_FROM_BINDIR="${libdir_from_bindir}"
                              CLPC_LAYER_FILE="${layer_file}" CLPC_STAND_IN_FILE="${stand_in_file}")
if(NOT CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$")
  return()
endif()

clpc_add_library(clpc_layer_hooks -O1 GLOB hooks/*.cpp posing/*.cpp verifying/*.cpp sanitizing/*.cpp
                 USES clpc_layer_events clpc_recording_files clpc_internal clpc_process
                      clpc_sanitizer)

# It exports the layer's functions, and the loader's own under their versions.
file(STRINGS hooks/entry_points.inc entries REGEX "^CLPC_ENTRY")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hooks/entry_points.inc)
set(exports "CLPC_LAYER { global: clGetLayerInfo; clInitLayer*; local: *; };\n")
string(APPEND exports "OPENCL_3.1 { clGetKernelSuggestedLocalWorkSize; };\n")
foreach(version 1.0 1.1 1.2 2.0 2.1 2.2 3.0)
  string(REPLACE "." "" digits ${version})
  set(names ${entries})
  list(FILTER names INCLUDE REGEX " ${digits}\\)$")
  list(TRANSFORM names REPLACE "^CLPC_ENTRY\\(([^,]*),.*" "\\1")
  string(APPEND exports "OPENCL_${version} { ${names}; };\n")
endforeach()
file(GENERATE OUTPUT exports.map CONTENT "${exports}")
list(TRANSFORM entries REPLACE "^CLPC_ENTRY\\(([^,]*),.*" "\\1")
list(PREPEND entries EXPORTS clGetLayerInfo clInitLayer clInitLayerWithProperties
     clGetKernelSuggestedLocalWorkSize)
list(JOIN entries "\n" exports)
file(GENERATE OUTPUT exports.def CONTENT "${exports}\n")

add_library(clpc_layer_entry OBJECT entry/entry.cpp entry/table.cpp)
clpc_set_warnings(clpc_layer_entry)
set_target_properties(clpc_layer_entry PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(clpc_layer_entry PRIVATE clpc_layer_hooks)

# Links the layer under a name. It is where clpc looks for it, in the build folder as in an
# installation.
function(clpc_add_layer target name folder)
  add_library(${target} MODULE)
  clpc_link_static_cxx_library(${target})
  set(directory "${PROJECT_BINARY_DIR}/bin/${libdir_from_bindir}/${folder}")
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${name}
                                             LIBRARY_OUTPUT_DIRECTORY "${directory}")
  target_link_libraries(${target} PRIVATE clpc_layer_entry clpc_layer_hooks)
  target_link_options(${target} PRIVATE LINKER:--gc-sections)
  if(WIN32)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/exports.def")
  else()
    target_link_options(${target} PRIVATE LINKER:-z,nodelete
                        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
  endif()
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/${folder}")
endfunction()

clpc_add_layer(clpc_layer ${layer_file} .)

# Once it is preloaded, a library with the loader's own name wins over any search path. It has a
# folder of its own, where ldconfig cannot take it for the loader.
clpc_add_layer(clpc_stand_in ${stand_in_file} clpc/stand-in)
if(NOT WIN32)
  target_link_options(clpc_stand_in PRIVATE LINKER:-soname,libOpenCL.so.1)
endif()
add_dependencies(clpc_layer clpc_stand_in)
