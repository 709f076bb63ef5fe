// Every kind of target. Nothing else in the compiler or its command line names a GPU's.
#pragma once

#include "compiler/backend/target.hpp"

namespace clpc::compiler {

/// A file that holds one image and nothing else.
struct BareFile {
  const char* extension;
  bool (*holds)(const bundle::Image&);
  /// Gives its bytes as text.
  std::string (*show)(const std::string& bytes);
  /// What builds it if `-t` names no target. Null if `-t` has to.
  const char* default_target = nullptr;
};

struct TargetKind {
  const char* name;
  /// Its targets have the compiler, the tools, and the conditions by which images are matched.
  TargetFactory* make;
  const char* usage;
  const char* summary;
  /// An argument with which to try whether this machine can build it.
  const char* example = "";
  std::vector<BareFile> files = {};
};

using TargetTable = std::vector<TargetKind>;

TargetTable shipped_targets();

/// Throws if no tool for that is installed.
std::string image_text(const TargetTable& table, const bundle::Image& image);

/// The targets that these values of `-t` stand for, each once. Throws on an unknown one.
Targets find_targets(const TargetTable& table, const std::vector<std::string>& names,
                     const ToolSettings& settings);

}  // namespace clpc::compiler
