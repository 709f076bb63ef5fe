#pragma once

namespace clpc::compiler::nvidia {

/// Turns a pixel's bytes into its channels, for each format that the driver has.
inline constexpr const char* pixel_source = R"(
static uint channel_size(uint type) {
  switch (type) {
    case CLK_SNORM_INT8: case CLK_UNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8:
      return 1;
    case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: case CLK_FLOAT:
      return 4;
    default:
      return 2;
  }
}

uint __clpc_pixel_size(uint order, uint type) {
  switch (order) {
    case CLK_R: case CLK_A: case CLK_INTENSITY: case CLK_LUMINANCE:
      return channel_size(type);
    case CLK_RG: case CLK_RA:
      return 2 * channel_size(type);
    default:
      return 4 * channel_size(type);
  }
}

// Rounded correctly, which `/` is not.
static float4 over(float4 x, float divisor) {
  const float4 reciprocal = 1 / divisor, rough = x * reciprocal;
  return fma(fma(-rough, divisor, x), reciprocal, rough);
}

// The bits of the four numbers that `read_image` gives, whether they are integers or not.
uint4 __clpc_decode_pixel(uint4 bytes, uint order, uint type) {
  const uint size = channel_size(type), spare = 32 - 8 * size;
  const ushort4 shorts = as_ushort4(bytes.xy);
  uint4 c = size == 1 ? convert_uint4(as_uchar4(bytes.x)) : size == 2 ? convert_uint4(shorts) : bytes;
  const int4 with_sign = as_int4(c << spare) >> spare;
  uint one = as_uint(1.0f);
  switch (type) {
    case CLK_UNORM_INT8: case CLK_UNORM_INT16:
      c = as_uint4(over(convert_float4(c), UINT_MAX >> spare));
      break;
    case CLK_SNORM_INT8: case CLK_SNORM_INT16:
      c = as_uint4(fmax(over(convert_float4(with_sign), INT_MAX >> spare), -1.0f));
      break;
    case CLK_HALF_FLOAT:
      c = as_uint4(vload_half4(0, (const half*)&shorts));
      break;
    case CLK_FLOAT:
      break;
    case CLK_SIGNED_INT8: case CLK_SIGNED_INT16:
      c = as_uint4(with_sign);
      one = 1;
      break;
    default:
      one = 1;
  }
  switch (order) {
    case CLK_R: return (uint4)(c.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, c.x);
    case CLK_INTENSITY: return c.xxxx;
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    case CLK_RG: return (uint4)(c.xy, 0, one);
    case CLK_RA: return (uint4)(c.x, 0, 0, c.y);
    case CLK_BGRA: return c.zyxw;
    case CLK_ARGB: return c.yzwx;
    default: return c;
  }
}
)";

}  // namespace clpc::compiler::nvidia
