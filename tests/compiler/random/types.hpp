// The types of a random program, and its one source of chance.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace clpc::test::random {

/// Gives the same choices on every platform, which the standard's distributions do not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t count) { return static_cast<unsigned>(bits() % count); }
  bool one_in(unsigned count) { return below(count) == 0; }

  template <class T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  std::string word(const std::vector<std::string>& choices) { return among(choices); }

 private:
  std::mt19937_64 engine_;
};

struct Type {
  enum Kind : std::uint8_t { number, pointer, array, record, overlay } kind = number;
  /// A record's or union's name, or a pointer's address space. A pointer leads to 4 `uint`s.
  std::string name = {};
  unsigned bits = 32;
  bool is_signed = false;
  /// Of a vector, or an array's length.
  unsigned width = 1;
  /// An array's element, or the members, which are called m0, m1 and so on.
  std::vector<Type> parts = {};

  static Type of(unsigned bits, bool is_signed, unsigned width = 1) {
    return {number, "", bits, is_signed, width};
  }
  Type scalar() const { return of(bits, is_signed); }
  Type with_sign(bool sign) const { return of(bits, sign, width); }

  bool has_pointers() const {
    for (const Type& part : parts) {
      if (part.has_pointers()) {
        return true;
      }
    }
    return kind == pointer;
  }

  std::string text() const {
    if (kind != number) {
      return kind == pointer ? name + " uint*" : kind == array ? declare("") : name;
    }
    const char* stem = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    return (is_signed ? "" : "u") + (stem + (width > 1 ? std::to_string(width) : ""));
  }

  std::string declare(const std::string& variable) const {
    return kind == array ? parts[0].declare(variable + "[" + std::to_string(width) + "]")
                         : text() + " " + variable;
  }
};

/// A variable, or a part of one.
struct Place {
  std::string text;
  Type type;
  bool is_writable = true;
};

}  // namespace clpc::test::random
