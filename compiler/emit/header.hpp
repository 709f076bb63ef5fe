// Headers with typed launchers, and the file that holds a bundle's bytes.
#pragma once

#include <string>
#include <vector>

#include "bundle/contents.hpp"
#include "compiler/emit/embedding.hpp"
#include "compiler/emit/mirrors.hpp"

namespace clpc::compiler {

struct HeaderPlan {
  /// The `--namespace` and then the program's name, each an identifier.
  std::vector<std::string> scopes;
  /// Tells this program from any other of its name, and is part of every symbol.
  std::string identity;
  /// The bundle's bytes are in a file of their own.
  bool separate_data = false;
  Embedding embedding = Embedding::automatic;
  /// Each kernel's name, with its doc comment.
  std::vector<bundle::Setting> comments;

  std::string data_symbol() const { return "clpc_bundle_" + identity; }
  std::string bytes_symbol() const { return "clpc_bytes_" + identity; }
};

std::string cpp_header(const bundle::Contents& contents, const std::string& bundle,
                       const HeaderPlan& plan);
std::string c_header(const bundle::Contents& contents, const std::string& bundle,
                     const HeaderPlan& plan);

/// Compiles as C and as C++, and includes nothing of clpc's.
std::string data_file(const std::string& bundle, const HeaderPlan& plan);

/// `head(a, b) tail` on one line if it fits, and otherwise with an item to each line.
std::string parenthesised(const std::string& indent, const std::string& head,
                          const std::vector<std::string>& items, const std::string& tail);

/// The kernel's declaration as a comment's lines, with what else its caller should know.
std::string kernel_comment(const Signature& kernel, const std::string& line_start);

}  // namespace clpc::compiler
