// The extension or feature that each optional type and built-in function needs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clpc::compiler::checks {

struct Need {
  const char* check;
  /// Extensions and features, separated by spaces. One of them is enough.
  std::string_view any_of;
  /// What needs it, unless that is a function.
  const char* subject = "";
};

namespace need {
inline constexpr Need fp64{"missing-fp64", "cl_khr_fp64", "'double'"};
inline constexpr Need fp16{"missing-fp16", "cl_khr_fp16", "a value of type 'half'"};
inline constexpr Need int64{"missing-int64", "__opencl_c_int64 cles_khr_int64", "a 64-bit integer"};
inline constexpr Need images{"missing-images", "__opencl_c_images", "an image"};
inline constexpr Need int64_atomics{"missing-atomics", "cl_khr_int64_base_atomics",
                                    "a 64-bit atomic type"};
inline constexpr Need pipes{"missing-feature", "__opencl_c_pipes", "a pipe"};
inline constexpr Need device_enqueue{"missing-feature", "__opencl_c_device_enqueue",
                                     "a block or a queue"};
inline constexpr Need global_variables{
    "missing-feature", "__opencl_c_program_scope_global_variables", "a variable in global memory"};
}  // namespace need

struct BuiltinCall {
  std::string name;
  unsigned arguments = 0;
  /// These two are about what the first argument points to.
  bool on_64_bits = false;
  bool on_atomic_type = false;
  /// Arguments such as `memory_order_acquire`.
  std::vector<std::string> constants = {};
};

std::vector<const Need*> needs_of_call(const BuiltinCall& call);

/// Takes Clang's name of the type, such as "__write_only image3d_t".
const Need& need_of_image(std::string_view type);

std::string message_for(const Need& need, const std::string& function);

}  // namespace clpc::compiler::checks
