# fmt for a release. Debian has no static form of it, so standalone.cpp has what clpc calls.
if(NOT TARGET fmt::fmt)
  add_library(fmt::fmt INTERFACE IMPORTED)
endif()
