#include "compiler/emit/names.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue contract_assert decltype default defined delete do double dynamic_cast "
    "else "
    "enum explicit export extern false float for friend goto if inline int long mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast "
    "struct switch template this thread_local throw true try typedef typeid typename typeof "
    "typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// Users could not write these names even though the header shields itself from them.
constexpr const char* macros =
    "assert complex EDOM EOF ERANGE errno ERROR far i386 imaginary IN interface linux major "
    "makedev "
    "minor near NULL offsetof OUT setjmp small stderr stdin stdout unix va_arg va_end va_start "
    "BUFSIZ EXIT_FAILURE EXIT_SUCCESS RAND_MAX BIG_ENDIAN LITTLE_ENDIAN FALSE TRUE "
    // And what generated code itself refers to.
    "clpc std";

std::string with_underscores(const std::string& text) {
  std::string name;
  for (const char letter : text) {
    const bool continues_character = (static_cast<unsigned char>(letter) & 0xC0) == 0x80;
    if (!continues_character) {
      name += base::is_identifier(std::string{'a', letter}) ? letter : '_';
    }
  }
  return base::is_identifier(name) ? name : "_" + name;
}

std::vector<std::string> free_names(const std::vector<std::string>& names,
                                    const std::string& taken) {
  const std::set<std::string> wanted{names.begin(), names.end()};
  std::set<std::string> given;
  std::vector<std::string> result;
  for (const std::string& name : names) {
    std::string host = name;
    while (base::has_word(taken, host) || given.contains(host) ||
           (host != name && wanted.contains(host))) {
      host += '_';
    }
    given.insert(host);
    result.push_back(host);
  }
  return result;
}

}  // namespace

bool is_reserved_on_host(const std::string& name) {
  return base::has_word(keywords, name) || base::has_word(macros, name);
}

std::string identifier_for_stem(const std::string& stem) {
  const std::string name = with_underscores(stem);
  return is_reserved_on_host(name) ? name + "_" : name;
}

std::vector<std::string> host_names(const std::vector<std::string>& names,
                                    const std::string& taken) {
  return free_names(names, base::join({keywords, macros, taken}, " "));
}

std::vector<std::string> binding_names(std::vector<std::string> names, const std::string& taken) {
  for (std::string& name : names) {
    name = with_underscores(name);
    name.insert(0, name.starts_with('_') ? "x" : "");
  }
  return free_names(names, taken);
}

std::string comment_text(const std::string& text) {
  std::string safe;
  for (const char letter : text) {
    const bool pairs_badly =
        !safe.empty() && base::has_word("*/ /* ??", std::string{safe.back(), letter});
    safe += pairs_badly ? " " : "";
    safe += static_cast<unsigned char>(letter) < ' ' || letter == '\\' ? ' ' : letter;
  }
  return safe;
}

std::string shielded_from_macros(const std::set<std::string>& names, const std::string& code) {
  std::string before;
  std::string after;
  for (const std::string& name : names) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return before + "\n" + code + "\n" + after;
}

}  // namespace clpc::compiler
