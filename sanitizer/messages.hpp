// What `clpc sanitize` gives the layer, and what the layer asks of `clpc instrument`.
#pragma once

#include "devices/description.hpp"
#include "sanitizer/plan.hpp"

namespace clpc::sanitizer {

struct Settings {
  Faults checks;
  /// How many work-groups of each launch are checked for races and for unwritten local memory.
  std::uint64_t groups = 0;
  /// The path of `clpc`.
  std::string compiler;
  /// Where to look for the files that a bundle was made from.
  std::vector<std::string> source_folders;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.checks, self.groups, self.compiler, self.source_folders);
  }
};

struct NamedText {
  std::string name;
  std::string text;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.name, self.text);
  }
};

/// What one `clBuildProgram` or `clCompileProgram` was given.
struct Unit {
  std::string text;
  std::string options;
  std::vector<NamedText> headers;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.text, self.options, self.headers);
  }
};

struct Request {
  std::string kernel;
  /// Otherwise only the signature is wanted.
  bool wants_code = false;
  /// Empty unless the code is only for launches with this size.
  std::vector<std::uint64_t> local_size = {};
  Settings settings = {};
  devices::Description device = {};
  std::vector<Unit> units = {};
  std::string working_folder = {};
  /// Covers the units and every file that they can include. Empty if they must not be cached.
  std::string key = {};

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.settings, self.device, self.kernel, self.wants_code, self.local_size, self.units,
          self.working_folder, self.key);
  }
};

struct Reply {
  Plan plan;
  /// Why there is nothing else.
  std::string obstacle;
  /// SPIR-V, or else a binary.
  std::string code = {};
  bool is_spirv = false;
  std::string options = {};
  bool is_from_cache = false;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.plan, self.obstacle, self.code, self.is_spirv, self.options, self.is_from_cache);
  }
};

}  // namespace clpc::sanitizer
