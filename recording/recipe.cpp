#include "recording/recipe.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "bundle/option_words.hpp"
#include "bundle/record.hpp"

namespace clpc::recording {
namespace {

/// Released values never change: they are in every key.
namespace unit_tag {
enum : std::uint8_t {
  is_spirv = 1,
  text,
  options,
  constant_id,
  constant,
  format,
  header,
  file,
  same_folder
};
}

bool is_stand_in_root(const std::string& path) {
  return base::starts_with(path, std::string{"/"} + path_stand_in);
}

std::vector<bundle::BuildOption> options_of(const Recipe& recipe) {
  return bundle::parse_options(recipe.units.at(0).options + " " + recipe.link_options.value_or(""));
}

}  // namespace

std::string Unit::key() const {
  bundle::RecordWriter record;
  record.number(unit_tag::is_spirv, is_spirv ? 1 : 0)
      .text(unit_tag::text, base::digest(text))
      .text(unit_tag::options, options);
  for (const auto& [id, value] : constants) {
    record.number(unit_tag::constant_id, id).text(unit_tag::constant, value);
  }
  if (!is_format_1) {
    record.number(unit_tag::format, 2);
  }
  for (const Header& header : headers) {
    record.texts(unit_tag::header, {header.name, base::digest(header.text)});
  }
  for (const auto& [path, file] : files) {
    record.texts(unit_tag::file, {path, base::digest(file.text), file.same_as});
  }
  for (const auto& [folder, earlier] : same_folders) {
    record.texts(unit_tag::same_folder, {folder, earlier});
  }
  return base::digest(record.bytes());
}

std::string Unit::with_paths(std::string stored) const {
  for (const auto& [stand_in, path] : paths) {
    stored = base::replaced(std::move(stored), stand_in, path);
  }
  return stored;
}

std::vector<const std::string*> Unit::texts() const {
  std::vector<const std::string*> all{&text};
  for (const Header& header : headers) {
    all.push_back(&header.text);
  }
  for (const auto& [path, file] : files) {
    if (file.same_as.empty()) {
      all.push_back(&file.text);
    }
  }
  return all;
}

std::string Unit::ambiguous_name() const {
  const auto text_of = [&](const File& file) {
    return file.same_as.empty() ? &file.text : &files.at(file.same_as).text;
  };
  std::multimap<std::string, const std::string*> searched_early;
  for (const Header& header : headers) {
    searched_early.emplace(header.name, &header.text);
  }
  for (const auto& [path, file] : files) {
    if (base::starts_with(path, "./")) {
      searched_early.emplace(path.substr(2), text_of(file));
    }
  }
  std::multimap<std::string, const std::string*> all = searched_early;
  for (const auto& [path, file] : files) {
    if (is_stand_in_root(path)) {
      all.emplace(path.substr(path.find('/', 1) + 1), text_of(file));
    }
  }
  for (const auto& [name, early] : searched_early) {
    for (auto [other, end] = all.equal_range(name); other != end; ++other) {
      if (*other->second != *early) {
        return name;
      }
    }
  }
  return {};
}

std::string Recipe::key() const {
  std::string texts;
  bundle::RecordWriter record;
  for (const Unit& unit : units) {
    std::set<std::string> digests;
    for (const std::string* text : unit.texts()) {
      digests.insert(base::digest(*text));
    }
    texts += base::join({digests.begin(), digests.end()}, "");
    record.text(1, unit.key());
  }
  if (link_options) {
    record.text(2, *link_options);
  }
  return base::digest(texts).substr(0, text_key_size) + base::digest(record.bytes());
}

std::vector<std::string> Recipe::unit_keys() const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; link_options && i < units.size(); ++i) {
    keys.push_back(units[i].key());
  }
  return keys;
}

std::string Recipe::binary_options() const {
  std::vector<std::string> kept;
  for (const bundle::BuildOption& option : options_of(*this)) {
    if (base::starts_with(option.word(), "-cl-")) {
      kept.push_back(option.word());
    }
  }
  return base::join(kept, " ");
}

bool Recipe::has_option(const std::string& option) const {
  return base::has_word(binary_options(), option);
}

std::string path_in(const std::string& folder, const std::string& name) {
  return base::starts_with(name, "/") ? name : folder + "/" + name;
}

std::string folder_of(const std::string& path) {
  std::vector<std::string> parts = base::split(path.substr(0, path.rfind('/') + 1), "/");
  const bool has_root = base::starts_with(path, "./") || is_stand_in_root(path);
  std::vector<std::string> kept;
  for (const std::string& part : parts) {
    const bool can_go_up = kept.size() > (has_root ? 1 : 0) && kept.back() != ".." &&
                           !base::starts_with(kept.back(), path_stand_in);
    if (part == ".." && can_go_up) {
      kept.pop_back();
    } else if (part != "." || (kept.empty() && has_root)) {
      kept.push_back(part);
    }
  }
  return (path[0] == '/' && !kept.empty() ? "/" : "") + base::join(kept, "/");
}

}  // namespace clpc::recording
