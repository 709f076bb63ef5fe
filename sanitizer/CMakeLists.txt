clpc_add_library(clpc_sanitizer -Os GLOB *.cpp USES clpc_devices)
