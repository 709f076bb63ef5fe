#include "recording/capture/options.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "recording/recipe.hpp"

namespace clpc::recording {
namespace {

using bundle::BuildOption;

bool has_any(const std::string& text, const char* letters) {
  return text.find_first_of(letters) != std::string::npos;
}

/// Only what is known to name no file passes.
bool names_no_file(const std::string& option) {
  constexpr const char* with_values[] = {"-cl-", "-W", "-O", "-g", "-qcom-", "-nv-", "-ffp-"};
  const auto starts = [&](const char* start) { return base::starts_with(option, start); };
  if (has_any(option, "/\\,") || option == "-mllvm") {
    return false;
  }
  const bool is_switch = (starts("-f") || starts("-m")) && !has_any(option, "=.");
  return is_switch || std::any_of(std::begin(with_values), std::end(with_values), starts) ||
         base::has_word("-w -pedantic -create-library -enable-link-options", option);
}

/// Drivers differ on an empty word, on single quotes, and on a backslash before a space.
bool is_split_alike(const BuildOption& option) {
  const std::string& value = option.value;
  if (value.empty() || value.back() == '\\' ||
      std::count(value.begin(), value.end(), '\'') % 2 != 0) {
    return false;
  }
  return option.kind != "-I" ||
         (base::contains(option.written, value) && !base::contains(option.written, "\"\"") &&
          !has_any(base::with_slashes(value), "\\'\"\t\r\n") &&
          !has_any(value.substr(0, 1), "-=$"));
}

/// The path in a macro's value, inside any quotes or angle brackets. Empty if there is none.
std::string path_in_value(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  std::string value = definition.substr(equals + 1);
  if (value.size() > 2 && has_any(value.substr(0, 1), "\"<")) {
    value = value.substr(1, value.size() - 2);
  }
  // A preprocessor would take two slashes for a comment, and join spaces.
  const bool is_path = base::is_identifier(definition.substr(0, equals)) &&
                       base::contains(value, "/") && !has_any(value, "\\'\"*(),#?\t") &&
                       !base::contains(value, "//") && !base::contains(value, "  ");
  return is_path ? value : "";
}

}  // namespace

std::vector<BuildOption> read_options(const std::string& text) {
  if (base::contains(text, path_stand_in)) {
    throw Error{std::string{"its options have '"} + path_stand_in + "', which recordings reserve"};
  }
  std::vector<BuildOption> options = bundle::parse_options(text);
  for (const BuildOption& option : options) {
    if (option.kind.empty() && !names_no_file(option.value)) {
      throw Error{"the option '" + option.value + "' may name a file that clpc does not follow"};
    }
    if (!is_split_alike(option)) {
      throw Error{"drivers differ in how they read the option '" + option.written + "'"};
    }
  }
  return options;
}

std::vector<NamedFolder> folders_in(const std::string& text,
                                    const std::function<bool(const std::string&)>& is_folder) {
  std::vector<NamedFolder> folders;
  for (const BuildOption& option : read_options(text)) {
    const std::string whole = option.kind == "-D"   ? path_in_value(option.value)
                              : option.kind == "-I" ? option.value
                                                    : "";
    const std::size_t offset = text.substr(0, option.end).rfind(whole);
    if (whole.empty() || offset == std::string::npos || offset < option.begin) {
      continue;
    }
    if (option.kind == "-I") {
      folders.push_back({"", whole, offset});
      continue;
    }
    const std::string path = whole.substr(
        0, is_folder(whole) && whole.back() != '/' ? std::string::npos : whole.rfind('/'));
    if (!path.empty()) {
      folders.push_back({option.value.substr(0, option.value.find('=')), path, offset});
    }
  }
  return folders;
}

std::string with_stand_ins(std::string text, std::vector<NamedFolder>& folders) {
  for (std::size_t i = folders.size(); i-- > 0;) {
    NamedFolder& folder = folders[i];
    // Some drivers stumble over a space, so the stand-in has one too. The last underscore keeps any
    // stand-in from being the start of another.
    folder.stand_in = (folder.macro.empty() || base::is_absolute(folder.path) ? "/" : "") +
                      (path_stand_in + std::to_string(i + 1)) +
                      (base::contains(folder.path, " ") ? " _" : "_");
    text.replace(folder.offset, folder.path.size(), folder.stand_in);
  }
  return text;
}

std::string definitions_in(const std::string& text) {
  std::string directives;
  for (const BuildOption& option : bundle::parse_options(text)) {
    const std::size_t equals = option.value.find('=');
    if (option.kind != "-D") {
      continue;
    }
    const std::string start = "#define " + option.value.substr(0, equals) + " ";
    if (equals == std::string::npos) {
      directives += start + "1\n";
      continue;
    }
    for (const std::string& value :
         {option.value.substr(equals + 1), option.written.substr(option.written.find('=') + 1)}) {
      directives += start + value.substr(0, value.find_first_of("\r\n")) + "\n";
    }
  }
  return directives;
}

}  // namespace clpc::recording
