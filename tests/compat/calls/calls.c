/* Uses each gcl call, and prints what it gave. With an argument, makes that mistake instead. */
#include <OpenCL/OpenCL.h>
#include <stdio.h>
#include <string.h>

#include "calls.cl.h"

static const size_t start[3] = {0, 0, 0};
static const cl_ndrange four = {1, {0}, {4}, {0}};

static void print(const char* label, const int* values, int count) {
  printf("%s", label);
  for (int i = 0; i < count; ++i) {
    printf(" %d", values[i]);
  }
  printf("\n");
}

static void show(const char* label, const int* device, int count) {
  int values[16];
  gcl_memcpy(values, device, count * sizeof(int));
  print(label, values, count);
}

static void copy_and_launch(void) {
  int host[6] = {1, 2, 3, 4, 5, 6};
  int* first = gcl_malloc(sizeof host, host, CL_MEM_COPY_HOST_PTR);
  int* second = gcl_malloc(4096, NULL, 0);
  gcl_memcpy(second + 256, first + 2, 4 * sizeof(int));
  gcl_memcpy(second + 257, host, sizeof(int));
  add_kernel(&four, second + 256, NULL, 10);
  add_kernel(&four, second + 256, first, 100);
  show("offsets", second + 256, 4);

  const cl_ndrange grid = {2, {3, 1, 9}, {2, 2, 9}, {2, 1, 9}};
  place_kernel(&grid, second);
  show("range", second, 4);

  int* mapped = gcl_map_ptr(first + 1, CL_MAP_READ | CL_MAP_WRITE, 2 * sizeof(int));
  mapped[0] = mapped[1] * 7;
  gcl_unmap(mapped);
  show("mapped", first, 3);
  gcl_free(first);
  gcl_free(second);
}

/* Takes the lower right 2 by 2 of 3 by 3 from host to device, device, host and host. */
static void copy_rectangles(void) {
  const int host[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  const size_t inner[3] = {sizeof(int), 1, 0};
  const size_t region[3] = {2 * sizeof(int), 2, 1};
  int* first = gcl_malloc(64, NULL, 0);
  int* second = gcl_malloc(64, NULL, 0);
  int packed[4] = {0};
  int spread[9] = {0};
  gcl_memcpy_rect(first + 5, host, start, inner, region, 0, 0, 3 * sizeof(int), 0);
  gcl_memcpy_rect(second, first + 5, inner, start, region, 4 * sizeof(int), 0, 0, 0);
  gcl_memcpy_rect(packed, second, start, inner, region, 0, 0, 4 * sizeof(int), 0);
  gcl_memcpy_rect(spread, packed, inner, start, region, 3 * sizeof(int), 0, 0, 0);
  print("rectangle", spread, 9);
  gcl_free(first);
  gcl_free(second);
}

static void use_images(cl_device_id device) {
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  cl_image_format formats[256];
  unsigned count = 0;
  gcl_get_supported_image_formats(device, CL_IMAGE_2D, 256, formats, &count);
  int listed = 0;
  for (unsigned i = 0; i < count && i < 256; ++i) {
    listed |= memcmp(&formats[i], &format, sizeof format) == 0;
  }

  float pixels[4][4] = {{10}, {20}, {30}, {40}};
  const size_t whole[3] = {2, 2, 1};
  const size_t column[3] = {1, 2, 1};
  const size_t right[3] = {1, 0, 0};
  float* staged = gcl_malloc(sizeof pixels, pixels, CL_MEM_COPY_HOST_PTR);
  cl_image first = gcl_create_image(&format, 2, 2, 0, NULL);
  cl_image second = gcl_create_image(&format, 2, 2, 1, NULL);
  gcl_retain_image(second);
  gcl_release_image(second);
  gcl_copy_ptr_to_image(first, staged, start, whole);
  gcl_copy_image(second, first, start, start, whole);
  float* mapped = gcl_map_image(second, CL_MAP_READ | CL_MAP_WRITE, right, column);
  mapped[4] += mapped[0];
  gcl_unmap(mapped);
  gcl_copy_image_to_ptr(staged, second, right, column);
  gcl_memcpy(pixels, staged, sizeof pixels);
  printf("images %d %g %g\n", listed, pixels[0][0], pixels[1][0]);

  const sampler_t samplers[] = {CLK_ADDRESS_CLAMP_TO_EDGE, CLK_ADDRESS_CLAMP,
                                CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE,
                                CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR};
  const float xs[] = {5.5f, 5.5f, 1.25f, 1};
  printf("samplers");
  for (int i = 0; i < 4; ++i) {
    look_kernel(&four, second, samplers[i], (cl_float2){{xs[i], i == 2 ? 0.25f : 0.5f}}, staged);
    gcl_memcpy(pixels, staged, sizeof(float));
    printf(" %.0f", pixels[0][0]);
  }
  printf("\n");
  gcl_release_image(first);
  gcl_release_image(second);
  gcl_free(staged);
}

static void signal_done(void* object, void* semaphore) {
  (void)object;
  dispatch_semaphore_signal(semaphore);
}

static void mix_with_opencl(cl_device_id device) {
  int host[4] = {1, 2, 3, 4};
  int* values = gcl_malloc(sizeof host, host, CL_MEM_COPY_HOST_PTR);
  cl_mem buffer = gcl_create_buffer_from_ptr(values);
  cl_kernel kernel = gcl_create_kernel_from_block(add_kernel);
  cl_command_queue commands = clCreateCommandQueue(gcl_get_context(), device, 0, NULL);
  const int amount = 5;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL);
  clSetKernelArg(kernel, 2, sizeof amount, &amount);
  clEnqueueNDRangeKernel(commands, kernel, 1, NULL, four.global_work_size, NULL, 0, NULL, NULL);
  clFinish(commands);
  show("mixed", values, 4);
  clReleaseKernel(kernel);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(commands);

  size_t sides[3] = {0};
  gcl_get_kernel_block_workgroup_info(nothing_kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                      sizeof sides, sides, NULL);
  const cl_timer timer = gcl_start_timer();
  nothing_kernel(&four);
  dispatch_semaphore_t freed = dispatch_semaphore_create(0);
  dispatch_semaphore_wait(freed, dispatch_time(DISPATCH_TIME_NOW, 20 * NSEC_PER_MSEC));
  const double seconds = gcl_stop_timer(timer);
  gcl_set_finalizer(values, signal_done, freed);
  gcl_free(values);
  const long late =
      dispatch_semaphore_wait(freed, dispatch_time(DISPATCH_TIME_NOW, 60 * NSEC_PER_SEC));
  printf("group %zu, timed %d, finalized %d\n", sides[0], seconds > 0.01 && seconds < 600, !late);
}

