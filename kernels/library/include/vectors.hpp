// Sums of products on an OpenCL device. Nothing here names clpc.
#pragma once

#include <string>
#include <vector>

namespace vectors {

/// These throw `std::runtime_error` if the sizes differ, or if the device cannot do it.
float dot(const std::vector<float>& x, const std::vector<float>& y);
double dot(const std::vector<double>& x, const std::vector<double>& y);

bool has_double();

/// The variant and the image that the float version runs, for a bug report.
std::string describe();

}  // namespace vectors
