// A SPIR-V module while it is being written. It knows nothing of LLVM.
#pragma once

#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "compiler/targets/spirv/binary/grammar.hpp"
#include "compiler/targets/spirv/binary/validation.hpp"

namespace clpc::compiler::spirv {

using Id = std::uint32_t;

/// There is no rule for something in the program. The message names that thing.
struct Untranslatable : std::runtime_error {
  explicit Untranslatable(const std::string& subject, unsigned minor = 0)
      : std::runtime_error{subject}, needed_minor{minor} {}

  /// Unless it is zero, SPIR-V 1.x of this version has a rule.
  unsigned needed_minor;
  /// "FILE:LINE:COLUMN", if it is known.
  std::string location;
};

/// The words with a text after them.
Words with_text(Words words, std::string_view text);

class Module {
 public:
  Module(unsigned minor, unsigned address_bits);

  unsigned minor() const { return minor_; }
  Id new_id() { return next_id_++; }

  /// Appends an instruction to a section, and requires what the grammar asks for it.
  void add(Words& section, Op opcode, const Words& operands);

  /// A type, or with a `type` a constant. Equal ones get the same id.
  Id declare(Op opcode, Id type, const Words& operands = {});

  void decorate(Id target, spv::Decoration decoration, const Words& values = {});
  void name(Id target, std::string_view text);
  /// For `OpLine`.
  Id file(const std::string& path);
  /// That of the instruction set OpenCL.std.
  Id opencl_set() const { return opencl_set_; }

  /// Also notes what a device needs in order to have the capability.
  void require(Capability capability);
  /// Throws unless the module is of at least this version.
  void require_version(unsigned minor) const;

  /// Notes that a device needs one of these extensions or features, which spaces separate.
  void need(const std::string& alternatives) { needs_.insert(alternatives); }
  const std::set<std::string>& needs() const { return needs_; }

  /// `language_version` is as in `__OPENCL_C_VERSION__`.
  Words finish(unsigned language_version);

  Words entry_points;
  Words execution_modes;
  /// Types, constants and variables.
  Words globals;
  Words functions;

 private:
  unsigned minor_;
  unsigned address_bits_;
  Id next_id_ = 1;
  Id opencl_set_ = new_id();
  std::set<Capability> capabilities_;
  std::set<std::string> extensions_;
  std::set<std::string> needs_;
  std::map<Words, Id> declared_;
  std::map<std::string, Id> files_;
  Words strings_;
  Words names_;
  Words decorations_;
};

inline constexpr const char* float_atomics = "cl_ext_float_atomics";
inline constexpr const char* sub_groups =
    "cl_khr_subgroups __opencl_c_subgroups cl_intel_subgroups";

}  // namespace clpc::compiler::spirv
