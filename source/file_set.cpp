#include "source/file_set.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "source/reading.hpp"

namespace clpc::source {
namespace {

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

SourceFile scanned(std::string_view bytes, Dialect dialect) {
  SourceFile file;
  file.text = without_comments(normalised(bytes), dialect);
  file.directives = scan_directives(file.text, dialect);

  const std::vector<Directive>& list = file.directives.list;
  bool encloses_all = list.size() >= 3 && !list[0].follows_code && !file.directives.ends_with_code;
  int depth = 0;
  for (const Directive& directive : list) {
    depth += directive.opens_condition() ? 1 : directive.name == "endif" ? -1 : 0;
    file.is_balanced &= depth >= (directive.opens_other_branch() ? 1 : 0);
    encloses_all &=
        depth == 0 ? &directive == &list.back() : depth > 1 || !directive.opens_other_branch();
  }
  file.is_balanced &= depth == 0;
  if (encloses_all && list[1].name == "define" && list[1].first_word() == negated_macro(list[0])) {
    file.guard = list[1].first_word();
  }
  return file;
}

std::string joined_path(const std::string& folder, const std::string& name) {
  return base::path_text(base::native_path(folder) / base::native_path(name));
}

}  // namespace

FileSet::FileSet(Snapshot& snapshot, const std::vector<std::string>& include_folders,
                 Dialect dialect)
    : snapshot_{snapshot}, dialect_{dialect} {
  // A folder that is named twice counts once, which `#include_next` can tell.
  std::set<std::size_t> seen;
  for (const std::string& folder : include_folders) {
    const Snapshot::Node& node = snapshot.at(folder);
    if (node.kind == Snapshot::Kind::folder && seen.insert(node.number).second) {
      folders_.push_back(folder);
    }
  }
}

Inclusion FileSet::open(const std::string& path) {
  const std::string& bytes = snapshot_.read(path);
  const auto [file, is_new] = files_.try_emplace(snapshot_.at(path).number);
  if (is_new) {
    file->second = scanned(bytes, dialect_);
  }
  return {&file->second, path};
}

Inclusion FileSet::supply(const std::string& name, std::string_view text) {
  return {&supplied_.emplace_back(scanned(text, dialect_)), name};
}

std::optional<Inclusion> FileSet::open_if_there(const std::string& path) {
  const Snapshot::Kind kind = snapshot_.at(path).kind;
  if (kind == Snapshot::Kind::absent || kind == Snapshot::Kind::folder) {
    return std::nullopt;
  }
  return open(path);
}

std::optional<Inclusion> FileSet::find(const Wanted& wanted, const Inclusion& from) {
  if (base::native_path(wanted.name).is_absolute()) {
    return open_if_there(wanted.name);
  }
  const std::size_t first = wanted.is_next ? from.next_folder : 0;
  if (!wanted.is_angled && first == 0) {
    const std::string folder = base::path_text(base::native_path(from.name).parent_path());
    if (auto found = open_if_there(joined_path(folder.empty() ? "." : folder, wanted.name))) {
      found->next_folder = from.next_folder;
      return found;
    }
  }
  for (std::size_t i = first; i < folders_.size(); ++i) {
    if (auto found = open_if_there(joined_path(folders_[i], wanted.name))) {
      found->next_folder = i + 1;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace clpc::source
