/* What programs written for Apple's OpenCL framework include: OpenCL 1.2, and the gcl calls. */
#ifndef CLPC_GCL_OPENCL_H
#define CLPC_GCL_OPENCL_H

#include <OpenCL/cl.h>
#include <OpenCL/gcl.h>

#endif
