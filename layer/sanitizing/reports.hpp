#pragma once

#include "layer/hooks/setup.hpp"
#include "sanitizer/faults.hpp"

namespace clpc::layer::sanitizing {

using sanitizer::Fault;

bool is_checked(Fault fault);

/// Unless its check is off, or a comment says to ignore it.
void report_fault(const sanitizer::Observation& observation);

/// `gap` follows "not checked: ". Each is reported once in a process.
void report_gap(const std::string& kernel, const std::string& gap);

}  // namespace clpc::layer::sanitizing
