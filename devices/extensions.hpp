// What the specification says of extensions and features.
#pragma once

#include <set>
#include <string>

namespace clpc::devices {

/// What OpenCL 2.0 to 2.2 require, and 3.0 made optional.
inline constexpr const char* features_of_2_0 =
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_device_enqueue "
    "__opencl_c_generic_address_space __opencl_c_pipes __opencl_c_program_scope_global_variables "
    "__opencl_c_work_group_collective_functions";

/// What OpenCL C 3.1 requires, and 3.0 left optional.
inline constexpr const char* extensions_of_3_1 =
    "__opencl_c_subgroups cl_khr_extended_bit_ops cl_khr_integer_dot_product "
    "cl_khr_subgroup_extended_types cl_khr_subgroup_rotate cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative";

/// All that cl_ext_float_atomics can have. Intel's CPU runtime has them, but lists none.
inline constexpr const char* float_atomic_features =
    "__opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_global_atomic_load_store "
    "__opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_add "
    "__opencl_c_ext_fp16_local_atomic_load_store __opencl_c_ext_fp16_local_atomic_min_max "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max "
    "__opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_global_atomic_min_max "
    "__opencl_c_ext_fp64_local_atomic_add __opencl_c_ext_fp64_local_atomic_min_max";

/// Whoever asks for the first means the second too. Clang declares the functions only for that.
inline constexpr std::pair<const char*, const char*> implied_features[] = {
    {"cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit"},
    {"cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit_packed"},
    {"cl_khr_subgroups", "__opencl_c_subgroups"},
};

/// A device that has one of a pair has the other, and Clang insists on that.
inline constexpr std::pair<const char*, const char*> equivalent_names[] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
};

/// Takes `+NAME`, `-NAME` or `-all`, as `-cl-ext=` does.
inline void change_extension(std::set<std::string>& extensions, const std::string& change) {
  std::set<std::string> names{change.substr(1)};
  for (const auto& [extension, feature] : equivalent_names) {
    if (names.count(extension) + names.count(feature) != 0) {
      names = {extension, feature};
    }
  }
  for (const std::string& name : names) {
    if (change[0] == '+') {
      extensions.insert(name);
    } else if (name == "all") {
      extensions = {"__opencl_c_int64"};
    } else {
      extensions.erase(name);
    }
  }
}

}  // namespace clpc::devices
