// What `-t` names. A new target is a folder in targets/ and a row in targets/table.cpp.
#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "bundle/contents.hpp"
#include "compiler/frontend/frontend.hpp"

namespace llvm {
class Module;
}

namespace clpc::compiler {

/// Command-line settings for the programs that targets run.
struct ToolSettings {
  std::string ptxas;
  unsigned timeout_seconds = 600;
  bool verbose = false;
  /// From `-Xptxas`.
  std::vector<std::string> ptxas_options = {};
  /// From `-mwavefrontsize64`.
  bool wave64 = false;
  /// For `-S`: LLVM's assembly in the place of machine code.
  bool wants_assembly = false;
};

/// Whether the name of a target or an image is `start`, or that and further parts after a colon.
inline bool is_named_under(const std::string& name, const std::string& start) {
  return (name + ":").starts_with(start + ":");
}

/// One program, for one target to build.
struct Job {
  const std::string& name;
  const Input& input;
  const Environment& environment;
  /// Has the kernels, and the images that are built so far.
  const bundle::Variant& variant;
  /// What an image that is compiled in `environment` must ask of the device's macros.
  std::vector<bundle::Setting> macro_conditions;
  /// A failure with a message is then only a warning, since the source can stand in.
  bool may_fail = false;
  /// The earlier targets for which the front end reads the very same program.
  std::vector<std::string> targets_with_same_program = {};
  /// If set, it is given Clang's IR, with lines, before the target works on that.
  std::function<void(llvm::Module&)> rewrite = {};
};

class Target {
 public:
  virtual ~Target() = default;

  /// As `-t` takes it.
  virtual std::string name() const = 0;

  /// Asked once for all files of a command. Throws if this machine cannot build the target.
  virtual Environment environment(std::ostream& log) const = 0;

  /// `planned`, less what its tool turns out to lack. It may be slow, and only explains a failure.
  virtual Environment narrowed(Environment planned, const SourceOptions& /*options*/) const {
    return planned;
  }

  /// "nvidia", "amd" or "intel" if only that vendor's GPUs load its images.
  virtual std::string vendor() const { return {}; }

  /// Its images are SPIR-V.
  virtual bool gives_spirv() const { return false; }

  /// The devices that its programs are checked against, once `environment` has been asked.
  virtual std::vector<devices::Description> devices() const {
    std::vector<devices::Description> unlimited(1);
    unlimited[0].name = name();
    return unlimited;
  }

  /// False if its devices' limits may differ from those in `devices`.
  virtual bool has_known_limits() const { return true; }

  /// The files and folders for a depfile, which change when a driver does.
  virtual std::vector<std::string> driver_files() const { return {}; }

  /// Changes whenever the programs or libraries that it builds with do. The compile cache learns
  /// of them through base/process/installed.hpp, by which a target must find all that it uses.
  virtual std::string tool_identity() const { return {}; }

  /// True if it builds from the source image or SPIR-V, not with the front end.
  virtual bool builds_from_images() const { return false; }

  /// Gives images whose conditions, from devices/fit.hpp, say which devices take them. Runs in a
  /// process of its own, so it may crash and may change LLVM's global state.
  virtual std::vector<bundle::Image> build(const Job& job, std::ostream& log) const = 0;
};

/// The name of the target that leaves all compiling to the driver.
inline constexpr const char* source_target = "source";

using Targets = std::vector<std::shared_ptr<const Target>>;

/// Makes the targets that `NAME:argument` stands for. Throws if the argument is not valid.
using TargetFactory = Targets(const std::string& argument, const ToolSettings& settings);

}  // namespace clpc::compiler
