clpc_add_library(clpc_devices -Os GLOB *.cpp USES clpc_bundle)

if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_device_tools -O1 GLOB tools/*.cpp USES clpc_devices clpc_process)
endif()
