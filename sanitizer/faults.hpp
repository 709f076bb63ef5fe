// What `clpc sanitize` looks for, and what it has seen.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::sanitizer {

enum class Fault : std::uint8_t {
  out_of_bounds,
  misaligned,
  wrong_argument,
  use_after_release,
  data_race,
  divergent_barrier,
  uninitialized,
  division_by_zero,
  /// Not a bug: an access that could not be checked.
  unknown_pointer,
};

struct FaultKind {
  Fault fault;
  /// Public, so never changed.
  const char* name;
  const char* summary;
  const char* fix;
};

/// In the order of `Fault`, without `unknown_pointer`.
const std::vector<FaultKind>& fault_kinds();

inline const FaultKind& kind_of(Fault fault) {
  return fault_kinds().at(static_cast<std::size_t>(fault));
}

class Faults {
 public:
  bool has(Fault fault) const { return (bits_ & bit_of(fault)) != 0; }
  void set(Fault fault, bool on) { bits_ = on ? bits_ | bit_of(fault) : bits_ & ~bit_of(fault); }

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.bits_);
  }

 private:
  static unsigned bit_of(Fault fault) { return 1U << static_cast<unsigned>(fault); }

  unsigned bits_ = 0;
};

/// The file's name for a text that the application gave the driver as a string.
inline constexpr const char* unnamed_source = "<source>";

struct Place {
  std::string file = unnamed_source;
  /// From 1, or 0 if it is not known.
  unsigned line = 0;
  unsigned column = 0;
  std::string text = {};
  /// By a `clpc: ignore` comment.
  Faults ignored = {};

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.file, self.line, self.column, self.text, self.ignored);
  }
};

/// A fault at one place, in one launch or call. The details are those of its first time.
struct Observation {
  Fault fault = Fault::out_of_bounds;
  Place place;
  std::string kernel;
  std::string message;
  /// Or the variable.
  std::string parameter = {};
  /// Its global id. Empty for what the host did.
  std::vector<std::uint64_t> work_item = {};
  /// For an access. Otherwise the size is 0.
  std::int64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 1;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.fault, self.place, self.kernel, self.message, self.parameter, self.work_item,
          self.offset, self.size, self.count);
  }
};

}  // namespace clpc::sanitizer
