typedef struct {
  float3 tint;
  int radius;
} Settings;

// A box blur, with each colour then scaled by the tint.
kernel void blur(read_only image2d_t input, sampler_t sampler, Settings settings,
                 write_only image2d_t output) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= get_image_width(output) || at.y >= get_image_height(output)) {
    return;
  }
  float4 sum = 0.0f;
  for (int y = -settings.radius; y <= settings.radius; ++y) {
    for (int x = -settings.radius; x <= settings.radius; ++x) {
      sum += read_imagef(input, sampler, at + (int2)(x, y));
    }
  }
  const float side = 2 * settings.radius + 1;
  write_imagef(output, at, sum / (side * side) * (float4)(settings.tint, 1.0f));
}
