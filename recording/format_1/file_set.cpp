#include "recording/format_1/file_set.hpp"

#include <filesystem>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace clpc::format_1 {
namespace {

namespace fs = std::filesystem;

/// The macro that `#ifndef X` or `#if !defined(X)` tests.
std::string negated_macro(const Directive& directive) {
  std::vector<std::string> words;
  for (const Word& word : directive.words) {
    if (word.text != "(" && word.text != ")") {
      words.push_back(word.text);
    }
  }
  if (directive.name == "ifndef" && words.size() == 1) {
    return words[0];
  }
  const bool negated =
      directive.name == "if" && words.size() == 3 && words[0] == "!" && words[1] == "defined";
  return negated ? words[2] : "";
}

void find_guards(SourceFile& file) {
  const std::vector<Directive>& list = file.directives.list;
  bool encloses_all = list.size() >= 3 && !list[0].follows_code && !file.directives.ends_with_code;
  int depth = 0;
  for (const Directive& directive : list) {
    depth += base::starts_with(directive.name, "if") ? 1 : directive.name == "endif" ? -1 : 0;
    if ((depth == 0 && &directive != &list.back()) ||
        (depth == 1 && base::starts_with(directive.name, "el"))) {
      encloses_all = false;
    }
    if (directive.name == "pragma" && !directive.words.empty() &&
        directive.words[0].text == "once") {
      file.mentions_once = true;
      file.always_once = file.always_once || depth == 0;
    }
  }
  if (encloses_all && list[1].name == "define" && !list[1].words.empty() &&
      list[1].words[0].text == negated_macro(list[0])) {
    file.guard = list[1].words[0].text;
  }
}

SourceFile scanned(const std::string& identity, std::string_view bytes) {
  SourceFile file;
  file.identity = identity;
  file.text = normalised(bytes);
  file.directives = scan_directives(file.text);
  find_guards(file);
  return file;
}

}  // namespace

bool FileSet::is_there(const std::string& path) {
  std::error_code ignored;
  searched_.insert(path);
  const fs::file_status status = fs::status(base::native_path(path), ignored);
  // Clang would wait for a pipe, and read a device without end.
  if (fs::is_other(status)) {
    throw base::kernel_failure("cannot include '" + path + "': it is not a regular file");
  }
  return fs::is_regular_file(status);
}

Inclusion FileSet::open(const std::string& path) {
  searched_.insert(path);
  const std::string identity = base::file_identity(path);
  auto file = files_.find(identity);
  if (file == files_.end()) {
    file = files_.emplace(identity, scanned(identity, read_source(path))).first;
  }
  // Either of two hard links can be replaced alone.
  if (canonical_names_.insert(base::path_text(fs::weakly_canonical(base::native_path(path))))
          .second) {
    names_.push_back(path);
  }
  return {&file->second, path};
}

Inclusion FileSet::supply(const std::string& path, const std::string& name,
                          const std::string& text) {
  return {&files_.emplace(path, scanned(path, text)).first->second, name};
}

void FileSet::search_as_drivers(const std::map<std::string, std::string>& headers) {
  drivers_headers_.emplace();
  for (const auto& [name, text] : headers) {
    drivers_headers_->emplace(name, supply("/<header>/" + name, name, text));
  }
}

std::optional<Inclusion> FileSet::find_in_folders(const std::string& name, std::size_t first) {
  for (std::size_t i = first; i < folders_.size(); ++i) {
    const std::string path =
        base::path_text(base::native_path(folders_[i]) / base::native_path(name));
    if (is_there(path)) {
      Inclusion found = open(path);
      found.next_folder = i + 1;
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Inclusion> FileSet::find(const std::string& name, bool angled, const Inclusion& from,
                                       bool next) {
  next = next && from.next_folder != 0;
  const fs::path wanted = base::native_path(name);
  const std::string beside = base::path_text(base::native_path(from.name).parent_path() / wanted);
  // A text that a driver is given is in no folder.
  const bool is_given = drivers_headers_ && base::starts_with(from.file->identity, "/<");
  if (is_given && !angled && drivers_headers_->count(beside) != 0) {
    return drivers_headers_->at(beside);
  }
  if (((!angled && !next && !is_given) || wanted.is_absolute()) && is_there(beside)) {
    return open(beside);
  }
  if (drivers_headers_ && drivers_headers_->count(name) != 0) {
    return drivers_headers_->at(name);
  }
  std::optional<Inclusion> found = find_in_folders(name, next ? from.next_folder : 0);
  if (!drivers_headers_ || next || !is_there(name)) {
    return found;
  }
  Inclusion here = open(name);
  if (found && found->file->text != here.file->text) {
    throw base::kernel_failure("'" + name + "' is in the working folder and also at '" +
                               found->name + "', and drivers differ in which they take");
  }
  return found ? found : here;
}

}  // namespace clpc::format_1
