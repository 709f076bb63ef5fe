#include "recording/capture/search.hpp"

#include <algorithm>
#include <tuple>

#include <utility>
#include "base/paths.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "recording/detours.hpp"
#include "source/expansion.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

using source::Directive;
using source::Snapshot;
using source::Words;

constexpr std::size_t max_paths = 100'000;
constexpr const char* file_test = "__has_include";

struct Folder {
  /// As the unit has it, and as this process does.
  std::string stored;
  std::string real;
};

/// A text, and the folder that it is in, if any.
struct Visit {
  const std::vector<Directive>* directives;
  std::optional<Folder> folder;
};

bool is_compilers_macro(const std::string& name) {
  return base::starts_with(name, "__") || base::starts_with(name, "cl_khr_") ||
         base::starts_with(name, "CL_VERSION_");
}

class Search {
 public:
  Search(Unit& unit, Snapshot& disk, Vocabulary& vocabulary)
      : unit_{unit}, disk_{disk}, vocabulary_{vocabulary} {}

  std::set<std::string> naming_macros;

  void add_folder(const NamedFolder& folder) {
    if (folder.stand_in[0] != '/') {
      return;
    }
    const auto [first, is_new] = roots_.emplace(disk_.at(folder.path).number, folder.stand_in);
    if (!is_new) {
      unit_.same_folders[folder.stand_in] = first->second;
    }
    const auto is_this = [&, stored = first->second](const Folder& each) {
      return each.stored == stored;
    };
    if (folder.macro.empty() && std::none_of(searched_.begin(), searched_.end(), is_this)) {
      searched_.push_back({first->second, folder.path});
    }
  }

  void run() {
    visits_.push_back({&add_text(definitions_in(unit_.options)), {}});
    visits_.push_back({&add_text(unit_.text), {}});
    for (const Header& header : unit_.headers) {
      const std::string folder = folder_of(path_in(".", header.name));
      visits_.push_back({&add_text(header.text), Folder{folder, folder}});
    }
    // A file that a macro names can have further definitions, so it goes round until none is new.
    for (std::size_t done = 0; done < visits_.size();) {
      while (done < visits_.size()) {
        follow_plain_names(Visit{visits_[done++]});
      }
      for (std::size_t i = 0; i < done; ++i) {
        follow_computed_names(Visit{visits_[i]});
      }
    }
    refuse_pasted_file_tests();
    refuse_seeing_detours();
    store_files();
  }

 private:
  const std::vector<Directive>& add_text(std::string_view bytes) {
    size_ += bytes.size();
    if (size_ > source::max_source_size) {
      throw Error{"with its includes it is larger than the limit of 64 MiB"};
    }
    const std::vector<Directive>& directives = vocabulary_.add(bytes);
    for (const Directive& directive : directives) {
      if (directive.name == "define" && !directive.words.empty()) {
        new_definitions_.push_back(&directive.words);
      }
    }
    return directives;
  }

  /// Each is in a branch of its own, which may or may not be taken.
  const source::MacroTable& macros() {
    for (const Words* words : std::exchange(new_definitions_, {})) {
      if (definitions_.insert(source::spelling(*words)).second) {
        macros_.open_condition();
        macros_.define(*words);
        macros_.end_branch(true);
        macros_.end_branch(true);
        macros_.close_condition(false);
      }
    }
    return macros_;
  }

  void follow_plain_names(const Visit& visit) {
    for (const Directive& directive : *visit.directives) {
      if (directive.name == "embed" || directive.name == "import") {
        throw Error{"it has #" + directive.name + ", which clpc does not follow"};
      }
      includes_next_ = includes_next_ || directive.name == "include_next";
      if (directive.is_include()) {
        look_for(directive.first_word(), visit);
      }
    }
  }

  bool tests_files() const {
    return vocabulary_.has(file_test) || vocabulary_.has("__has_include_next");
  }

  /// With those, a condition could test for a file and have no word that leads there.
  void refuse_pasted_file_tests() {
    std::set<std::string> names = tests_files() ? vocabulary_.macros() : std::set<std::string>{};
    names.insert({file_test, "__has_include_next"});
    const source::Predefined none;
    for (const std::string& name : names) {
      if (vocabulary_.could_be_pasted(name) &&
          source::Expander{macros(), none}.can_lead_to(file_test, name)) {
        throw Error{"it could paste " + name + " together, and so test for a file unseen"};
      }
    }
  }

  void follow_computed_names(const Visit& visit) {
    for (const Directive& directive : *visit.directives) {
      if (directive.is_include() && !source::header_name(directive.first_word())) {
        for (const source::Expansion& choice : expand("", directive.words)) {
          look_for(source::spelling(choice.words), visit);
        }
      } else if (tests_files() && (directive.name == "if" || directive.name == "elif")) {
        for (const source::Expansion& choice : expand(file_test, directive.words)) {
          follow_file_tests(choice.words, visit);
        }
      }
    }
  }

  std::vector<source::Expansion> expand(const std::string& function, const Words& words) {
    const source::Predefined none;
    source::Expander expander{macros(), none};
    std::vector<source::Expansion> choices = expander.expand_around(function, words);
    for (const std::string& name : expander.marked) {
      if (vocabulary_.is_macro(name)) {
        naming_macros.insert(name);
      } else if (is_compilers_macro(name)) {
        throw Error{"it names a file by the compiler's macro " + name};
      }
    }
    return choices;
  }

