#include "compiler/checks/syntax/needs.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clpc::compiler::checks {
namespace {

constexpr const char* atomics = "missing-atomics";
constexpr const char* feature = "missing-feature";

struct Rule {
  /// Starts of names, separated by spaces.
  std::string_view prefixes;
  Need need;
};

/// The first match decides. A function that is not here is caught by Clang, with less detail.
constexpr Rule functions[] = {
    {"work_group_all work_group_any work_group_broadcast work_group_reduce_ work_group_scan_",
     {feature, "__opencl_c_work_group_collective_functions"}},
    {"sub_group_ballot sub_group_inverse_ballot sub_group_broadcast_first "
     "sub_group_non_uniform_broadcast get_sub_group_eq_ get_sub_group_ge_ get_sub_group_gt_ "
     "get_sub_group_le_ get_sub_group_lt_",
     {feature, "cl_khr_subgroup_ballot"}},
    {"sub_group_elect sub_group_non_uniform_a", {feature, "cl_khr_subgroup_non_uniform_vote"}},
    {"sub_group_non_uniform_", {feature, "cl_khr_subgroup_non_uniform_arithmetic"}},
    {"sub_group_shuffle_up sub_group_shuffle_down", {feature, "cl_khr_subgroup_shuffle_relative"}},
    {"sub_group_shuffle", {feature, "cl_khr_subgroup_shuffle"}},
    {"sub_group_clustered_reduce", {feature, "cl_khr_subgroup_clustered_reduce"}},
    {"sub_group_rotate sub_group_clustered_rotate", {feature, "cl_khr_subgroup_rotate"}},
    {"sub_group_ get_sub_group_ get_max_sub_group_size get_num_sub_groups "
     "get_enqueued_num_sub_groups",
     {feature, "cl_khr_subgroups __opencl_c_subgroups cl_intel_subgroups"}},
    {"intel_sub_group_", {feature, "cl_intel_subgroups"}},
    {"amd_", {feature, "cl_amd_media_ops cl_amd_media_ops2"}},
    {"bitfield_ bit_reverse", {feature, "cl_khr_extended_bit_ops"}},
    {"dot_acc_sat dot_4x8packed", {feature, "cl_khr_integer_dot_product"}},
    {"enqueue_kernel enqueue_marker get_default_queue", need::device_enqueue},
    {"to_global to_local to_private get_fence",
     {"missing-generic-pointers", "__opencl_c_generic_address_space"}},
};

constexpr Rule atomics_on_64_bits[] = {
    {"atom_min atom_max atom_and atom_or atom_xor", {atomics, "cl_khr_int64_extended_atomics"}},
    {"atom_", {atomics, "cl_khr_int64_base_atomics"}},
};

constexpr Need sequential{atomics, "__opencl_c_atomic_order_seq_cst"};
constexpr Need acquire_release{atomics, "__opencl_c_atomic_order_acq_rel"};
constexpr Need device_scope{atomics, "__opencl_c_atomic_scope_device"};

constexpr Rule constants[] = {
    {"memory_order_seq_cst", sequential},
    {"memory_order_acq memory_order_release", acquire_release},
    {"memory_scope_device", device_scope},
    {"memory_scope_all_", {atomics, "__opencl_c_atomic_scope_all_devices"}},
};

/// Here a "prefix" may be anywhere in the name.
constexpr Rule images[] = {
    {"msaa", {"missing-images", "cl_khr_gl_msaa_sharing", "a multisample image"}},
    {"__read_write", {"missing-images", "__opencl_c_read_write_images", "a 'read_write' image"}},
    {"depth", {"missing-images", "cl_khr_depth_images", "a depth image"}},
    {"__write_only image3d_t", {"missing-images", "cl_khr_3d_image_writes", "writing a 3D image"}},
};

template <std::size_t count>
void add_match(const Rule (&rules)[count], const std::string& name,
               std::vector<const Need*>& needs) {
  for (const Rule& rule : rules) {
    for (std::string_view rest = rule.prefixes; !rest.empty();) {
      const std::string_view prefix = rest.substr(0, rest.find(' '));
      if (name.starts_with(prefix)) {
        needs.push_back(&rule.need);
        return;
      }
      rest.remove_prefix(std::min(rest.size(), prefix.size() + 1));
    }
  }
}

/// C11's atomic functions default to the strongest order, and to the whole device.
void add_defaults(const BuiltinCall& call, std::vector<const Need*>& needs) {
  const std::string& name = call.name;
  const bool has_order = name.ends_with("_explicit");
  const unsigned with_scope = base::contains(name, "compare_exchange")                          ? 6
                              : base::contains(name, "load") || name.starts_with("atomic_flag") ? 3
                                                                                                : 4;
  if (!has_order) {
    needs.push_back(&sequential);
  }
  if (!has_order || call.arguments < with_scope) {
    needs.push_back(&device_scope);
  }
}

}  // namespace

std::vector<const Need*> needs_of_call(const BuiltinCall& call) {
  std::vector<const Need*> needs;
  add_match(functions, call.name, needs);
  if (call.on_64_bits) {
    add_match(atomics_on_64_bits, call.name, needs);
  }
  if (call.on_atomic_type && call.name.starts_with("atomic_") && call.name != "atomic_init") {
    add_defaults(call, needs);
  }
  for (const std::string& constant : call.constants) {
    add_match(constants, constant, needs);
  }
  if (call.name == "atomic_work_item_fence") {
    std::erase_if(needs, [](const Need* need) { return need->any_of == acquire_release.any_of; });
  }
  return needs;
}

const Need& need_of_image(std::string_view type) {
  const auto* rule = std::ranges::find_if(
      images, [&](const Rule& each) { return base::contains(type, each.prefixes); });
  return rule != std::end(images) ? rule->need : need::images;
}

std::string message_for(const Need& need, const std::string& function) {
  return (function.empty() ? need.subject : "this call of '" + function + "'") + " needs " +
         base::join(base::split(need.any_of), " or ") + ", which the device lacks";
}

}  // namespace clpc::compiler::checks
