/* OpenCL through dispatch queues, for programs that were written for Apple's openclc.
 *
 * Kernels, copies and maps run on the device of the queue that the caller is on, and have finished
 * when they return. A function that gives a pointer or a handle gives NULL if there is no such
 * device or no room. Any other failure is printed, and aborts the program. */
#ifndef CLPC_GCL_GCL_H
#define CLPC_GCL_GCL_H

#include <OpenCL/cl.h>
#include <dispatch/dispatch.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* NOLINTBEGIN(modernize-*, bugprone-reserved-identifier): this is C, with Apple's names. */

typedef cl_mem cl_image;
typedef cl_mem_object_type cl_image_type;
typedef cl_bitfield cl_malloc_flags;
typedef cl_bitfield cl_queue_flags;
typedef uint64_t cl_timer;
typedef struct __IOSurface* IOSurfaceRef;

#define CL_IMAGE_2D CL_MEM_OBJECT_IMAGE2D
#define CL_IMAGE_3D CL_MEM_OBJECT_IMAGE3D

/* A queue's flags are device types, or CL_DEVICE_TYPE_USE_ID, and at most one priority. */
#define CL_DEVICE_TYPE_USE_ID ((cl_queue_flags)0x100000000)
#define CL_DISPATCH_QUEUE_PRIORITY_DEFAULT ((cl_queue_flags)0)
#define CL_DISPATCH_QUEUE_PRIORITY_HIGH ((cl_queue_flags)0x200000000)
#define CL_DISPATCH_QUEUE_PRIORITY_LOW ((cl_queue_flags)0x400000000)
#define CL_DISPATCH_QUEUE_PRIORITY_BACKGROUND ((cl_queue_flags)0x800000000)

/* A kernel's sampler: one value of each group, joined with |. */
typedef uintptr_t sampler_t;
typedef enum clk_sampler_type {
  CLK_NORMALIZED_COORDS_FALSE = 0,
  CLK_NORMALIZED_COORDS_TRUE = 0x1,

  CLK_FILTER_NEAREST = 0,
  CLK_FILTER_LINEAR = 0x2,

  CLK_ADDRESS_NONE = 0,
  CLK_ADDRESS_CLAMP_TO_EDGE = 0x10,
  CLK_ADDRESS_CLAMP = 0x20,
  CLK_ADDRESS_REPEAT = 0x30,
  CLK_ADDRESS_MIRRORED_REPEAT = 0x40
} clk_sampler_type;

/* A local size of zero leaves the choice to the driver. */
typedef struct _cl_ndrange {
  size_t work_dim;
  size_t global_work_offset[3];
  size_t global_work_size[3];
  size_t local_work_size[3];
} cl_ndrange;

/* A serial queue, to give back with dispatch_release. All queues are on one platform, which the
 * first queue decides. */
dispatch_queue_t gcl_create_dispatch_queue(cl_queue_flags flags, cl_device_id device_id);
cl_device_id gcl_get_device_id_with_dispatch_queue(dispatch_queue_t queue);
/* Has every device of that platform. It is not yours to release. */
cl_context gcl_get_context(void);

/* Takes clCreateBuffer's flags. The host can add to the pointer, but cannot read through it. */
void* gcl_malloc(size_t bytes, void* host_ptr, cl_malloc_flags flags);
void gcl_free(void* ptr);
/* The buffer is yours to release. */
cl_mem gcl_create_buffer_from_ptr(void* ptr);
/* Calls `finalizer` when an allocation or an image is destroyed. */
void gcl_set_finalizer(void* object, void (*finalizer)(void* object, void* user_data),
                       void* user_data);

/* Each side is host or device memory. A rectangle is given as for clEnqueueCopyBufferRect. */
void gcl_memcpy(void* dst, const void* src, size_t size);
void gcl_memcpy_rect(void* dst, const void* src, const size_t dst_origin[3],
                     const size_t src_origin[3], const size_t region[3], size_t dst_row_pitch,
                     size_t dst_slice_pitch, size_t src_row_pitch, size_t src_slice_pitch);

/* A size of zero maps the rest of the allocation. A mapped image's rows have no gaps. */
void* gcl_map_ptr(void* ptr, cl_map_flags map_flags, size_t size);
void* gcl_map_image(cl_image image, cl_map_flags map_flags, const size_t origin[3],
                    const size_t region[3]);
void gcl_unmap(void* mapped);

/* A depth of 0 or 1 gives a 2D image. `io_surface` must be NULL. */
cl_image gcl_create_image(const cl_image_format* format, size_t width, size_t height, size_t depth,
                          IOSurfaceRef io_surface);
void gcl_retain_image(cl_image image);
void gcl_release_image(cl_image image);
void gcl_get_supported_image_formats(cl_device_id device_id, cl_image_type image_type,
                                     unsigned int num_entries, cl_image_format* formats,
                                     unsigned int* num_formats);
void gcl_copy_image(cl_image dst_image, cl_image src_image, const size_t dst_origin[3],
                    const size_t src_origin[3], const size_t region[3]);
/* The pointer is to host or device memory, whose rows have no gaps. */
void gcl_copy_ptr_to_image(cl_image dst_image, const void* src_ptr, const size_t dst_origin[3],
                           const size_t region[3]);
void gcl_copy_image_to_ptr(void* dst_ptr, cl_image src_image, const size_t src_origin[3],
                           const size_t region[3]);

/* A new kernel for the caller's device, which is yours to release. */
cl_kernel gcl_create_kernel_from_block(void* kernel_block);
void gcl_get_kernel_block_workgroup_info(void* kernel_block, cl_kernel_work_group_info name,
                                         size_t size, void* value, size_t* size_ret);

cl_timer gcl_start_timer(void);
/* The seconds since the timer was started. */
double gcl_stop_timer(cl_timer timer);

/* The rest is for generated code. */

typedef struct clpc_gcl_program {
  const void* (*bundle)(size_t* size);
  const char* interface_digest;
  /* The library's. */
  void* state;
} clpc_gcl_program;

typedef enum clpc_gcl_argument_kind {
  CLPC_GCL_VALUE = 0,   /* `size` bytes at `value` */
  CLPC_GCL_POINTER = 1, /* `value` itself, which is from gcl_malloc or is NULL */
  CLPC_GCL_LOCAL = 2,   /* `size` bytes */
  CLPC_GCL_SAMPLER = 3, /* the sampler_t in `size` */
  CLPC_GCL_IMAGE = 4    /* `value` itself, which must be of the cl_mem_object_type `size` */
} clpc_gcl_argument_kind;

typedef struct clpc_gcl_argument {
  clpc_gcl_argument_kind kind;
  const char* name;
  const void* value;
  size_t size;
  /* What the kernel does with an image. */
  cl_mem_flags access;
} clpc_gcl_argument;

void clpc_gcl_register(const void* block, clpc_gcl_program* program, const char* kernel);
void clpc_gcl_launch(clpc_gcl_program* program, size_t index, const char* kernel,
                     const cl_ndrange* range, const clpc_gcl_argument* arguments, size_t count);

/* NOLINTEND(modernize-*, bugprone-reserved-identifier) */

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
