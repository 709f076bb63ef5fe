/* Adds up each tile of a picture, with structs, local memory and an image, in the background. */
#include <OpenCL/opencl.h>
#include <stdio.h>

#include "tiles.cl.h"

enum { width = 32, height = 16, side = 4, across = width / side, count = across * height / side };

static cl_uchar pixels[height][width][4];
static struct Tile tiles[count];
static const Brightness brightness = {.floor = 200, .weights = {{2, 5, 1, 0}}};

static int is_right(int index) {
  const int left = index % across * side;
  const int top = index / across * side;
  cl_uint sum = 0;
  for (int i = 0; i < side * side; ++i) {
    cl_uint value = 0;
    for (int channel = 0; channel < 4; ++channel) {
      value += pixels[top + i / side][left + i % side][channel] * brightness.weights.s[channel];
    }
    sum += value > brightness.floor ? value : brightness.floor;
  }
  const struct Tile tile = tiles[index];
  return tile.sum == sum && tile.corner.s[0] == left && tile.corner.s[1] == top;
}

int main(void) {
  dispatch_queue_t queue = gcl_create_dispatch_queue(CL_DEVICE_TYPE_ALL, NULL);
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_image picture = gcl_create_image(&format, width, height, 1, NULL);
  if (queue == NULL || picture == NULL) {
    fprintf(stderr, "There is no OpenCL device with images.\n");
    return 1;
  }
  for (int i = 0; i < width * height * 4; ++i) {
    ((cl_uchar*)pixels)[i] = (cl_uchar)(i * i % 61);
  }
  struct Tile* results = gcl_malloc(sizeof tiles, NULL, CL_MEM_WRITE_ONLY);

  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  __block double seconds = 0;
  dispatch_async(queue, ^{
    const size_t origin[3] = {0, 0, 0};
    const size_t region[3] = {width, height, 1};
    gcl_copy_ptr_to_image(picture, pixels, origin, region);

    const cl_timer timer = gcl_start_timer();
    const cl_ndrange range = {2, {0, 0, 0}, {width, height, 0}, {side, side, 0}};
    sum_tiles_kernel(&range, picture, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, brightness,
                     sizeof(cl_uint) * side * side, results);
    seconds = gcl_stop_timer(timer);

    gcl_memcpy(tiles, results, sizeof tiles);
    dispatch_semaphore_signal(done);
  });
  dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);

  int right = 0;
  for (int i = 0; i < count; ++i) {
    right += is_right(i);
  }
  printf("%d of %d tiles are right, after %.3f s.\n", right, count, seconds);

  gcl_free(results);
  gcl_release_image(picture);
  dispatch_release(done);
  dispatch_release(queue);
  return right == count ? 0 : 1;
}
