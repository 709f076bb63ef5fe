# What the runtime needs in order to find a program in a recording.
clpc_add_library(clpc_recording -Os GLOB *.cpp capture/*.cpp format_1/*.cpp
                 USES clpc_source clpc_devices)

# A recording's files, for the layer and the two programs.
if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_recording_files -Os GLOB files/*.cpp USES clpc_recording clpc_device_json)
endif()
