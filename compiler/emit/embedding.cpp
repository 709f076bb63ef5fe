#include "compiler/emit/embedding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// The bytes stand in the text itself. With `.incbin` or `#embed` they would be in a second file,
// whose path must hold wherever the compiler runs, and under LTO the linker; which compiler caches
// and remote builds do not see; and which would make the text depend on its folder.

namespace clpc::compiler {
namespace {

/// Below this, an array compiles in a few hundredths of a second.
constexpr std::size_t smallest_assembled = std::size_t{16} << 10;
/// Above this, merely skipping the array costs a compiler more than all the rest.
constexpr std::size_t largest_in_both_forms = std::size_t{8} << 20;
/// Within C99's limit for a literal, and just below a size to which GCC rounds its copies up.
constexpr std::size_t statement_width = 4000;
constexpr std::size_t line_width = 100;
constexpr std::size_t shortest_gap = 12;

bool is_digit_at(std::string_view text, std::size_t place) {
  return place < text.size() && text[place] >= '0' && text[place] <= '9';
}

/// The byte at `place`, as short as a C literal can have it.
void append_escaped(std::string& literal, std::string_view text, std::size_t place) {
  const auto byte = static_cast<unsigned char>(text[place]);
  if (byte == '"' || byte == '\\' || (byte == '?' && literal.ends_with('?'))) {
    literal += {'\\', text[place]};
  } else if (byte >= ' ' && byte <= '~') {
    literal += text[place];
  } else if (byte >= '\a' && byte <= '\r') {
    literal += {'\\', "abtnvfr"[byte - '\a']};
  } else {
    literal += '\\';
    for (int shift = 6; shift >= 0; shift -= 3) {
      if (byte >> shift != 0 || shift == 0 || is_digit_at(text, place + 1)) {
        literal += static_cast<char>('0' + (byte >> shift & 7));
      }
    }
  }
}

/// Only what would end the assembler's own string is escaped twice.
void append_for_assembler(std::string& literal, std::string_view bytes, std::size_t place) {
  switch (bytes[place]) {
    case '\0':
      literal += is_digit_at(bytes, place + 1) ? R"(\\000)" : R"(\\0)";
      break;
    case '\n':
      literal += R"(\\n)";
      break;
    case '\r':
      literal += R"(\\r)";
      break;
    case '"':
      literal += R"(\\\")";
      break;
    case '\\':
      literal += R"(\\\\)";
      break;
    default:
      append_escaped(literal, bytes, place);
  }
}

/// How one byte is written. Most of a rebuild from the cache goes into copying these.
struct Spelling {
  std::array<char, 7> letters{};
  std::uint8_t size = 0;

  static Spelling of(std::string_view text) {
    Spelling spelling;
    spelling.size = static_cast<std::uint8_t>(text.copy(spelling.letters.data(), 7));
    return spelling;
  }

