/* clpc's C interface: bundle bytes in, cl_program out. It is stable, and is what generated C
 * headers and bindings from other languages call. Every function may be called from any thread.
 *
 * On failure, a function gives NULL or an OpenCL error code, and clpc_last_error() says why.
 * `status` may be NULL. `options` may be NULL, or holds options as clBuildProgram takes them. */
#ifndef CLPC_CLPC_H
#define CLPC_CLPC_H

#ifndef CL_TARGET_OPENCL_VERSION
#ifdef CL_HPP_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
#define CL_TARGET_OPENCL_VERSION 300
#endif
#endif

#ifdef __APPLE__
#if !__has_include(<CL/cl.h>)
#define CLPC_DETAIL_APPLES_HEADER
#endif
#endif
#ifdef CLPC_DETAIL_APPLES_HEADER
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stddef.h>

#include "clpc/attributes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C. */

/* Creates and builds the bundle's best image for the device. The program is yours to release. */
CLPC_API cl_program clpc_load(const void* bundle, size_t size, cl_context context,
                              cl_device_id device, const char* options, cl_int* status);

/* What clCreateProgramWithSource and clBuildProgram would give: from the machine code in a folder
 * that `clpc precompile` has filled, else from this machine's cache, else from the driver's
 * compiler. The program is yours to release. */
CLPC_API cl_program clpc_build(const char* folder, cl_context context, cl_device_id device,
                               const char* source, const char* options, cl_int* status);

/* This thread's last failure. Valid until its next one. */
CLPC_API const char* clpc_last_error(void);

/* The best device for a selector such as "gpu+vendor=amd". NULL stands for CLPC_DEVICE, or any. */
CLPC_API cl_device_id clpc_select_device(const char* selector, cl_int* status);

/* A queue on that device, which is yours to release. All of a device's have the same context. */
CLPC_API cl_command_queue clpc_create_queue(const char* selector, cl_int* status);

/* Names the OpenCL library, or a library that is linked to it, for a process that has its own. Call
 * it before any other function. CLPC_OPENCL_LIBRARY still comes first. */
CLPC_API void clpc_use_opencl_library(const char* path);

/* That library's function of this name, if the runtime itself uses it. Otherwise NULL. */
CLPC_API void* clpc_opencl_function(const char* name);

/* What a bundle holds. Reading it needs no driver. Variants, kernels and parameters are counted
 * from 0. Texts stay valid for as long as the bundle does. An index past the end is a failure. */
typedef struct clpc_bundle clpc_bundle;

CLPC_API clpc_bundle* clpc_bundle_open(const void* bytes, size_t size, cl_int* status);
CLPC_API void clpc_bundle_release(clpc_bundle* bundle);

CLPC_API size_t clpc_variant_count(const clpc_bundle* bundle);
/* "T=double TILE=8". Empty if the bundle has only one. */
CLPC_API const char* clpc_variant_name(const clpc_bundle* bundle, size_t variant);

CLPC_API size_t clpc_kernel_count(const clpc_bundle* bundle, size_t variant);
CLPC_API cl_int clpc_find_kernel(const clpc_bundle* bundle, size_t variant, const char* name,
                                 size_t* kernel);

typedef enum clpc_parameter_kind {
  CLPC_PARAMETER_VALUE = 0,
  CLPC_PARAMETER_GLOBAL = 1,
  CLPC_PARAMETER_CONSTANT = 2,
  CLPC_PARAMETER_LOCAL = 3,
  CLPC_PARAMETER_IMAGE = 4,
  CLPC_PARAMETER_SAMPLER = 5,
  CLPC_PARAMETER_PIPE = 6,
  CLPC_PARAMETER_QUEUE = 7
} clpc_parameter_kind;

typedef struct clpc_parameter {
  const char* name;
  clpc_parameter_kind kind;
  /* CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE */
  cl_mem_flags access;
  /* Of the value, or of what is pointed to: "float4" and 16. */
  const char* type;
  size_t size;
} clpc_parameter;

typedef struct clpc_signature {
  const char* name;
  /* "kernel void scale(float a, global float* y)" */
  const char* declaration;
  size_t parameter_count;
  const clpc_parameter* parameters;
} clpc_signature;

CLPC_API const clpc_signature* clpc_kernel_signature(const clpc_bundle* bundle, size_t variant,
                                                     size_t kernel);

/* A loaded program with its kernels, for launching. */
typedef struct clpc_program clpc_program;

