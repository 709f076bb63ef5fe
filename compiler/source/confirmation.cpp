#include "compiler/source/confirmation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace clpc::compiler {
namespace {

/// As a driver gets it: with no file and no definition, under another name and on another day.
Input as_given_to_driver(const Input& input, const std::string& text) {
  Input given{"/<source image>", input.options, text};
  SourceOptions& options = given.options;
  options.macros.clear();
  options.include_folders.clear();
  options.forced_includes.clear();
  options.prefix_maps.clear();
  options.date = options.date == "86401" ? "0" : "86401";
  return given;
}

std::string describe_difference(const Input& input, const TokenStream& files,
                                const TokenStream& joined) {
  const std::vector<std::string> wanted = base::split(files.text, "\n");
  const std::vector<std::string> found = base::split(joined.text, "\n");
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(wanted, found).in1 - wanted.begin());
  const auto quoted = [&](const std::vector<std::string>& tokens) {
    return at < tokens.size() ? "'" + tokens[at].substr(0, 100) + "'" : "nothing";
  };
  if (!joined.errors.empty()) {
    return joined.errors +
           fmt::format(
               "clpc: error: '{}' compiles, but not when its files are joined into one "
               "text, as drivers need them\n",
               input.path);
  }
  return fmt::format(
      "{}: error: the files give {} here, but they give {} when they are joined into one text, as "
      "drivers need them; say this in a plainer way\n",
      at < wanted.size() ? files.places.at(at) : joined.places.at(at), quoted(wanted),
      quoted(found));
}

}  // namespace

std::string find_difference(const Input& input, const std::string& text,
                            const std::vector<Reading>& readings) {
  const Input given = as_given_to_driver(input, text);
  for (const auto& [environment, digest] : readings) {
    const TokenStream quick = preprocess(given, environment, false);
    if (quick.errors.empty() && base::digest(quick.text) == digest) {
      continue;
    }
    // The digest is from a parser, which makes a few tokens of its own.
    const TokenStream files = preprocess(input, environment, true);
    const TokenStream joined = preprocess(given, environment, true);
    if (!joined.errors.empty() || joined.text != files.text) {
      return describe_difference(input, files, joined);
    }
  }
  return {};
}

}  // namespace clpc::compiler
