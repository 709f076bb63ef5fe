// What a driver says of a program that it built from source. Of one from a binary, it says less.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::bundle {

struct ArgumentAnswers {
  std::string name;
  std::string type;
  std::uint64_t address_qualifier = 0;
  std::uint64_t access_qualifier = 0;
  std::uint64_t type_qualifier = 0;
};

struct KernelAnswers {
  std::string name;
  std::string attributes;
  /// Empty if the driver does not describe them.
  std::vector<ArgumentAnswers> arguments;
};

struct Answers {
  std::string log;
  /// For a program that was linked, the log of compiling each unit.
  std::vector<std::string> unit_logs;
  /// In the driver's order.
  std::vector<KernelAnswers> kernels;
  /// What the application gave, and what the driver then said that it had: PoCL tidies them.
  std::string given_options = {};
  std::string reported_options = {};

  std::vector<std::string> kernel_names() const;
  /// Null if there is none.
  const KernelAnswers* find(const std::string& kernel) const;
};

/// What an image of a recording holds beside its code.
struct ImageAnswers {
  Answers answers;
  std::vector<std::string> unit_keys;
  /// Changes with whatever else the image was made from, such as the ranges and the tools.
  std::string stamp;
};

std::string write_answers(const ImageAnswers& image);
/// Throws on malformed bytes.
ImageAnswers read_answers(std::string_view bytes);

}  // namespace clpc::bundle
