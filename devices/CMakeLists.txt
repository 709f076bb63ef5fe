clpc_add_library(clpc_devices -Os GLOB *.cpp USES clpc_bundle)

if(CLPC_BUILD_DEVICE_TOOL)
  clpc_add_library(clpc_device_tools -O1 GLOB tools/*.cpp USES clpc_devices clpc_process)
  find_package(nlohmann_json 3.9 REQUIRED)
  clpc_add_library(clpc_device_json -Os GLOB json/*.cpp
                   USES clpc_devices nlohmann_json::nlohmann_json)
endif()
