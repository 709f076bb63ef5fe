typedef struct {
  uchar floor;
  uint4 weights;
} Brightness;

struct Tile {
  uint sum;
  ushort2 corner;
};

// Each work-group adds up the brightness of its tile of the picture.
kernel void sum_tiles(read_only image2d_t picture, sampler_t sampler, Brightness brightness,
                      local uint* values, global struct Tile* tiles) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  const uint4 parts = read_imageui(picture, sampler, place) * brightness.weights;
  const size_t own = get_local_id(1) * get_local_size(0) + get_local_id(0);
  values[own] = max(parts.x + parts.y + parts.z + parts.w, (uint)brightness.floor);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (own == 0) {
    struct Tile tile = {0, convert_ushort2(place)};
    for (size_t i = 0; i < get_local_size(0) * get_local_size(1); ++i) {
      tile.sum += values[i];
    }
    tiles[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = tile;
  }
}
