// The one rule for whether an image fits a device: each of its conditions holds.
#pragma once

#include <functional>

#include "bundle/contents.hpp"
#include "devices/description.hpp"

namespace clpc::devices {

/// The conditions' names, which are stored. docs/bundle-format.md gives their values.
namespace condition {
inline constexpr const char* never = "never";
inline constexpr const char* vendor = "vendor";
inline constexpr const char* other_vendor = "other_vendor";
inline constexpr const char* spirv = "spirv";
inline constexpr const char* address_bits = "address_bits";
inline constexpr const char* needs = "needs";
inline constexpr const char* local_memory = "local_memory";
inline constexpr const char* work_group_size = "work_group_size";
inline constexpr const char* defined = "defined";
inline constexpr const char* undefined = "undefined";
inline constexpr const char* opencl_version = "opencl_version";
inline constexpr const char* compiler_test = "compiler_test";
inline constexpr const char* nvidia_cubin = "nvidia_cubin";
inline constexpr const char* nvidia_ptx = "nvidia_ptx";
inline constexpr const char* amd_target = "amd_target";
inline constexpr const char* intel_device = "intel_device";
}  // namespace condition

/// Whether a preprocessor expression holds in the device's compiler, under a `-cl-std` option.
using CompilerTest = std::function<bool(const std::string& option, const std::string& expression)>;

/// Why the device cannot take the image; empty if it can.
std::string objection_to(const bundle::Image& image, const Description& device,
                         const CompilerTest& holds_in_compiler);

/// Why the device cannot run the variant, as far as its `needs` tell; empty if they do not.
std::string unmet_need(const bundle::Variant& variant, const Description& device);
/// The same, but only for an extension or a feature, without which it does not even compile.
std::string missing_feature(const bundle::Variant& variant, const Description& device);

/// Whether the image, though it fits, is to be tried only after the source.
bool comes_after_source(const bundle::Image& image, const Description& device);

}  // namespace clpc::devices
