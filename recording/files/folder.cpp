#include "recording/files/folder.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

namespace fs = std::filesystem;

constexpr const char* texts_folder = "files/";
constexpr const char* new_ranges = ".ranges";
constexpr std::size_t digest_size = 32;

/// In format 1, one file has all of a program's sources, with this line between them.
constexpr std::string_view between_units = "/* clpc: the next unit */\n";

bool is_hexadecimal(const std::string& text, std::size_t size) {
  return text.size() == size && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string read_limited(const std::string& path, std::size_t limit) {
  const base::InputFile file{path};
  if (file.size() > limit) {
    throw Error{"'" + path + "' is larger than the limit of " + base::bytes_text(limit)};
  }
  return file.read(0, file.size());
}

/// An editor or a checkout may have changed its line ends. The digest tells what they were.
std::string read_text(const std::string& folder, const std::string& name) {
  const std::string digest = name.substr(0, digest_size);
  if (!is_hexadecimal(digest, digest_size) || base::contains(name, "/")) {
    throw Error{"'" + name + "' is not the name of a stored file"};
  }
  const std::string path = base::path_under(folder, texts_folder + name);
  std::string bytes = read_limited(path, 4 * source::max_source_size);
  if (base::digest(bytes) == digest) {
    return bytes;
  }
  const std::string plain = source::normalised(bytes);
  for (const std::string& text : {plain, plain.substr(0, plain.size() - 1)}) {
    for (const char* line_end : {"\n", "\r\n"}) {
      const std::string guess = base::replaced(text, "\n", line_end);
      for (const char* mark : {"", "\xEF\xBB\xBF"}) {
        if (base::digest(mark + guess) == digest) {
          return mark + guess;
        }
      }
    }
  }
  throw Error{"its text '" + path + "' is damaged, or was edited; record the program again"};
}

Recorded notes_at(const Location& program, const TextOfName& text_of) {
  const std::string path = program.file(".json");
  const std::string notes = read_limited(path, max_notes_size);
  try {
    Recorded recorded = read_notes(notes, text_of);
    if (program.has(new_ranges)) {
      recorded.absorb({{}, {}, read_range_lines(base::read_file(program.file(new_ranges)))});
    }
    return recorded;
  } catch (const NewerFormat& error) {
    throw NewerFormat{"cannot read '" + path + "': " + error.what()};
  } catch (const Error& error) {
    throw Error{"'" + path + "' is damaged: " + error.what()};
  }
}

std::string spirv_extension(std::size_t unit) {
  return (unit == 0 ? "" : "." + std::to_string(unit + 1)) + ".spv";
}

void read_texts_of_format_1(const Location& program, std::vector<Unit>& units) {
  std::optional<std::string> sources;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i].is_spirv) {
      units[i].text = read_limited(program.file(spirv_extension(i)), source::max_source_size);
      continue;
    }
    if (!sources) {
      sources = source::normalised(read_limited(program.file(".cl"), source::max_source_size));
    }
    const std::size_t end = sources->find(between_units);
    units[i].text = sources->substr(0, end);
    sources->erase(0, end == std::string::npos ? end : end + between_units.size());
  }
}

void write_texts_of_format_1(const FolderWriter& writer, const Recipe& recipe) {
  std::vector<std::string> sources;
  for (std::size_t i = 0; i < recipe.units.size(); ++i) {
    if (recipe.units[i].is_spirv) {
      writer.write(recipe.key() + spirv_extension(i), recipe.units[i].text);
    } else {
      sources.push_back(recipe.units[i].text);
    }
  }
  if (!sources.empty()) {
    writer.write(recipe.key() + ".cl", base::join(sources, between_units));
  }
}

void save(const FolderWriter& writer, const Recorded& program) {
  const std::string key = program.recipe.key();
  std::map<std::string, const std::string*> texts;
  const std::string notes = write_notes(program, [&](const std::string& text, const char* kind) {
    return texts.emplace(base::digest(text) + kind, &text).first->first;
  });
  if (notes.size() > max_notes_size) {
    throw Error{"'" + key + ".json' would be larger than the limit of 16 MiB"};
  }
  for (const auto& [name, text] : texts) {
    writer.write(texts_folder + name, *text);
  }
  if (program.recipe.units[0].is_format_1) {
    write_texts_of_format_1(writer, program.recipe);
  }
  // Last, since it is what makes the program part of the recording.
  writer.write(key + ".json", notes);
  writer.remove(key + new_ranges);
}

