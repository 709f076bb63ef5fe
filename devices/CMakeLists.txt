clpc_add_library(clpc_devices -Os GLOB *.cpp USES clpc_bundle)

if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_ptxas -O1 GLOB tools/ptxas.cpp USES clpc_devices clpc_process)
  clpc_find_header_library(nlohmann_json 3.9 nlohmann/json.hpp)
  clpc_add_library(clpc_device_json -Os GLOB json/*.cpp
                   USES clpc_devices nlohmann_json::nlohmann_json)
endif()
if(CLPC_BUILD_COMPILER)
  clpc_add_library(clpc_device_tools -O1 GLOB tools/device_tool.cpp USES clpc_ptxas)
endif()
