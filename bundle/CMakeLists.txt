clpc_add_library(clpc_bundle -Os GLOB *.cpp */*.cpp USES clpc_base)