  void follow_file_tests(const Words& words, const Visit& visit) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (!base::starts_with(words[i].text, file_test)) {
        continue;
      }
      const std::size_t end = source::closing_parenthesis(words, i + 1);
      const bool is_tested = (i >= 1 && words[i - 1].text == "defined") ||
                             (i >= 2 && words[i - 2].text == "defined" && words[i - 1].text == "(");
      if (end >= i + 2 && end < words.size()) {
        look_for(source::spelling({&words[i + 2], &words[end]}), visit);
      } else if (!is_tested) {
        throw Error{"it hands __has_include to a macro"};
      }
    }
  }

  void look_for(const std::string& operand, const Visit& visit) {
    const auto header = source::header_name(operand);
    if (!header) {
      return;
    }
    const auto& [name, is_angled] = *header;
    const std::size_t stand_in = name.rfind(path_stand_in);
    if (stand_in != std::string::npos && stand_in != (name[0] == '/' ? 1 : 0)) {
      throw Error{"it has a macro's folder in the middle of the name '" + name + "'"};
    }
    for (const Folder& folder : searched_) {
      look_in(folder, name);
    }
    if (visit.folder && !is_angled) {
      look_in(*visit.folder, name);
    }
  }

  std::string stored_path(const Folder& folder, const std::string& name) const {
    std::string stored = path_in(folder.stored, name);
    for (const auto& [stand_in, earlier] : unit_.same_folders) {
      stored = base::replaced(std::move(stored), stand_in, earlier);
    }
    return stored;
  }

  void look_in(const Folder& folder, const std::string& written) {
    const std::string name = base::with_slashes(written);
    if (name == written) {
      look_at(folder, name);
      return;
    }
    const std::string detour = stored_path(folder, written);
    const std::string text = detour_text(detour);
    if (look_at(folder, name)) {
      detours_[detour] = text;
    }
  }

  /// Gives whether there is a file.
  bool look_at(const Folder& folder, const std::string& name) {
    const std::string stored = stored_path(folder, name);
    const std::string whole = base::with_slashes(unit_.with_paths(name));
    if (base::system::has_drives && base::starts_with(whole, "/") &&
        !base::starts_with(whole, "//")) {
      throw Error{"drivers differ in where they look for '" + whole + "', which has no drive"};
    }
    const std::string real = base::is_absolute(whole) ? whole : folder.real + "/" + whole;
    const Snapshot::Node& node = disk_.at(real);
    const bool is_there = node.kind == Snapshot::Kind::file || node.kind == Snapshot::Kind::special;
    const Snapshot::Node* file = is_there ? &node : nullptr;
    if (found_.emplace(stored, file).first->second != file) {
      throw Error{"'" + real + "' leads through a link and back out of it"};
    }
    if (found_.size() > max_paths) {
      throw Error{"it looks for files at more paths than the limit of 100,000"};
    }
    if (!is_there) {
      return false;
    }
    const std::vector<Directive>*& directives = scanned_[file];
    if (directives == nullptr) {
      directives = &add_text(disk_.read(real));
    }
    const Folder own{folder_of(stored), real.substr(0, real.rfind('/'))};
    if (visited_.emplace(own.stored, disk_.at(own.real + "/.").number, file).second) {
      visits_.push_back({directives, own});
    }
    return true;
  }

  void store_files() {
    std::map<const Snapshot::Node*, std::string> first_paths;
    for (const auto& [path, file] : found_) {
      if (file == nullptr) {
        unit_.absent.insert(path);
      } else if (const auto [first, is_new] = first_paths.emplace(file, path); is_new) {
        unit_.files[path].text = file->bytes;
      } else {
        unit_.files[path].same_as = first->second;
      }
    }
    for (const auto& [path, text] : detours_) {
      unit_.files[path].text = text;
    }
  }

  /// These could tell that a file was reached by a detour.
  void refuse_seeing_detours() const {
    const bool can_see = includes_next_ || vocabulary_.has("__has_include_next") ||
                         vocabulary_.reaches_compiler("__INCLUDE_LEVEL__");
    if (can_see && !detours_.empty()) {
      throw Error{"it includes a name with a backslash, and uses #include_next or its kin"};
    }
  }

  Unit& unit_;
  Snapshot& disk_;
  Vocabulary& vocabulary_;
  /// The first name of each folder, by its number.
  std::map<std::size_t, std::string> roots_{{disk_.at(".").number, "."}};
  std::vector<Folder> searched_{{".", "."}};

  std::vector<Visit> visits_;
  std::set<std::tuple<std::string, std::size_t, const Snapshot::Node*>> visited_;
  std::map<const Snapshot::Node*, const std::vector<Directive>*> scanned_;
  /// Null where there is no file.
  std::map<std::string, const Snapshot::Node*> found_;
  std::map<std::string, std::string> detours_;
  bool includes_next_ = false;
  std::size_t size_ = 0;

  source::MacroTable macros_;
  std::vector<const Words*> new_definitions_;
  std::set<std::string> definitions_;
};

}  // namespace

std::set<std::string> find_files(Unit& unit, const std::vector<NamedFolder>& folders,
                                 source::Snapshot& disk, Vocabulary& vocabulary) {
  Search search{unit, disk, vocabulary};
  for (const NamedFolder& folder : folders) {
    search.add_folder(folder);
  }
  search.run();
  return std::move(search.naming_macros);
}

}  // namespace clpc::recording
