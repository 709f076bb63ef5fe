#include "compiler/random/expressions.hpp"

namespace clpc::test::random {

using std::to_string;

Type Expressions::number_type(bool may_be_vector) {
  const auto bits = dice_.among<unsigned>({8, 16, 32, 32, 32, 64});
  const bool is_signed = dice_.one_in(2);
  return Type::of(
      bits, is_signed,
      may_be_vector && dice_.one_in(4) ? dice_.among<unsigned>({2, 2, 3, 4, 4, 8, 16}) : 1);
}

Type Expressions::pointer_type() {
  return {Type::pointer, has_generic_ && dice_.one_in(2)
                             ? "generic"
                             : dice_.word({"global", "local", "constant", "private"})};
}

std::string Expressions::literal(const Type& type) {
  const std::uint64_t top = std::uint64_t{1} << (type.bits - 1);
  const std::uint64_t value = dice_.among<std::uint64_t>(
      {0, 1, 4, dice_.below(10), dice_.below(300), top, top - 1, ~std::uint64_t{0}, dice_.bits()});
  return "(" + type.scalar().text() + ")" + to_string(value & (2 * top - 1)) +
         (type.bits == 64 ? "ul" : "u");
}

std::string Expressions::condition(int depth) {
  return text({value(number_type(false), depth), comparison(), value(number_type(false), 0)});
}

std::string Expressions::index(unsigned count, int depth) {
  return depth <= 0 || dice_.one_in(2)
             ? to_string(dice_.below(count))
             : text({value(Type::of(dice_.among<unsigned>({8, 32, 64}), false), depth - 1), " % ",
                     to_string(count)});
}

std::string Expressions::swizzle(unsigned from, unsigned count) {
  std::string result = ".s";
  for (unsigned i = 0; i < count; ++i) {
    result += "0123456789abcdef"[dice_.below(from)];
  }
  return result;
}

Place Expressions::descend(Place place, int depth, unsigned stops_one_in) {
  while (!place.type.parts.empty() && (stops_one_in == 0 || !dice_.one_in(stops_one_in))) {
    const bool is_array = place.type.kind == Type::array;
    const unsigned part = dice_.below(place.type.parts.size());
    place.text += is_array ? "[" + index(place.type.width, depth) + "]" : ".m" + to_string(part);
    place.type = Type{place.type.parts[part]};
  }
  return place;
}

Place Expressions::find(const Type& type, bool to_write, int depth) {
  for (int tries = 0; tries < 12; ++tries) {
    const Place place = descend(dice_.among(variables), depth, type.parts.empty() ? 0 : 2);
    if (place.type.text() == type.text() && (place.is_writable || !to_write)) {
      return place;
    }
  }
  return {};
}

Place Expressions::any_number(bool to_write, int depth) {
  for (;;) {
    Place place = descend(dice_.among(variables), depth);
    if (place.type.kind == Type::pointer) {
      place = {place.text + "[" + index(4, depth) + "]", {}, place.type.name != "constant"};
    }
    if (place.is_writable || !to_write) {
      return place;
    }
  }
}

std::string Expressions::pointer(const Type& type, int depth) {
  if (depth > 0 && dice_.one_in(5)) {
    return text({"(", condition(depth - 1), " ? ", pointer(type, depth - 1), " : ",
                 pointer(type, depth - 1), ")"});
  }
  if (const Place held = find(type, false, depth - 1); !held.text.empty() && dice_.one_in(2)) {
    return held.text;
  }
  if (type.name == "generic") {
    return "((generic uint*)" +
           pointer({Type::pointer, dice_.word({"global", "local", "private"})}, depth) + ")";
  }
  // Each of these has 8 elements.
  const std::string start =
      type.name == "constant" && dice_.one_in(2) ? "table" : "rooms." + type.name + "_room";
  return dice_.one_in(2) ? "(&" + start + "[" + index(5, depth) + "])"
                         : "(" + start + " + " + index(5, depth) + ")";
}

std::string Expressions::read(const Type& type, int depth) {
  const Place place = any_number(false, depth);
  if (place.type.width == 1) {
    return "(" + type.scalar().text() + ")" + place.text;
  }
  return "convert_" + type.text() + "(" + place.text +
         (place.type.width == type.width ? "" : swizzle(place.type.width, type.width)) + ")";
}

std::string Expressions::arithmetic(const Type& type, int depth) {
  const auto operand = [&](const Type& its) { return value(its, depth - 1); };
  const std::string name = type.text();
  switch (dice_.below(7)) {
    case 0:
    case 1: {
      // Only unsigned numbers may wrap, and a small scalar would be promoted to `int`.
      const Type wrapping =
          Type::of(type.width == 1 ? std::max(type.bits, 32U) : type.bits, false, type.width);
      return text({"convert_", name, "(", operand(wrapping), dice_.word({" + ", " - ", " * "}),
                   operand(wrapping), ")"});
    }
    case 2:
      return text({dice_.word({"", "~"}), operand(type),
                   dice_.word({" & ", " | ", " ^ ", type.is_signed ? " >> " : " << ", " >> "}),
                   operand(type)});
    case 3:
      return text({operand(type), dice_.word({" / ((", " % (("}), operand(type),
                   " & (" + name + ")63) + (" + name + ")1)"});
    case 4:
      // Small enough for a signed sum, which a compiler may then assume not to wrap.
      return text({"(", operand(type), " % (" + name + ")11)", dice_.word({" + (", " - (", " * ("}),
                   operand(type), " % (" + name + ")11)"});
    case 5:
      return text({dice_.word({"min", "max", "add_sat", "sub_sat", "hadd", "rotate", "mul_hi"}),
                   "(", operand(type), ", ", operand(type), ")"});
    default: {
      const Type other = number_type(false);
      return dice_.one_in(3)
                 ? text({dice_.word({"clz(", "popcount("}), operand(type), ")"})
                 : text({"convert_", name, dice_.word({"(", "_sat("}),
                         operand(Type::of(other.bits, other.is_signed, type.width)), ")"});
    }
  }
}

std::string Expressions::scalar_only(const Type& type, int depth) {
  const Type other = number_type(false);
  const auto width = dice_.among<unsigned>({2, 3, 4, 8});
  switch (dice_.below(6)) {
    case 0:
      return text({condition(depth - 1), dice_.word({" && ", " || "}), dice_.word({"", "!"}),
                   value(other, depth - 1)});
    case 1:
      return text(
          {value(Type::of(type.bits, type.is_signed, width), depth - 1), swizzle(width, 1)});
    case 2:
      return text(
          {dice_.word({"any(", "all("}), value(Type::of(other.bits, true, width), depth - 1), ")"});
    case 3: {
      const std::string space = dice_.word({"global", "local", "private"});
      return text({pointer({Type::pointer, space}, depth - 1), dice_.word({" - ", " == ", " < "}),
                   pointer({Type::pointer, space}, depth - 1)});
    }
    case 4:
      return text({pointer(pointer_type(), depth - 1), "[", index(4, depth), "]"});
    default:
      return value(other, depth - 1);
  }
}

std::string Expressions::vector_only(const Type& type, int depth) {
  const std::string name = type.text();
  switch (dice_.below(5)) {
    case 0: {
      const unsigned half = (type.width + 1) / 2;
      return text({"(" + name + ")(", value(Type::of(type.bits, type.is_signed, half), depth - 1),
                   ", ", value(Type::of(type.bits, type.is_signed, type.width - half), depth - 1),
                   ")"});
    }
    case 1: {
      const auto width = dice_.among<unsigned>({2, 3, 4, 16});
      return text({value(Type::of(type.bits, type.is_signed, width), depth - 1),
                   swizzle(width, type.width)});
    }
    case 2:
      return text(
          {"as_" + name + "(", value(type, depth - 1), comparison(), value(type, depth - 1), ")"});
    case 3:
      return text({value(type.with_sign(true), depth - 1), " ? ", value(type, depth - 1), " : ",
                   value(type, depth - 1)});
    default:
      if (type.bits == 32 && type.width <= 4) {
        return text({"as_" + name + "(vload" + to_string(type.width) + "(0, ",
                     pointer(pointer_type(), depth - 1), "))"});
      }
      return type.width == 3 || type.width == 16 || type.bits == 8
                 ? text(
                       {"as_" + name + "(", value(type.with_sign(!type.is_signed), depth - 1), ")"})
                 : text({"as_" + name + "(",
                         value(Type::of(type.bits / 2, false, type.width * 2), depth - 1), ")"});
  }
}

std::string Expressions::value(const Type& type, int depth) {
  if (type.kind == Type::pointer) {
    return pointer(type, depth);
  }
  const unsigned choice = dice_.below(depth > 0 ? 10 : 4);
  const std::string inner = choice == 0  ? literal(type)
                            : choice < 4 ? read(type, depth)
                            : choice < 7 ? arithmetic(type, depth)
                            : choice == 7
                                ? text({condition(depth - 1), " ? ", value(type, depth - 1), " : ",
                                        value(type, depth - 1)})
                            : type.width == 1 ? scalar_only(type, depth)
                                              : vector_only(type, depth);
  return "E(" + type.text() + ", " + inner + ")";
}

std::string Expressions::initialiser(const Type& type, bool is_constant) {
  if (type.kind == Type::pointer) {
    return is_constant ? "&table[" + index(5, 0) + "]" : pointer(type, 1);
  }
  if (type.kind == Type::number) {
    return is_constant || dice_.one_in(2) ? "(" + type.text() + ")(" + literal(type) + ")"
                                          : value(type, 1);
  }
  // What is left out is zero, which a pointer must not be.
  unsigned count = type.kind == Type::array     ? type.width
                   : type.kind == Type::overlay ? 1
                                                : type.parts.size();
  if (!type.has_pointers() && (count > 4 || dice_.one_in(2))) {
    count = dice_.below(std::min(count, 4U) + 1);
  }
  std::string list;
  for (unsigned i = 0; i < count; ++i) {
    list += (i == 0 ? "" : ", ") +
            initialiser(type.parts[type.kind == Type::array ? 0 : i], is_constant);
  }
  return "{" + (list.empty() ? "0" : list) + "}";
}

}  // namespace clpc::test::random
