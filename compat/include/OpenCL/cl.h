/* Khronos' headers, at the version that Apple's framework stopped at. */
#ifndef CLPC_GCL_CL_H
#define CLPC_GCL_CL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#endif

#include <CL/cl.h>
#include <CL/cl_ext.h>

#endif