/// Has what the recording knows of it but for its texts, which the caller has. Damaged PTX is lost.
Recorded notes_to_add_to(const Location& program) {
  return notes_at(program, [&](const std::string& name) -> std::string {
    try {
      return base::ends_with(name, ".ptx") ? read_text(program.folder, name) : "";
    } catch (const Error&) {
      return {};
    }
  });
}

}  // namespace

std::string Location::file(const std::string& extension) const {
  return base::path_under(folder, key + extension);
}

bool Location::has(const std::string& extension) const {
  return base::exists(file(extension));
}

bool is_key(const std::string& name) {
  return is_hexadecimal(name, key_size);
}

std::vector<Location> programs_in(const std::string& folder, const char* extension) {
  std::error_code error;
  std::set<std::string> keys;
  for (const fs::directory_entry& entry :
       fs::directory_iterator{base::native_path(folder), error}) {
    const std::string stem = base::path_text(entry.path().stem());
    if (entry.path().extension() == extension && is_key(stem)) {
      keys.insert(stem);
    }
  }
  if (error) {
    throw Error{"cannot read the recording '" + folder + "': " + error.message()};
  }
  std::vector<Location> programs;
  for (const std::string& key : keys) {
    programs.push_back({folder, key});
  }
  return programs;
}

Recorded read_recorded(const Location& program) {
  Recorded recorded =
      notes_at(program, [&](const std::string& name) { return read_text(program.folder, name); });
  if (recorded.recipe.units[0].is_format_1) {
    read_texts_of_format_1(program, recorded.recipe.units);
  }
  if (recorded.recipe.key() != program.key) {
    throw Error{"the text or the options of '" + program.file("") +
                "' are damaged, or were edited; record the program again"};
  }
  return recorded;
}

std::string stored_path(const std::string& folder, const std::string& text) {
  return base::path_under(folder, texts_folder + base::digest(text) + ".cl");
}

std::string add_recorded(const FolderWriter& writer, const Recorded& program) {
  const Location location{writer.folder(), program.recipe.key()};
  Recorded whole{program.recipe, {}};
  std::string damage;
  try {
    if (location.has(".json")) {
      whole.absorb(notes_to_add_to(location));
    }
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error& error) {
    std::string name = ".json.damaged";
    while (location.has(name)) {
      name += "~";
    }
    writer.rename(location.key + ".json", location.key + name);
    damage = std::string{error.what()} +
             ". It starts again without its devices and ranges, and the old file is now '" +
             location.file(name) + "'";
  }
  whole.absorb(program);
  save(writer, whole);
  return damage;
}

void add_range(const FolderWriter& writer, const std::string& key, const std::string& kernel,
               const Range& range) {
  writer.append(key + new_ranges, range_line(kernel, range));
}

void gather_ranges(const FolderWriter& writer) {
  for (const Location& program : programs_in(writer.folder(), new_ranges)) {
    save(writer, read_recorded(program));
  }
}

void remove_programs(const FolderWriter& writer, const std::set<std::string>& keys) {
  std::set<std::string> kept;
  for (const Location& program : programs_in(writer.folder())) {
    if (keys.count(program.key) == 0) {
      notes_at(program, [&](const std::string& name) { return *kept.insert(name).first; });
    }
  }
  std::vector<std::string> names;
  for (const std::string& name : base::names_in(writer.folder())) {
    if (keys.count(name.substr(0, name.find('.'))) != 0) {
      // The `.json` file first, so that a kill leaves no program without its texts.
      names.insert(base::ends_with(name, ".json") ? names.begin() : names.end(), name);
    }
  }
  const std::string texts = base::path_under(writer.folder(), texts_folder);
  for (const std::string& name :
       base::is_folder(texts) ? base::names_in(texts) : std::vector<std::string>{}) {
    if (is_hexadecimal(name.substr(0, name.rfind('.')), digest_size) && kept.count(name) == 0) {
      names.push_back(texts_folder + name);
    }
  }
  for (const std::string& name : names) {
    writer.remove(name);
  }
}

}  // namespace clpc::recording
