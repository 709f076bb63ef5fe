// What a driver says of a program that it built from source. Of one from a binary, it says less.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clpc::recording {

struct ArgumentAnswers {
  std::string name;
  std::string type;
  std::uint64_t address_qualifier = 0;
  std::uint64_t access_qualifier = 0;
  std::uint64_t type_qualifier = 0;
};

struct KernelAnswers {
  std::string name;
  std::string attributes = {};
  /// Empty if the driver does not describe them.
  std::vector<ArgumentAnswers> arguments = {};
};

/// After a build, a compile or a link.
struct StepAnswers {
  std::string log;
  /// Nothing if the driver gives the options back as it got them. PoCL tidies them.
  std::optional<std::string> options = {};
};

struct Answers {
  StepAnswers step;
  /// For a program that was linked.
  std::vector<StepAnswers> units = {};
  /// In the driver's order.
  std::vector<KernelAnswers> kernels = {};
  /// No driver has been asked, so the one that loads the code must tell the rest.
  bool has_only_names = false;

  std::vector<std::string> kernel_names() const;
  /// Null if there is none.
  const KernelAnswers* find(const std::string& kernel) const;
};

/// What an image of a recording holds beside its code.
struct ImageAnswers {
  Answers answers;
  std::vector<std::string> unit_keys = {};
  /// Changes with whatever else the image was made from, such as the ranges and the tools.
  std::string stamp = {};
  /// For a driver that compiles at launches, the names of those that need no more compiling.
  std::set<std::string> launches = {};
  /// Format 1 has the options in plain text, and the driver's answer holds only for these.
  std::optional<std::string> given_options = {};
};

std::string write_answers(const ImageAnswers& image);
/// Throws on malformed bytes.
ImageAnswers read_answers(std::string_view bytes);

}  // namespace clpc::recording