/* `bundle` must outlive the program. `interface_digest` is NULL, or the digest that `clpc inspect`
 * shows for the signatures that the caller expects. */
CLPC_API clpc_program* clpc_program_create(const void* bundle, size_t size,
                                           const char* interface_digest, cl_context context,
                                           cl_device_id device, const char* options,
                                           cl_int* status);
CLPC_API void clpc_program_release(clpc_program* program);

/* The same, but it returns at once, and a thread loads the program. Each use waits for that. */
CLPC_API clpc_program* clpc_program_create_in_background(const void* bundle, size_t size,
                                                         const char* interface_digest,
                                                         cl_context context, cl_device_id device,
                                                         const char* options, cl_int* status);
/* Blocks until the program is loaded, or gives the reason for which it cannot be. */
CLPC_API cl_int clpc_program_wait(clpc_program* program);
/* Nonzero if clpc_program_wait would return at once. */
CLPC_API int clpc_program_is_ready(clpc_program* program);

/* These three stay valid for as long as the program does. */
CLPC_API cl_program clpc_program_native(clpc_program* program);
CLPC_API const char* clpc_program_image(clpc_program* program);
CLPC_API cl_kernel clpc_program_kernel(clpc_program* program, const char* name, cl_int* status);

/* The index of the variant that was chosen. */
CLPC_API size_t clpc_program_variant(clpc_program* program);
/* Zero for a kernel that this device does not have, and for an unknown name. */
CLPC_API int clpc_program_has_kernel(clpc_program* program, const char* name);

/* The work-items of a launch, and what it waits for. Members that are left zero take defaults: the
 * local size is then the kernel's own, or the driver's choice. */
typedef struct clpc_range {
  cl_uint dimensions;
  size_t global[3];
  size_t local[3];
  size_t offset[3];
  /* Nonzero rounds `global` up to whole work-groups. */
  int round_up;
  cl_uint wait_count;
  const cl_event* wait_list;
} clpc_range;

static inline clpc_range clpc_range_3d(size_t x, size_t y, size_t z) {
  clpc_range range = {3, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, 0, NULL};
  range.global[0] = x;
  range.global[1] = y;
  range.global[2] = z;
  return range;
}

static inline clpc_range clpc_range_2d(size_t x, size_t y) {
  clpc_range range = clpc_range_3d(x, y, 1);
  range.dimensions = 2;
  return range;
}

static inline clpc_range clpc_range_1d(size_t x) {
  clpc_range range = clpc_range_3d(x, 1, 1);
  range.dimensions = 1;
  return range;
}

typedef enum clpc_argument_kind {
  CLPC_VALUE = 0,  /* `size` bytes at `value` */
  CLPC_LOCAL = 1,  /* `count` elements of `size` bytes */
  CLPC_SVM = 2,    /* `value` itself */
  CLPC_BUFFER = 3, /* the cl_mem at `value`, which must allow `access` */
  CLPC_IMAGE = 4,  /* likewise, and must be of the cl_mem_object_type `count` */
  CLPC_PIPE = 5,   /* the cl_mem at `value`, whose packets must have `size` bytes */
  CLPC_SAMPLER = 6 /* the cl_sampler at `value` */
} clpc_argument_kind;

typedef struct clpc_argument {
  clpc_argument_kind kind;
  const void* value;
  size_t size;
  size_t count;
  /* CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE */
  cl_mem_flags access;
} clpc_argument;

/* Launches the kernel with this index in the bundle's list. `event` may be NULL; otherwise it
 * receives an event that is yours to release. */
CLPC_API cl_int clpc_launch(clpc_program* program, size_t kernel, cl_command_queue queue,
                            const clpc_range* range, const clpc_argument* arguments, size_t count,
                            cl_event* event);

/* The same, for languages in which pointers are awkward. The arguments follow each other with no
 * padding, and the kernel's signature says what each is:
 *   a value                            its bytes
 *   a global or constant pointer       a cl_mem and a byte 0, or an SVM pointer and a byte 1
 *   a local pointer                    its number of bytes, as a size_t
 *   an image, sampler, pipe or queue   its handle
 * Gives an event that is yours to release. */
CLPC_API cl_event clpc_launch_packed(clpc_program* program, size_t kernel, cl_command_queue queue,
                                     const clpc_range* range, const void* arguments, size_t size,
                                     cl_int* status);

/* NOLINTEND(modernize-*, performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
