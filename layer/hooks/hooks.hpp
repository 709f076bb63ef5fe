// Each of these puts its functions into a table that starts as a copy of `next`.
#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

void hook_creation(cl_icd_dispatch& table);
void hook_builds(cl_icd_dispatch& table);
void hook_links(cl_icd_dispatch& table);
void hook_program_queries(cl_icd_dispatch& table);
void hook_kernels(cl_icd_dispatch& table);
/// Only if anything is to be noted, so that other launches go straight to the driver.
void hook_launches(cl_icd_dispatch& table);
/// The table must live as long as the process.
void hook_extensions(cl_icd_dispatch& table);

}  // namespace clpc::layer
