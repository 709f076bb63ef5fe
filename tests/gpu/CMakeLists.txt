add_library(stand_in_gpu MODULE stand_in_gpu.c)
clpc_test_part(stand_in_gpu)
add_dependencies(clpc_tests stand_in_gpu)
