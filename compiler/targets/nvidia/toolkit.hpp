// The architectures that the nvidia target knows, and the files that it builds with.
#pragma once

#include <string>

namespace clpc::compiler::nvidia {

struct Architecture {
  /// 86 for compute capability 8.6.
  unsigned capability;
  /// The oldest PTX that has it and OpenCL's images, so that the oldest drivers take it: 71
  /// for 7.1.
  unsigned ptx_version;
  /// "a" adds the instructions of this very GPU, and "f" those of its family.
  const char* suffix = "";

  /// Takes "sm_86". Throws, with the valid names, on any other.
  static Architecture named(const std::string& name);

  std::string name() const { return "sm_" + number(); }
  /// Clang knows no families, and has the same built-ins for "sm_100a" as "sm_100f" needs.
  std::string clangs_name() const {
    return "sm_" + std::to_string(capability) + (*suffix == '\0' ? "" : "a");
  }
  /// "90a"
  std::string number() const { return std::to_string(capability) + suffix; }
};

/// A path is empty if this machine lacks the file.
struct Toolkit {
  std::string libclc;
  std::string ptxas;
  /// NVIDIA's maths library, from the same installation as ptxas.
  std::string libdevice;

  /// `ptxas` is the value of `--ptxas`.
  static Toolkit find(const std::string& ptxas);

  /// Throws, with what to install, unless libclc is there in the version that clpc knows.
  void require_libclc() const;

  /// Why there can be no cubin for the architecture; empty if there can.
  std::string obstacle_to_cubins(const Architecture& architecture) const;
};

}  // namespace clpc::compiler::nvidia