  /// There must be room for all seven letters. Gives the end.
  char* write(char* to) const {
    std::ranges::copy(letters, to);
    return to + size;
  }
};

using Spellings = std::array<Spelling, 256>;

/// For bytes that `next` follows. A question mark is always escaped, since two start a trigraph.
Spellings assembler_spellings(char next) {
  Spellings spellings;
  for (std::size_t byte = 0; byte < spellings.size(); ++byte) {
    std::string literal = "?";
    append_for_assembler(literal, std::string{static_cast<char>(byte), next}, 0);
    spellings[byte] = Spelling::of(literal.substr(1));
  }
  return spellings;
}

std::string assembler_statements(std::string_view bytes) {
  const Spellings plain = assembler_spellings(' ');
  const Spellings before_digit = assembler_spellings('0');
  std::string text;
  text.reserve(bytes.size() * 4);
  std::array<char, statement_width + 64> statement{};
  for (std::size_t place = 0; place < bytes.size();) {
    char* end = std::ranges::copy(std::string_view{R"(__asm__(".ascii \")"}, statement.data()).out;
    while (place < bytes.size() && end < &statement[statement_width]) {
      const auto byte = static_cast<unsigned char>(bytes[place]);
      const std::size_t gap =
          byte != 0 ? 0 : std::min(bytes.find_first_not_of('\0', place), bytes.size()) - place;
      if (gap >= shortest_gap) {
        end = std::ranges::copy(fmt::format(R"(\"\n.space {}\n.ascii \")", gap), end).out;
        place += gap;
      } else {
        end = (is_digit_at(bytes, ++place) ? before_digit : plain)[byte].write(end);
      }
    }
    text.append(statement.data(), end) += "\\\"\");\n";
  }
  return text;
}

std::string array_statements(std::string_view bytes) {
  Spellings numbers;
  for (std::size_t byte = 0; byte < numbers.size(); ++byte) {
    numbers[byte] = Spelling::of(std::to_string(byte) + ',');
  }
  std::string text = fmt::format(
      "  static const union {{\n    unsigned char bytes[{}];\n    double alignment;\n"
      "  }} bundle = {{{{\n",
      bytes.size());
  text.reserve(bytes.size() * 4 + 200);
  std::array<char, line_width + 8> line{};
  for (std::size_t place = 0; place < bytes.size();) {
    char* end = line.data();
    while (place < bytes.size() && end <= &line[line_width - 4]) {
      end = numbers[static_cast<unsigned char>(bytes[place++])].write(end);
    }
    text.append(line.data(), end) += '\n';
  }
  text += "  }};\n  const unsigned char* bytes = bundle.bytes;\n";
  return text;
}

// The symbol is global, since LTO may put the code that uses it into another object.

/// The linker keeps one copy. Under LTO the copies meet in the assembler already.
constexpr const char* header_start =
    R"(__asm__(".ifndef {0}\n.pushsection .rodata.{0},\"aG\",%progbits,{0},comdat\n"
        ".weak {0}\n.hidden {0}\n.balign 16\n{0}:");
)";
constexpr const char* header_end = "__asm__(\".popsection\\n.endif\");\n";

constexpr const char* file_start = R"(#if defined(__ELF__)
__asm__(".pushsection .rodata.{0},\"a\",%progbits\n.hidden {0}");
#elif defined(__APPLE__)
__asm__(".pushsection __TEXT,__const\n.private_extern {0}");
#else
__asm__(".section .rdata,\"dr\"");
#endif
__asm__(".globl {0}\n.balign 16\n{0}:");
)";
/// COFF has no stack of sections. That is safe only because a function follows.
constexpr const char* file_end = R"(#if defined(__ELF__) || defined(__APPLE__)
__asm__(".popsection");
#else
__asm__(".text");
#endif
)";

}  // namespace

EmbeddedBytes embed(const std::string& bytes, const std::string& symbol, Embedding embedding,
                    bool in_header) {
  if (embedding == Embedding::array || bytes.size() < smallest_assembled) {
    return {"", array_statements(bytes)};
  }
  const std::string test = fmt::format(
      "#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__HIPCC__) && {}\n",
      in_header ? "defined(__ELF__)"
                : "\\\n    (defined(__ELF__) || defined(__APPLE__) || defined(__MINGW32__))");
  EmbeddedBytes result;
  result.at_file_scope =
      test + fmt::format(fmt::runtime(in_header ? header_start : file_start), symbol) +
      assembler_statements(bytes) + (in_header ? header_end : file_end) +
      fmt::format("extern const unsigned char {0}[{1}] __asm__(\"{0}\"){2};\n#endif\n\n", symbol,
                  bytes.size(), in_header ? " CLPC_HIDDEN" : "");
  result.in_function = test + "  const unsigned char* bytes = " + symbol + ";\n#else\n" +
                       (bytes.size() <= largest_in_both_forms
                            ? array_statements(bytes)
                            : "#error \"For this compiler, give clpc --embed=array\"\n") +
                       "#endif\n";
  return result;
}

std::string string_literal(const std::string& text) {
  std::string literal = "\"";
  for (std::size_t place = 0; place < text.size(); ++place) {
    append_escaped(literal, text, place);
  }
  return literal + '"';
}

}  // namespace clpc::compiler
