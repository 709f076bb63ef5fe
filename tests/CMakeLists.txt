find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
include(GoogleTest)
include(Drivers.cmake)

set(CLPC_TEST_NVIDIA nvidia:sm_90 CACHE STRING "The target for the NVIDIA GPU that runs the tests")

# Sets up a target of the tests.
function(clpc_test_part target)
  clpc_set_warnings(${target})
  # Tests spend their time in drivers and compilers, so optimising them only slows the build.
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(clpc_test_support STATIC support/drivers.cpp support/main.cpp support/on_device.cpp
                                     support/workspace.cpp)
clpc_test_part(clpc_test_support)
clpc_compile_by_folder(clpc_test_support)
target_include_directories(clpc_test_support PUBLIC .)
target_compile_definitions(clpc_test_support PRIVATE CLPC_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                                                     CLPC_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(clpc_test_support PUBLIC CLPC_TEST_NVIDIA="${CLPC_TEST_NVIDIA}")
target_link_libraries(clpc_test_support PUBLIC clpc_internal clpc_device_tools GTest::gmock
                                               GTest::gtest nlohmann_json::nlohmann_json)
add_dependencies(clpc_test_support clpc_compiler clpc_offline)

file(GENERATE OUTPUT public_headers CONTENT
     "\"-I${PROJECT_SOURCE_DIR}/runtime/include\" \"-I${PROJECT_SOURCE_DIR}/base/include\"\n")

foreach(stand_in faults broken_driver pixel_library)
  add_library(${stand_in} MODULE stand_ins/${stand_in}.c)
  clpc_test_part(${stand_in})
endforeach()

# Files named *_test.cpp load no driver into their own process, and run once.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(clpc_tests ${sources})
clpc_test_part(clpc_tests)
clpc_compile_by_folder(clpc_tests)
target_link_libraries(clpc_tests PRIVATE clpc_test_support clpc_compressor)
target_precompile_headers(clpc_tests PRIVATE <filesystem> <gmock/gmock.h> <nlohmann/json.hpp>)
add_dependencies(clpc_tests square reduce faults broken_driver pixel_library clpc_c)
# The suites for other platforms, build systems and packages, and those that need the runtime built
# again, are labelled as slow.
set(slow "Bazel.*:Release.*:CrossBuild.*:Consumer.*:*/WithEachGenerator.*:Gcl.*:Sanitized.*")
string(APPEND slow ":Guides.*:Windows.*:Python.*:Java.*:StructLayouts.*:Slowly/*")
# scripts/test-aarch64 runs OnAarch64.
gtest_discover_tests(clpc_tests TEST_FILTER "-${slow}:OnAarch64.*" DISCOVERY_MODE PRE_TEST
                     NO_PRETTY_VALUES PROPERTIES SKIP_RETURN_CODE 77)
gtest_discover_tests(clpc_tests TEST_FILTER "${slow}" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)

# Files named *_on_device.cpp do, and run once for each driver.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_on_device.cpp)
add_executable(clpc_device_tests ${sources} runtime/launch/c_launchers.c)
clpc_test_part(clpc_device_tests)
clpc_compile_by_folder(clpc_device_tests)
clpc_link_static_cxx_library(clpc_device_tests)
target_link_libraries(clpc_device_tests PRIVATE clpc_test_support OpenCL::OpenCL)
target_precompile_headers(clpc_device_tests PRIVATE
                          "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
set_target_properties(clpc_device_tests PROPERTIES C_STANDARD 99)
set(kernels runtime/launch/kernels)
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/typed.cl TARGETS spirv ${CLPC_TEST_NVIDIA}
                  OPTIONS --local-size declared=6)
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/typed.cl ${kernels}/sampled.cl LANGUAGE C)
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/sampled.cl)
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/pictures.cl ${kernels}/partner.cl
                  ${kernels}/conditional.cl TARGETS spirv ${CLPC_TEST_NVIDIA})
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/classes.clcpp TARGETS spirv)
add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/channels.cl ${kernels}/depth.cl
                  STANDARD CL2.0 TARGETS spirv)

add_opencl_kernel(clpc_device_tests SOURCES ${kernels}/sized.cl TARGETS spirv
                  VARIANTS T=float,int,half COUNT=4,100000000 OPTIONS -cl-ext=+cl_khr_fp16 -w)
add_dependencies(clpc_tests clpc_device_tests)

add_test(NAME build_samples
         COMMAND "${CMAKE_COMMAND}" "-DCLPC_BUILD=${PROJECT_BINARY_DIR}"
                 "-DSAMPLES=${PROJECT_SOURCE_DIR}/kernels" "-DGENERATOR=${CMAKE_GENERATOR}"
                 "-DNVIDIA=${CLPC_TEST_NVIDIA}" -P
                 "${CMAKE_CURRENT_SOURCE_DIR}/kernels/BuildSamples.cmake")
set_tests_properties(build_samples PROPERTIES FIXTURES_SETUP samples COST 200
                                              ENVIRONMENT CLPC_CACHE_DIR=)
foreach(driver IN LISTS test_drivers)
  add_test(NAME on_device.${driver} COMMAND clpc_device_tests --gtest_brief=1)
  set_tests_properties(on_device.${driver} PROPERTIES ENVIRONMENT CLPC_TEST_DRIVER=${driver}
                                                      SKIP_RETURN_CODE 77 FIXTURES_REQUIRED samples
                                                      COST 100)
endforeach()

set_tests_properties(on_device.intel on_device.pocl7 PROPERTIES LABELS slow)

# A folder that needs targets of its own has a CMakeLists.txt.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt compiler/*/CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
