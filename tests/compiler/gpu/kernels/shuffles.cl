// The extensions that clpc adds to AMD's libraries. Each work-item writes the line of a case that is
// wrong, or 0. A work-group is a whole number of sub-groups.
#define IS(found, wanted) if ((found) != (wanted)) wrong = __LINE__;

kernel void shuffles(global int* out) {
  const uint id = get_sub_group_local_id(), size = get_sub_group_size();
  int wrong = 0;
  IS(sub_group_shuffle((char)-id, size - 1 - id), (char)(id + 1 - size))
  IS(sub_group_shuffle_xor(id * 0x100000001L, 5), (id ^ 5) * 0x100000001L)
  const float up = sub_group_shuffle_up((float)id, 2), down = sub_group_shuffle_down((float)id, 3);
  IS(id >= 2 ? up : id - 2.0f, id - 2.0f) IS(id + 3 < size ? down : id + 3, id + 3)
  IS(dot_acc_sat_4x8packed_ss_int(0x01ff0203, id, 7), 7 + 3 * (char)id)
  out[get_global_id(0)] = wrong;
}