/* Queues for one device, which launch one kernel at the same time. */
static void use_several_queues(cl_device_id device) {
  int zeros[4] = {0};
  int* values[4];
  dispatch_group_t group = dispatch_group_create();
  for (int i = 0; i < 4; ++i) {
    int* own = values[i] = gcl_malloc(sizeof zeros, zeros, CL_MEM_COPY_HOST_PTR);
    dispatch_queue_t queue =
        gcl_create_dispatch_queue(CL_DEVICE_TYPE_USE_ID | CL_DISPATCH_QUEUE_PRIORITY_LOW, device);
    for (int round = 0; round < 25; ++round) {
      dispatch_group_async(group, queue, ^{
        add_kernel(&four, own, NULL, i + 1);
      });
    }
    dispatch_release(queue);
  }
  dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
  for (int i = 0; i < 4; ++i) {
    gcl_memcpy(&zeros[i], values[i] + 3, sizeof(int));
  }
  print("queues", zeros, 4);
}

static void make_mistake(const char* name) {
  int host[8] = {0};
  int* device = gcl_malloc(16, NULL, 0);
  if (strcmp(name, "host") == 0) {
    add_kernel(&four, host, NULL, 0);
  } else if (strcmp(name, "unaligned") == 0) {
    add_kernel(&four, device + 1, NULL, 0);
  } else if (strcmp(name, "overrun") == 0) {
    gcl_memcpy(host, device + 1, 16);
  } else if (strcmp(name, "twice") == 0) {
    gcl_free(device);
    gcl_free(device);
  } else if (strcmp(name, "range") == 0) {
    add_kernel(&(cl_ndrange){1, {0}, {4}, {3}}, device, NULL, 0);
  }
}

int main(int argc, char** argv) {
  dispatch_queue_t queue = gcl_create_dispatch_queue(CL_DEVICE_TYPE_CPU, NULL);
  if (queue == NULL) {
    printf("no queue, memory %d\n", gcl_malloc(4, NULL, 0) != NULL);
    return 0;
  }
  cl_device_id device = gcl_get_device_id_with_dispatch_queue(queue);
  dispatch_sync(queue, ^{
    if (argc > 1) {
      make_mistake(argv[1]);
      printf("gpu %d\n", gcl_create_dispatch_queue(CL_DEVICE_TYPE_GPU, NULL) != NULL);
      return;
    }
    copy_and_launch();
    copy_rectangles();
    use_images(device);
    mix_with_opencl(device);
    use_several_queues(device);
  });
  dispatch_release(queue);
  return 0;
}
