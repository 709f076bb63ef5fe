clpc_add_library(clpc_devices -Os GLOB *.cpp USES clpc_bundle)

if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_ptxas -O1 GLOB ptxas/*.cpp USES clpc_devices clpc_process)
endif()
