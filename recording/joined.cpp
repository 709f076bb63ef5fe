#include "recording/joined.hpp"

#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "bundle/option_words.hpp"
#include "source/flatten.hpp"
#include "source/image_text.hpp"

namespace clpc::recording {
namespace {

using source::Inclusion;

/// Searches the headers, the working folder and then `-I`, as most drivers do.
class StoredFiles : public source::FileSet {
 public:
  StoredFiles(source::Snapshot& unused, const Unit& unit, std::vector<std::string> folders)
      : FileSet{unused, {}, source::Dialect::c}, unit_{unit}, folders_{std::move(folders)} {}

  std::optional<Inclusion> find(const source::Wanted& wanted, const Inclusion& from) override {
    const std::size_t first = wanted.is_next ? from.next_folder : 0;
    if (first == 0) {
      const bool is_in_folder = !wanted.is_angled && base::contains(from.name, "/");
      const std::string beside = path_in(is_in_folder ? folder_of(from.name) : ".", wanted.name);
      for (const std::string& path : {beside, path_in(".", wanted.name)}) {
        if (auto found = header_at(path)) {
          return found;
        }
        if (auto found = file_at(path, from.next_folder)) {
          return found;
        }
      }
    }
    for (std::size_t i = first; i < folders_.size(); ++i) {
      if (auto found = file_at(path_in(folders_[i], wanted.name), i + 1)) {
        return found;
      }
    }
    return std::nullopt;
  }

 private:
  Inclusion once(const std::string& path, const std::string& text, std::size_t next_folder) {
    const source::SourceFile*& file = scanned_[&text];
    if (file == nullptr) {
      file = supply(path, text).file;
    }
    return {file, path, next_folder};
  }

  std::optional<Inclusion> header_at(const std::string& path) {
    for (const Header& header : unit_.headers) {
      if (path_in(".", header.name) == path) {
        return once(path, header.text, 0);
      }
    }
    return std::nullopt;
  }

  std::optional<Inclusion> file_at(std::string path, std::size_t next_folder) {
    for (const auto& [stand_in, earlier] : unit_.same_folders) {
      path = base::replaced(std::move(path), stand_in, earlier);
    }
    const auto found = unit_.files.find(path);
    if (found == unit_.files.end()) {
      return std::nullopt;
    }
    const std::string& first = found->second.same_as;
    return once(path, (first.empty() ? found->second : unit_.files.at(first)).text, next_folder);
  }

  const Unit& unit_;
  std::vector<std::string> folders_;
  std::map<const std::string*, const source::SourceFile*> scanned_;
};

}  // namespace

Unit joined(const Unit& unit) {
  std::vector<std::string> folders;
  std::vector<std::string> others;
  std::string definitions;
  for (const bundle::BuildOption& option : bundle::parse_options(unit.options)) {
    if (option.kind == "-D") {
      const auto [name, value] = bundle::parse_definition(option.value);
      definitions += source::define_directive(name, value);
    } else if (option.kind == "-U") {
      definitions += "#undef " + option.value + "\n";
    } else if (option.kind == "-I") {
      folders.push_back(option.value);
    } else {
      others.push_back(option.written);
    }
  }
  source::Snapshot unused;
  StoredFiles files{unused, unit, folders};
  const source::Roots roots{files.supply("<command line>", definitions),
                            {files.supply("<source>", unit.text)},
                            [](const std::string& path) { return path; }};
  return {false, source::flatten(files, roots, {}).text, base::join(others, " ")};
}

}  // namespace clpc::recording
