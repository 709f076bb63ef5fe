// For each shape of image and type of channel: a kernel that fills it, and one that reads it with
// no sampler, with a constant one and with the host's, also outside its bounds.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define ID (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)
#define INDEX (get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2)))
#define FORMAT(image) get_image_channel_order(image), get_image_channel_data_type(image)
#define SIZE_1d(image) get_image_width(image), 0, 0
#define SIZE_1d_buffer SIZE_1d
#define SIZE_1d_array(image) get_image_width(image), get_image_array_size(image), 0
#define SIZE_2d(image) get_image_dim(image), 0
#define SIZE_2d_array(image) get_image_dim(image), get_image_array_size(image)
#define SIZE_3d(image) get_image_dim(image).xyz

constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

#define WRITER(SHAPE, PART, T, SUFFIX, SCALE)                                           \
  kernel void write_##SHAPE##_##SUFFIX(write_only image##SHAPE##_t image, global int8* facts) { \
    write_image##SUFFIX(image, (ID).PART, ((T##4)(1, 2, 3, 4) + (T)(4 * INDEX)) * SCALE);       \
    *facts = (int8)(FORMAT(image), SIZE_##SHAPE(image), 0, 0, 0);                       \
  }

#define READER(SHAPE, PART, T, SUFFIX, SAMPLED)                                         \
  __attribute__((noinline)) T##4 fetch_##SHAPE##_##SUFFIX(image##SHAPE##_t image) {     \
    return read_image##SUFFIX(image, (ID).PART);                                        \
  }                                                                                     \
  kernel void read_##SHAPE##_##SUFFIX(image##SHAPE##_t image, global int8* facts,       \
                                      sampler_t sampler, global T##4* out) {            \
    *facts = (int8)(FORMAT(image), SIZE_##SHAPE(image), 0, 0, 0);                       \
    out += 3 * INDEX;                                                                   \
    out[0] = fetch_##SHAPE##_##SUFFIX(image);                                           \
    SAMPLED(PART, SUFFIX)                                                               \
  }

#define SAMPLED(PART, SUFFIX)                                       \
  out[1] = read_image##SUFFIX(image, border, (3 * ID - 2).PART);    \
  out[2] = read_image##SUFFIX(image, sampler, (convert_float4(ID) * 1.7f - 0.8f).PART);
#define UNSAMPLED(PART, SUFFIX)

#define KERNELS(SHAPE, PART, SAMPLING)                                                    \
  WRITER(SHAPE, PART, float, f, 0.00390625f) READER(SHAPE, PART, float, f, SAMPLING)      \
  WRITER(SHAPE, PART, int, i, -1) READER(SHAPE, PART, int, i, SAMPLING)                   \
  WRITER(SHAPE, PART, uint, ui, 1) READER(SHAPE, PART, uint, ui, SAMPLING)

KERNELS(1d, x, SAMPLED)
KERNELS(1d_buffer, x, UNSAMPLED)
KERNELS(1d_array, xy, SAMPLED)
KERNELS(2d, xy, SAMPLED)
KERNELS(2d_array, xyzw, SAMPLED)
KERNELS(3d, xyzw, SAMPLED)

#ifdef __opencl_c_read_write_images
// Reads each pixel, overwrites it, and reads it again.
#define CHANGER(SHAPE, PART, T, SUFFIX)                                                         \
  kernel void change_##SHAPE##_##SUFFIX(read_write image##SHAPE##_t image, global T##4* out) {  \
    const T##4 pixel = read_image##SUFFIX(image, (ID).PART);                                    \
    write_image##SUFFIX(image, (ID).PART, (T##4)1);                                             \
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);  \
    out[3 * INDEX] = pixel;                                                                     \
    out[3 * INDEX + 1] = read_image##SUFFIX(image, (ID).PART);                                  \
  }
#define CHANGERS(SHAPE, PART) CHANGER(SHAPE, PART, float, f) CHANGER(SHAPE, PART, int, i) CHANGER(SHAPE, PART, uint, ui)
CHANGERS(1d, x) CHANGERS(1d_buffer, x) CHANGERS(1d_array, xy)
CHANGERS(2d, xy) CHANGERS(2d_array, xyzw) CHANGERS(3d, xyzw)
#endif

#define SAMPLE(COORDINATES, ADDRESS, FILTER)                                                     \
  {                                                                                              \
    const sampler_t sampler =                                                                    \
        CLK_NORMALIZED_COORDS_##COORDINATES | CLK_ADDRESS_##ADDRESS | CLK_FILTER_##FILTER;       \
    *out++ = read_imagef(image, sampler, place);                                                 \
  }
#define FILTERS(COORDINATES, ADDRESS) SAMPLE(COORDINATES, ADDRESS, NEAREST) SAMPLE(COORDINATES, ADDRESS, LINEAR)

// Twelve results for each work-item.
kernel void every_sampler(image2d_t image, global float4* out) {
  const float2 place = convert_float2((ID).xy) * 0.9f - 1.3f;
  out += 12 * INDEX;
  FILTERS(FALSE, CLAMP_TO_EDGE) FILTERS(FALSE, CLAMP) FILTERS(TRUE, CLAMP_TO_EDGE)
  FILTERS(TRUE, CLAMP) FILTERS(TRUE, REPEAT) FILTERS(TRUE, MIRRORED_REPEAT)
}
