# Settings for clpc's own targets. Not installed.

option(CLPC_WERROR "Treat warnings in clpc's own code as errors" OFF)

# Turns on the warnings that clpc's code is free of.
function(clpc_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic
                                           $<$<BOOL:${CLPC_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF C_EXTENSIONS OFF)
endfunction()

# A driver that brings a newer libstdc++, as Intel's does, cannot load into a process that already
# has the system's.
function(clpc_link_static_cxx_library target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()
