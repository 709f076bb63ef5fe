clpc_add_library(clpc_bundle -Os GLOB *.cpp USES clpc_base)
