// What the barrier check knows of a value: whether work-items agree on it, and where it points.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace clang {
class Decl;
class Stmt;
}  // namespace clang

namespace clpc::compiler::checks::barriers {

/// Between which work-items of one work-group a value may differ.
enum class Spread : std::uint8_t { none, sub_groups, work_items };

/// Some code, and the function that it is in.
struct Site {
  const clang::Decl* function = nullptr;
  const clang::Stmt* code = nullptr;
  auto operator<=>(const Site&) const = default;
};

/// Values that differ, but that some arithmetic makes uniform again.
enum class Identity : std::uint8_t { unknown, global_id, local_id, local_size };

/// The way to a member or component, such as "2.0.". The whole value has an empty one.
using Path = std::string;

/// A private variable, or a part of one.
struct Cell {
  const clang::Decl* variable = nullptr;
  Path path;
  /// False if it is somewhere within that part, as an array's element is.
  bool exact = true;
  auto operator<=>(const Cell&) const = default;
};

/// An integer that is a uniform multiple of `size`, plus a part from 0 to `span` that may differ.
struct Tile {
  /// 0 if the uniform part is 0.
  std::uint64_t size = 1;
  std::uint64_t span = 0;
  auto operator<=>(const Tile&) const = default;
};

struct Fact {
  Spread spread = Spread::none;
  /// The call that the difference comes from.
  Site origin = {};
  Identity identity = Identity::unknown;
  unsigned dimension = 0;
  /// For a pointer, the private memory that it may point to.
  std::set<Cell> targets = {};
  std::optional<Tile> tile = {};
  auto operator<=>(const Fact&) const = default;
};

/// A fact holds for all that is within its part. A part without one is uniform.
using Value = std::map<Path, Fact>;

/// A function's `this` is kept under that function.
using Variables = std::map<const clang::Decl*, Value>;

/// What holds for something that is computed from both.
Fact combined(Fact first, const Fact& second);
/// The same for all parts of a value.
Fact summary(const Value& value);
Value whole(const Fact& fact);
Value part_of(const Value& value, const Path& path);
/// The value, if that part of it also depends on `cause`.
Value depending_on(Value value, const Fact& cause, const Path& part = "");

/// Makes `all` hold for `other` too, as where two branches meet.
void merge(Value& all, const Value& other);
void merge(Variables& all, const Variables& other);

/// The address of a part of what `address` points to. Without a path, of some unknown part.
Value address_within(const Value& address, const Path& path);

/// Memory that work-items share has no targets, and gives them all the same value at the same
/// address. So there the address stands in for the value.
Value load(const Variables& variables, const Value& address);
void store(Variables& variables, const Value& address, const Value& value);

}  // namespace clpc::compiler::checks::barriers
