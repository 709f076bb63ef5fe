# The runtime reads signatures too, so these need nothing that it does not.
clpc_add_library(clpc_signatures -Os GLOB encoding.cpp interface.cpp USES clpc_bundle)

if(CLPC_BUILD_COMPILER)
  find_package(fmt REQUIRED)
  clpc_add_library(clpc_interface -O1 GLOB compare.cpp USES clpc_signatures fmt::fmt)
  target_compile_features(clpc_interface PUBLIC cxx_std_20)
endif()
