// What the checks find, as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/options/check_catalogue.hpp"
#include "devices/description.hpp"
#include "sanitizer/faults.hpp"

namespace clpc::compiler::checks {

struct Location {
  std::string file;
  /// From 1. Both are 0 for a finding about a whole file, or about the command line.
  unsigned line = 0;
  /// In bytes.
  unsigned column = 0;
  /// The line, or the start of a very long one.
  std::string text;

  auto operator<=>(const Location&) const = default;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.file, self.line, self.column, self.text);
  }
};

struct Note {
  Location location;
  std::string message;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.location, self.message);
  }
};

/// An amount that is over one profile's limit.
struct Excess {
  std::string profile;
  std::uint64_t used = 0;
  std::uint64_t limit = 0;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.profile, self.used, self.limit);
  }
};

struct Finding {
  /// That of a `Check`, or of a warning of Clang's.
  std::string name;
  Location location;
  /// With excesses, `{}` stands for the amount that is used.
  std::string message;
  std::vector<Note> notes = {};
  Severity severity = Severity::warning;
  std::vector<std::string> profiles = {};
  std::vector<Excess> excesses = {};
  /// Such as "TILE=32". Empty if the program has no variants.
  std::vector<std::string> variants = {};
  /// One if the sanitizer found it, and else none.
  std::vector<sanitizer::Observation> observed = {};

  /// The message, with the amounts and limits in it.
  std::string full_message() const;
  std::string fix() const;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.name, self.location, self.message, self.notes, self.severity, self.profiles,
          self.excesses, self.variants, self.observed);
  }
};

using devices::Resources;

struct KernelUse {
  std::string kernel;
  Location location;
  Resources used;
  /// Local memory that the host sizes is not in `used`.
  unsigned local_arguments = 0;
  std::string profile = {};
  std::string variant = {};
  Resources limits = {};

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.kernel, self.location, self.used, self.local_arguments, self.profile, self.variant,
          self.limits);
  }
};

struct Report {
  std::vector<Finding> findings;
  std::vector<KernelUse> kernels;
  /// Every file that was read.
  std::vector<std::string> files;
  /// What Clang said about the options themselves.
  std::vector<std::string> remarks;
  /// What the sanitizer could not check.
  std::vector<std::string> gaps = {};

  /// What both reports have is kept once, with the profiles and variants of both.
  void absorb(Report other);
  /// By file, in the order of reading, and then by place.
  void sort();
  std::size_t count(Severity severity) const;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.findings, self.kernels, self.files, self.remarks, self.gaps);
  }
};

}  // namespace clpc::compiler::checks
