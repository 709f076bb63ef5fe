# fmt for a release. Debian has no static form of it, so tools/start_up.hpp has what clpc calls.
if(NOT TARGET fmt::fmt)
  add_library(fmt::fmt INTERFACE IMPORTED)
endif()
