#include "compiler/random/generator.hpp"

#include "compiler/random/expressions.hpp"

namespace clpc::test::random {
namespace {

using std::to_string;

/// Every pointer leads into one of the rooms, which outlive it and belong to one work-item.
constexpr const char* prelude = R"(#define E(type, value) ((type)(value))  // kept
#define HASH(value) (*rooms.hash = *rooms.hash * 1000003ul + (ulong)(value))  // kept
typedef struct { global uint* global_room; local uint* local_room; constant uint* constant_room; private uint* private_room; private ulong* hash; } Rooms;  // kept
constant uint table[8] = {3, 1, 4, 1, 5, 9, 2, 6};  // kept
)";

constexpr const char* kernel_start =
    R"(kernel void k(global uint* out, constant uint* in) {  // kept
  local uint tile[64]; uint own[8] = {7}; ulong hash = 0; const uint id = get_global_id(0);  // kept
  const Rooms rooms = {out + id * 10, tile + get_local_id(0) * 8, in, own, &hash};  // kept
  for (int i = 0; i < 8; ++i) rooms.local_room[i] = id * in[i];  // kept
)";

constexpr const char* kernel_end =
    R"(  for (int i = 0; i < 8; ++i) HASH(own[i] ^ rooms.local_room[i]);
  rooms.global_room[8] = hash; rooms.global_room[9] = hash >> 32;  // kept
}  // kept
)";

struct Function {
  std::string name;
  Type result;
  /// A record may come through a pointer, in which case its text is `(*NAME)`.
  std::vector<Place> parameters;
};

/// Where a statement stands.
struct Setting {
  int depth = 1;
  int loops = 0;
  bool may_break = false;
  /// All of a group's work-items come here together.
  bool is_uniform = false;
};

class Generator {
 public:
  Generator(unsigned seed, bool has_generic) : dice_{seed}, values_{dice_, has_generic} {}

  std::string run() {
    for (unsigned left = 1 + dice_.below(3); left > 0; --left) {
      add_record();
    }
    for (const char* space : {"global", "local", "constant", "private"}) {
      values_.variables.push_back(
          {"rooms." + std::string{space} + "_room", {Type::pointer, space}, false});
    }
    add_constant();
    for (unsigned left = dice_.below(3); left > 0; --left) {
      add_function();
    }
    code_ += kernel_start;
    values_.variables.push_back({"id", {}, false});
    result_ = nullptr;
    block({1, 0, false, true}, 7);
    return code_ + kernel_end;
  }

 private:
  std::string new_name(const char* stem) { return stem + to_string(++names_); }
  void line(const Setting& setting, const std::string& words) {
    code_ += std::string(2 * setting.depth, ' ') + words + "\n";
  }

  Type any_type(bool may_be_array = true) {
    const unsigned choice = dice_.below(8);
    if (choice < 2 && may_be_array) {
      const Type element = any_type(choice == 0);
      const bool is_small = element.kind != Type::number;
      return {Type::array, "", 0, false, is_small ? 2 : dice_.among<unsigned>({1, 3, 4, 5, 40}),
              {element}};
    }
    return choice == 2                       ? values_.pointer_type()
           : choice < 5 && !records_.empty() ? dice_.among(records_)
                                             : values_.number_type();
  }

