// What the compiler tells the layer about an instrumented kernel.
//
// After its own parameters, such a kernel takes the three buffers of device_memory.hpp, and then a
// buffer of marks for each of `Plan::marked_parameters`.
#pragma once

#include "sanitizer/faults.hpp"

namespace clpc::sanitizer {

enum class Passing : std::uint8_t { value, buffer, local, image, other };

struct Parameter {
  std::string name;
  /// "global const float* x"
  std::string declaration;
  Passing passing = Passing::other;
  /// Of a value.
  std::uint64_t size = 0;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.name, self.declaration, self.passing, self.size);
  }
};

/// What a pointer can come from.
struct Object {
  enum class Kind : std::uint8_t { unknown, null, argument, variable, local_variable };

  Kind kind = Kind::unknown;
  std::string name = {};
  /// Of a variable.
  std::uint64_t size = 0;
  /// Of an argument.
  unsigned parameter = 0;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.kind, self.name, self.size, self.parameter);
  }
};

/// The first two of every plan.
inline constexpr unsigned unknown_object = 0;
inline constexpr unsigned null_object = 1;
/// A pointer of unknown origin counts as being in the middle of an object of this size.
inline constexpr std::uint64_t unknown_size = std::uint64_t{1} << 62;

/// One check. A function that is inlined many times has it once.
struct Site {
  Fault fault = Fault::out_of_bounds;
  Place place;
  bool writes = false;
  /// Of the access, if it is a constant.
  std::uint64_t size = 0;
  std::uint64_t alignment = 0;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.fault, self.place, self.writes, self.size, self.alignment);
  }
};

struct Plan {
  /// Of the kernel's name.
  Place place;
  std::vector<Parameter> parameters;
  bool has_local_variables = false;
  std::vector<Object> objects;
  std::vector<Site> sites;
  std::vector<unsigned> marked_parameters;
  /// It keeps, for some work-groups, who touched what.
  bool samples_groups = false;
  bool finds_races = false;
  /// Every access covers whole units of this many bytes.
  std::uint64_t race_unit = 1;
  /// Something that clpc cannot follow may write to its memory, so no mark can be trusted.
  bool writes_unseen = false;
  /// Each is a phrase that follows "not checked: ".
  std::vector<std::string> gaps;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.place, self.parameters, self.has_local_variables, self.objects, self.sites,
          self.marked_parameters, self.samples_groups, self.finds_races, self.race_unit,
          self.writes_unseen, self.gaps);
  }
};

}  // namespace clpc::sanitizer
