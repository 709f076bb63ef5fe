// What the user says about how to compile, in the spelling of Clang and of clBuildProgram.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundle/contents.hpp"

namespace clpc::compiler {

struct Language {
  /// The value of `-cl-std=`.
  std::string name = "CL1.2";
  /// The OpenCL C version that it is, or is compatible with: 120, 300.
  unsigned version = 120;
  bool cpp = false;

  /// Throws, with the valid names, on any other.
  static Language named(const std::string& name);

  /// The `-cl-std=` option for a driver.
  std::string driver_option() const;
};

/// `-D`, or without a value `-U`.
struct Macro {
  std::string name;
  std::optional<std::string> value;

  bool operator==(const Macro&) const = default;
};

/// `SOURCE_DATE_EPOCH`, or else zero.
std::string source_date();

struct SourceOptions {
  Language language;
  std::vector<Macro> macros;
  std::vector<std::string> include_folders;
  std::vector<std::string> forced_includes;
  /// Such as `-cl-mad-enable`.
  std::vector<std::string> opencl_options;
  /// Such as `-cl-nv-verbose`. Each goes only to its vendor's tools and driver.
  std::vector<std::string> vendor_options;
  /// From `-cl-ext=`: `+name` or `-name`.
  std::vector<std::string> extension_changes;
  /// `-W…`, `-w` and `-pedantic`.
  std::vector<std::string> warning_options;
  /// The `-W…` options that name one of clpc's own checks, which Clang would not know.
  std::vector<std::string> check_options;
  /// From `-ffile-prefix-map=`.
  std::vector<bundle::Setting> prefix_maps;
  /// What follows `-O`.
  std::string optimisation = "2";
  bool debug = false;
  bool colour = false;
  /// The time that `__DATE__` and its kin give, in seconds since 1970.
  std::string date = source_date();

  bool has_opencl_option(const std::string& option) const;
  bool shows_warnings() const;
  bool warnings_are_errors() const;
  bool optimises() const;

  /// What `clBuildProgram` is given. Holds no path and needs no quoting.
  std::string driver_options() const;
  /// The macros as directives. The front end and the source image both start with this text.
  std::string macro_directives() const;
  /// A path as it may appear in an output.
  std::string mapped(const std::string& path) const;
  /// The maps that can apply to any path, without those that a later one always overrides.
  std::vector<bundle::Setting> effective_maps() const;
};

}  // namespace clpc::compiler