  void add_record() {
    Type type{Type::record, new_name("S")};
    if (dice_.one_in(3)) {
      // All members cover the same bytes, so that none is ever unset.
      type.kind = Type::overlay;
      for (unsigned left = 3; left > 0; --left) {
        const Type part = values_.number_type(false);
        type.parts.push_back(dice_.one_in(2)
                                 ? Type::of(part.bits, part.is_signed, 64 / part.bits)
                                 : Type{Type::array, "", 0, false, 64 / part.bits, {part}});
      }
    } else {
      for (unsigned left = 1 + dice_.below(4); left > 0; --left) {
        type.parts.push_back(any_type());
      }
    }
    code_ += type.kind == Type::overlay ? "typedef union {" : "typedef struct {";
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      code_ += " " + type.parts[i].declare("m" + to_string(i)) + ";";
    }
    code_ += " } " + type.name + ";\n";
    records_.push_back(type);
  }

  /// A table of structs, with addresses in its initialiser.
  void add_constant() {
    Type entry{Type::record, new_name("C")};
    entry.parts = {values_.number_type(), {Type::pointer, "constant"}, values_.number_type()};
    const Place table{new_name("c"), {Type::array, "", 0, false, 2, {entry}}, false};
    code_ +=
        text({"typedef struct { ", entry.parts[0].text(), " m0; constant uint* m1; ",
              entry.parts[2].text(), " m2; } ", entry.name, ";\nconstant ",
              table.type.declare(table.text), " = ", values_.initialiser(table.type, true), ";\n"});
    values_.variables.push_back(table);
  }

  void add_function() {
    Function function{new_name("f"), any_type(false), {}};
    std::string head = dice_.word({"", "static ", "static inline ", "__attribute__((noinline)) "}) +
                       function.result.text() + " " + function.name + "(Rooms rooms";
    for (unsigned left = dice_.below(3); left > 0; --left) {
      const Type type = any_type(false);
      const std::string name = new_name("a");
      const bool by_pointer = dice_.one_in(2);
      head += ", " + type.text() + (by_pointer ? "* " : " ") + name;
      function.parameters.push_back({by_pointer ? "(*" + name + ")" : name, type});
    }
    code_ += head + ") {\n";
    const std::size_t outer = values_.variables.size();
    values_.variables.insert(values_.variables.end(), function.parameters.begin(),
                             function.parameters.end());
    result_ = &function.result;
    block({}, 3);
    line({}, return_statement() + kept_mark);
    code_ += "}\n";
    values_.variables.resize(outer);
    functions_.push_back(function);
  }

  /// Of any type but an array.
  std::string whole_value(const Type& type) {
    if (type.parts.empty()) {
      return values_.value(type, 2);
    }
    const Place held = values_.find(type, false, 1);
    return held.text.empty() ? "(" + type.text() + ")" + values_.initialiser(type) : held.text;
  }

  std::string return_statement() { return "return " + whole_value(*result_) + ";"; }

  void hash(const Setting& setting, const Place& variable) {
    const Place part = values_.descend(variable, 1);
    const bool is_pointer = part.type.kind == Type::pointer;
    line(setting,
         "HASH(" + part.text +
             (is_pointer            ? "[1]"
              : part.type.width > 1 ? ".s" + to_string(dice_.below(std::min(part.type.width, 10U)))
                                    : "") +
             ");");
  }

  void block(const Setting& setting, unsigned length) {
    const std::size_t outer = values_.variables.size();
    for (unsigned left = length + dice_.below(2); left > 0; --left) {
      statement(setting);
    }
    for (std::size_t i = outer; i < values_.variables.size(); ++i) {
      hash(setting, values_.variables[i]);
      if (!values_.variables[i].type.parts.empty()) {
        hash(setting, values_.variables[i]);
      }
    }
    values_.variables.resize(outer);
  }

  void inner_block(Setting setting) {
    ++setting.depth;
    block(setting, 1);
  }

  void statement(const Setting& setting) {
    const unsigned choice = dice_.below(setting.depth < 4 ? 16 : 11);
    if (choice < 3) {
      const Place variable{new_name("v"), any_type()};
      line(setting,
           variable.type.declare(variable.text) + " = " + values_.initialiser(variable.type) + ";");
      values_.variables.push_back(variable);
    } else if (choice < 7) {
      assignment(setting);
    } else if (choice < 9 && !functions_.empty() && setting.loops < 2) {
      call(setting);
    } else if (choice < 11) {
      jump_or_barrier(setting);
    } else if (choice < 13) {
      branches(setting);
    } else if (choice < 15) {
      loop(setting);
    } else {
      sum(setting);
    }
  }

  void assignment(const Setting& setting) {
    Place place = values_.descend(dice_.among(values_.variables), 1, 2);
    if (!place.is_writable || place.type.kind == Type::array) {
      place = values_.any_number(true, 2);
    }
    if (place.type.kind == Type::number && place.type.width >= 4 && dice_.one_in(2)) {
      place.text += dice_.word({".lo", ".hi", ".even", ".odd"});
      place.type.width /= 2;
    }
    const bool wraps = place.type.kind == Type::number && !place.type.is_signed;
    line(setting, text({place.text, wraps ? dice_.word({" = ", " += ", " ^= ", " -= "}) : " = ",
                        whole_value(place.type), ";"}));
  }

  void call(const Setting& setting) {
    const Function function = dice_.among(functions_);
    std::string arguments = "rooms";
    std::vector<Place> made;
    for (const Place& parameter : function.parameters) {
      if (parameter.text[0] != '(') {
        arguments += ", " + whole_value(parameter.type);
      } else {
        made.push_back({new_name("v"), parameter.type});
        line(setting,
             parameter.type.declare(made.back().text) + " = " + whole_value(parameter.type) + ";");
        arguments += ", &" + made.back().text;
      }
    }
    made.push_back({new_name("v"), function.result});
    line(setting, function.result.declare(made.back().text) + " = " + function.name + "(" +
                      arguments + ");");
    values_.variables.insert(values_.variables.end(), made.begin(), made.end());
  }

  void jump_or_barrier(const Setting& setting) {
    if (setting.is_uniform) {
      line(setting, text({"barrier(CLK_LOCAL_MEM_FENCE); HASH(tile[", values_.index(64, 2),
                          "]); barrier(CLK_LOCAL_MEM_FENCE);"}));
      return;
    }
    std::vector<std::string> jumps{"HASH(" + to_string(++names_) + ");"};
    if (setting.may_break) {
      jumps.insert(jumps.end(), {"break;", setting.loops > 0 ? "continue;" : "break;"});
    }
    if (result_ != nullptr) {
      jumps.push_back(return_statement());
    }
    line(setting, text({"if (", values_.condition(1), ") ", dice_.word(jumps)}));
  }

  void branches(Setting setting) {
    // A work-item must not leave a loop that has barriers.
    if (setting.is_uniform) {
      setting.loops = 0;
    }
    setting.is_uniform = false;
    if (dice_.one_in(2)) {
      line(setting, "if (" + values_.condition(2) + ") {");
      inner_block(setting);
      if (dice_.one_in(2)) {
        line(setting, "} else {");
        inner_block(setting);
      }
    } else {
      line(setting, "switch (" + values_.value(values_.number_type(false), 1) + " % 4) {");
      Setting in_case{setting.depth + 1, setting.loops, true};
      for (const char* label : {"case 0:", "case -1: case 2:", "default:", "case 3:"}) {
        if (!dice_.one_in(3)) {
          line(in_case, label + std::string{" {"});
          inner_block(in_case);
          line(in_case, dice_.word({"} break;", "} break;", "}"}));
        }
      }
    }
    line(setting, "}");
  }

  void loop(Setting setting) {
    setting.is_uniform = setting.is_uniform && dice_.one_in(2);
    setting.may_break = !setting.is_uniform;
    ++setting.loops;
    const Place counter{new_name("i"), Type::of(dice_.among<unsigned>({8, 32, 32, 32, 64}), true),
                        false};
    const std::string& i = counter.text;
    const std::string start = counter.type.declare(i);
    const std::string bound =
        "(int)(" +
        (setting.is_uniform ? "in[" + to_string(dice_.below(8)) + "] % 4" : values_.index(5, 2)) +
        ")";
    const std::string other = setting.is_uniform ? "1" : values_.condition(0);
    values_.variables.push_back(counter);
    // The bound may change in the body, but never past 4.
    if (dice_.one_in(4)) {
      line(setting, "{ " + start + " = 0; do {");
      inner_block(setting);
      line(setting, "} while (++" + i + " < " + bound + "); for (; " + i + " < 6 && " + other +
                        "; ++" + i + ") {");
      inner_block(setting);
      line(setting, "} }");
    } else {
      line(setting, "for (" + start +
                        dice_.word({" = 0; " + i + " < " + bound + "; ++" + i,
                                    " = -1; " + i + " <= " + bound + "; " + i + " += 2",
                                    " = 0; " + i + " <= " + bound + "; " + i + "++",
                                    " = " + bound + "; " + i + " != 0 && " + other + "; --" + i}) +
                        ") {");
      inner_block(setting);
      line(setting, "}");
    }
    values_.variables.pop_back();
  }

  /// Loops that only add, which a driver may vectorise or replace with a formula.
  void sum(Setting setting) {
    const std::string total = new_name("s");
    line(setting, "{ int " + total + " = 0;");
    adding_loop(setting, total,
                "(int)(rooms.constant_room[" + to_string(dice_.below(8)) + "] % 43)", 2);
    line(setting, "HASH(" + total + "); " + total + "_end:; }");
  }

  void adding_loop(Setting setting, const std::string& total, const std::string& bound, int depth) {
    const std::string i = new_name("i");
    ++setting.depth;
    line(setting,
         text({"for (int ", i, " = ", dice_.word({"0", "1", total + " & 3"}), "; ", i, " < ", bound,
               dice_.word({"", " && " + total + " >= 0"}), "; ++", i, ") {"}));
    for (unsigned left = 2 + dice_.below(2); left > 0; --left) {
      const unsigned choice = dice_.below(3);
      if (choice == 0 && depth > 1) {
        adding_loop(setting, total, i, depth - 1);
      } else if (choice == 1) {
        line(setting, text({"  if (", i, dice_.word({" > 100) ", " > 20) ", " == 2) "}),
                            dice_.word({"break", "continue", "goto " + total + "_end"}), ";"}));
      } else {
        line(setting,
             "  " + total + " += " + dice_.word({"1000", i, "table[" + i + " & 7]"}) + ";");
      }
    }
    line(setting, "}");
  }

  Dice dice_;
  Expressions values_;
  std::string code_ = prelude;
  unsigned names_ = 0;
  std::vector<Type> records_;
  std::vector<Function> functions_;
  /// Null in the kernel, which must not return before its barriers.
  const Type* result_ = nullptr;
};

}  // namespace

std::string generate(unsigned seed, bool has_generic) {
  return Generator{seed, has_generic}.run();
}

}  // namespace clpc::test::random
