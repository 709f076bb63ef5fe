add_library(stand_in_gpu MODULE stand_in_gpu.c)
clpc_test_part(stand_in_gpu)
add_dependencies(clpc_tests stand_in_gpu)

add_executable(clpc_nvidia_on_cpu on_cpu/on_cpu.cpp)
clpc_test_part(clpc_nvidia_on_cpu)
target_link_libraries(clpc_nvidia_on_cpu PRIVATE clpc_commands)
add_dependencies(clpc_device_tests clpc_nvidia_on_cpu)

set_property(SOURCE usage_test.cpp TARGET_DIRECTORY clpc_tests
             PROPERTY COMPILE_DEFINITIONS "CLPC_NVDISASM_PREFIX=\"${extra}/nvdisasm\"")

if(EXISTS "${extra}/comgr/lib/libamd_comgr.so")
  add_executable(ask_comgr ask_comgr.c)
  clpc_test_part(ask_comgr)
  target_include_directories(ask_comgr SYSTEM PRIVATE "${extra}/comgr/include")
  target_compile_definitions(ask_comgr PRIVATE CLPC_CLANG_HEADERS="${CLPC_CLANG_HEADERS}")
  target_link_libraries(ask_comgr PRIVATE "${extra}/comgr/lib/libamd_comgr.so")
  target_link_options(ask_comgr PRIVATE LINKER:--allow-shlib-undefined)
  add_dependencies(clpc_tests ask_comgr)
endif()
