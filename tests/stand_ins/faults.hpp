#pragma once

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/drivers.hpp"

namespace clpc::test {

/// Variables with which a program sees only the driver of faults.c, in front of a real one.
inline Variables with_fault(const std::string& fault, const std::string& driver = "pocl") {
  const std::string icd = built("tests/vendors/" + driver + "/" + driver + ".icd");
  return {{"OCL_ICD_VENDORS", built("tests/runtime/faulty_vendor/")},
          {"CLPC_TEST_REAL_DRIVER", base::trimmed(base::read_file(icd))},
          {"CLPC_TEST_FAULT", fault},
          {"CLPC_LOG", "1"}};
}

}  // namespace clpc::test
