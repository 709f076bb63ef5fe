// A bundle's bytes as host code.
#pragma once

#include <cstdint>
#include <string>

namespace clpc::compiler {

enum class Embedding : std::uint8_t {
  /// Assembler text for the compilers that take it, if the bundle is large enough to gain.
  automatic,
  /// Standard C, which takes a compiler hundreds of bytes and microseconds for each element.
  array,
};

/// Code that compiles as C and as C++, and needs no other file and no option.
struct EmbeddedBytes {
  std::string at_file_scope;
  /// Statements that declare `bytes`, a pointer to the bundle.
  std::string in_function;
};

/// `symbol` names these bytes alone. `in_header` is for code that many files of a program include.
EmbeddedBytes embed(const std::string& bytes, const std::string& symbol, Embedding embedding,
                    bool in_header);

/// A string literal with any text.
std::string string_literal(const std::string& text);

}  // namespace clpc::compiler
