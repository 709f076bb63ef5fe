#include <cstdlib>
#include <iostream>

#include "base/this_process.hpp"
#include "support/drivers.hpp"

int main(int argc, char** argv) try {
  constexpr int skipped = 77;
  using clpc::test::Driver;
  for (const char* variable : {"CLPC_CACHE_LIMIT", "CLPC_DEVICE", "CLPC_IMAGE", "CLPC_LOG",
                               "CLPC_TRACE", "OCL_ICD_FILENAMES"}) {
    unsetenv(variable);
  }
  // With the caches off, no test finds what another left, and none touches the user's. A test of
  // them names a folder of its own.
  setenv("CLPC_CACHE_DIR", "", 1);
  const bool strict = !clpc::base::environment("CLPC_TEST_STRICT").empty();
  const Driver& driver = Driver::current();
  if (!driver.missing().empty()) {
    std::cout << "SKIPPED: " << driver.missing() << '\n';
    return strict && !driver.is_gpu ? 1 : skipped;
  }
  setenv("OCL_ICD_VENDORS", driver.alone().at("OCL_ICD_VENDORS").c_str(), 1);
  for (const char* variable : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
    setenv(variable, clpc::test::built("tests/cache/" + driver.name).c_str(), 1);
  }

  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (status == 0 && tests.skipped_test_count() != 0) {
    return strict ? 1 : skipped;
  }
  return status;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
