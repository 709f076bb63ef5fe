// Prints all that OpenCL tells of a program or a kernel, so that two runs can be compared.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <vector>

void print_program(cl_program program, const std::vector<cl_device_id>& devices,
                   bool with_log = true);
void print_kernel(cl_kernel kernel, cl_program program, cl_device_id device);
