# The same program for this system. windows_test.cpp builds it for Windows.
add_executable(plain_application application.c)
clpc_test_part(plain_application)
target_link_libraries(plain_application PRIVATE OpenCL::OpenCL)
add_dependencies(clpc_tests plain_application)
