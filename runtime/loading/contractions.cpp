// From source, Clang makes `a * b + c` a call of `llvm.fmuladd`. SPIR-V has only `mad` for it,
// which PoCL does not fuse, and which Intel's CPU runtime optimises less well.
//
// Both read SPIR-V with Khronos' translator, which takes a function named `spirv.llvm_fmuladd_f32`
// for that intrinsic. So each such `mad` becomes a call of a function with that name. Its body is
// the `mad`, so a driver that ignores the name is still right.
//
// A bundle does not hold that form, since Intel's GPU compiler would not fuse the intrinsic.
#include "runtime/loading/contractions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "bundle/contents.hpp"
#include "bundle/record.hpp"
#include "devices/drivers.hpp"

namespace clpc::detail {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

// The runtime is built without SPIR-V's headers. These numbers are the specification's.
enum class Op : std::uint16_t {
  name = 5,
  extended = 12,
  capability = 17,
  first_type = 19,
  type_float = 22,
  type_vector = 23,
  type_function = 33,
  last_type = 39,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  function_call = 57,
  decorate = 71,
  label = 248,
  return_value = 254,
};
constexpr Word linkage_capability = 5;
constexpr Word linkage_decoration = 41;
constexpr Word export_linkage = 0;
constexpr std::size_t header_words = 5;
constexpr std::size_t place_of_next_id = 3;

struct Instruction {
  Op opcode;
  Words operands;
};
using Instructions = std::vector<Instruction>;

Words words_of(std::string_view bytes, std::size_t count) {
  Words words(count);
  bytes.copy(reinterpret_cast<char*>(words.data()), count * sizeof(Word));
  return words;
}

/// `first`, and then the text with at least one zero byte.
Words with_text(Words first, std::string_view text) {
  const Words packed = words_of(text, text.size() / sizeof(Word) + 1);
  first.insert(first.end(), packed.begin(), packed.end());
  return first;
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view module) : header_{words_of(module, header_words)} {
    const Words words = words_of(module, module.size() / sizeof(Word));
    for (std::size_t place = header_words; place < words.size();) {
      const std::size_t end = place + (words[place] >> 16);
      if (end == place || end > words.size()) {
        bundle::report_damage("an instruction of its SPIR-V has an impossible length");
      }
      instructions_.push_back(
          {static_cast<Op>(words[place] & 0xffff), {words.data() + place + 1, words.data() + end}});
      place = end;
    }
  }

  void rewrite() {
    for (Instruction& instruction : instructions_) {
      visit(instruction);
    }
    if (!functions_.empty()) {
      insert_before(Op::capability, Op::capability, {{Op::capability, {linkage_capability}}});
      insert_before(Op::first_type, Op::last_type, decorations_);
      insert_before(Op::function, Op::function, types_);
      instructions_.insert(instructions_.end(), definitions_.begin(), definitions_.end());
    }
  }

  std::string bytes() const {
    Words words = header_;
    for (const auto& [opcode, operands] : instructions_) {
      words.push_back(static_cast<Word>(operands.size() + 1) << 16 | static_cast<Word>(opcode));
      words.insert(words.end(), operands.begin(), operands.end());
    }
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
  }

 private:
  Word new_id() { return header_[place_of_next_id]++; }

  /// Names and types come before the functions that use them.
  void visit(Instruction& instruction) {
    auto& [opcode, operands] = instruction;
    if (opcode == Op::name && operands == with_text({operands.at(0)}, bundle::contraction_name)) {
      contractions_.insert(operands[0]);
    } else if (opcode == Op::type_float) {
      type_names_[operands.at(0)] = "f" + std::to_string(operands.at(1));
    } else if (opcode == Op::type_vector) {
      type_names_[operands.at(0)] =
          "v" + std::to_string(operands.at(2)) + type_names_[operands.at(1)];
    } else if (opcode == Op::type_function) {
      const Word id = operands.at(0);
      function_types_[{operands.begin() + 1, operands.end()}] = id;
    } else if (opcode == Op::extended && contractions_.count(operands.at(1)) != 0) {
      // The operands are the type, the result, the instruction's set and number, and a, b and c.
      const Word function = function_for(operands[0], operands.at(2), operands.at(3));
      instruction = {
          Op::function_call,
          {operands[0], operands[1], function, operands.at(4), operands.at(5), operands.at(6)}};
    }
  }

  Word function_type_for(Word type) {
    Word& id = function_types_[Words(4, type)];
    if (id == 0) {
      id = new_id();
      types_.push_back({Op::type_function, {id, type, type, type, type}});
    }
    return id;
  }

  Word function_for(Word type, Word set, Word mad) {
    Word& id = functions_[type];
    if (id != 0) {
      return id;
    }
    id = new_id();
    // LLVM refuses an intrinsic with internal linkage.
    Words linkage = with_text({id, linkage_decoration}, "spirv.llvm_fmuladd_" + type_names_[type]);
    linkage.push_back(export_linkage);
    decorations_.push_back({Op::decorate, linkage});

    const Word a = new_id();
    const Word b = new_id();
    const Word c = new_id();
    const Word result = new_id();
    definitions_.insert(definitions_.end(), {{Op::function, {type, id, 0, function_type_for(type)}},
                                             {Op::function_parameter, {type, a}},
                                             {Op::function_parameter, {type, b}},
                                             {Op::function_parameter, {type, c}},
                                             {Op::label, {new_id()}},
                                             {Op::extended, {type, result, set, mad, a, b, c}},
                                             {Op::return_value, {result}},
                                             {Op::function_end, {}}});
    return id;
  }

  /// Before the first instruction whose opcode is in this range.
  void insert_before(Op lowest, Op highest, const Instructions& added) {
    const auto is_in_range = [&](const Instruction& each) {
      return lowest <= each.opcode && each.opcode <= highest;
    };
    instructions_.insert(std::find_if(instructions_.begin(), instructions_.end(), is_in_range),
                         added.begin(), added.end());
  }

  Words header_;
  Instructions instructions_;
  std::set<Word> contractions_;
  /// As LLVM's intrinsics spell them, such as `v4f32`.
  std::map<Word, std::string> type_names_;
  /// By the types of the result and the parameters. SPIR-V allows each only once.
  std::map<Words, Word> function_types_;
  /// By the type of their numbers.
  std::map<Word, Word> functions_;
  Instructions decorations_;
  Instructions types_;
  Instructions definitions_;
};

}  // namespace

std::string with_contractions(std::string_view module, const devices::Description& device) {
  // PoCL hands a GPU's modules on to that GPU's compiler.
  if (device.type != "cpu" || !has_quirk(device, devices::Quirk::takes_mad_for_a_call)) {
    return std::string{module};
  }
  Rewriter rewriter{module};
  rewriter.rewrite();
  return rewriter.bytes();
}

}  // namespace clpc::detail
