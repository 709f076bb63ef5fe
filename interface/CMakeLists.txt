find_package(fmt REQUIRED)

clpc_add_library(clpc_interface -O1 GLOB *.cpp USES clpc_bundle fmt::fmt)
target_compile_features(clpc_interface PUBLIC cxx_std_20)
