clpc_add_library(clpc_source -Os GLOB *.cpp USES clpc_base)
# In an object of its own, since a program that only loads bundles needs no other.
set_source_files_properties("${CMAKE_CURRENT_SOURCE_DIR}/image_text.cpp"
                            PROPERTIES UNITY_GROUP image_text)
# Replaying reads every header of a program, at each start.
set_source_files_properties(directives.cpp PROPERTIES COMPILE_OPTIONS -O2)
