#include "recording/files/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bundle/merge.hpp"
#include "source/reading.hpp"

namespace clpc::layer {
namespace {

namespace fs = std::filesystem;

/// Keeps out other writers, of this process too. Readers need none, since files are replaced whole.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : file_{open(folder.c_str(), O_RDONLY | O_CLOEXEC)} {
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    flock(file_, LOCK_UN);  // A child that was forked meanwhile has the file open too.
    close(file_);
  }

 private:
  int file_;
};

bool is_key(const std::string& name) {
  return name.size() == bundle::key_size &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string spirv_path(const std::string& stem, std::size_t unit) {
  return stem + (unit == 0 ? "" : "." + std::to_string(unit + 1)) + ".spv";
}

std::string read_limited(const std::string& path, std::size_t limit) {
  const base::InputFile file{path};
  if (file.size() > limit) {
    throw Error{"'" + path + "' is larger than the limit of " + base::bytes_text(limit)};
  }
  return file.read(0, file.size());
}

Recorded notes_at(const std::string& stem) {
  const std::string text = read_limited(stem + ".json", max_notes_size);
  try {
    return read_notes(text);
  } catch (const NewerFormat& error) {
    throw NewerFormat{"cannot read '" + stem + ".json': " + error.what()};
  } catch (const Error& error) {
    throw Error{"'" + stem + ".json' is damaged: " + error.what()};
  }
}

void write_if_changed(const std::string& path, const std::string& content) {
  std::error_code ignored;
  if (fs::file_size(path, ignored) != content.size() || base::read_file(path) != content) {
    base::write_file(path, content);
    // Whoever may use the folder may use its files, whatever umask the application has set.
    const fs::perms folder = fs::status(fs::path{path}.parent_path(), ignored).permissions();
    fs::permissions(path, folder & fs::perms{0664}, ignored);
  }
}

void save_notes(const std::string& stem, const Recorded& program) {
  const std::string text = write_notes(program);
  if (text.size() > max_notes_size) {
    throw Error{"'" + stem + ".json' would be larger than the limit of 16 MiB"};
  }
  write_if_changed(stem + ".json", text);
}

}  // namespace

std::string key_in(const std::string& stem) {
  return fs::path{stem}.filename();
}

std::vector<std::string> stems_in(const std::string& folder) {
  std::error_code error;
  std::vector<std::string> stems;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
    if (entry.path().extension() == ".json" && is_key(entry.path().stem())) {
      stems.push_back(fs::path{entry.path()}.replace_extension());
    }
  }
  if (error) {
    throw Error{"cannot read the recording '" + folder + "': " + error.message()};
  }
  std::sort(stems.begin(), stems.end());
  return stems;
}

Recorded read_recorded(const std::string& stem) {
  Recorded program = notes_at(stem);
  std::optional<std::string> sources;
  for (std::size_t i = 0; i < program.recipe.units.size(); ++i) {
    bundle::Unit& unit = program.recipe.units[i];
    if (unit.is_spirv) {
      unit.text = read_limited(spirv_path(stem, i), source::max_source_size);
      continue;
    }
    if (!sources) {
      sources = source::normalised(read_limited(stem + ".cl", source::max_source_size));
    }
    const std::size_t end = sources->find(bundle::between_units);
    unit.text = sources->substr(0, end);
    sources->erase(0, end == std::string::npos ? end : end + bundle::between_units.size());
  }
  if (program.recipe.key() != key_in(stem)) {
    throw Error{"the text or the options of '" + stem +
                "' are damaged, or were edited; record the program again"};
  }
  return program;
}

void add_recorded(const std::string& folder, const Recorded& program) {
  const std::string stem = fs::path{folder} / program.recipe.key();
  fs::create_directories(folder);
  const FolderLock lock{folder};
  Recorded whole{program.recipe, {}};
  try {
    whole.absorb(notes_at(stem));
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error&) {
    whole.devices.clear();  // It is new, or this mends it.
  }
  whole.absorb(program);
  std::vector<std::string> sources;
  for (std::size_t i = 0; i < program.recipe.units.size(); ++i) {
    const bundle::Unit& unit = program.recipe.units[i];
    if (unit.is_spirv) {
      write_if_changed(spirv_path(stem, i), unit.text);
    } else {
      sources.push_back(unit.text);
    }
  }
  if (!sources.empty()) {
    write_if_changed(stem + ".cl", base::join(sources, bundle::between_units));
  }
  // Last, since it is what makes the program part of the recording.
  save_notes(stem, whole);
}

void add_ranges(const std::string& stem, const Ranges& ranges) {
  const FolderLock lock{fs::path{stem}.parent_path()};
  Recorded program = notes_at(stem);
  program.absorb({{}, {}, ranges});
  save_notes(stem, program);
}

bool Precompiled::has(const std::string& stamp, bundle::Format latest) const {
  return damage.empty() && format <= latest &&
         std::any_of(images.begin(), images.end(), [&](const bundle::Image& image) {
           return bundle::read_answers(image.answers).stamp == stamp;
         });
}

Precompiled read_precompiled(const std::string& stem) {
  const std::string path = stem + ".clpb";
  if (!fs::exists(path)) {
    return {};
  }
  bundle::Contents contents;
  try {
    contents = bundle::open_contents(path);
  } catch (const Error& error) {
    return {{}, error.what()};
  }
  bundle::Variant& variant = contents.variants[0];
  if (variant.program_digest != key_in(stem)) {
    return {{}, "'" + path + "' is another program's bundle"};
  }
  Precompiled result;
  result.format = contents.format;
  for (bundle::Image& image : variant.images) {
    try {
      image.payload = image.payload.in_memory();
      bundle::read_answers(image.answers);
      result.images.push_back(std::move(image));
    } catch (const Error&) {
      result.damage = "the image " + image.name + " in '" + path + "' is damaged";
    }
  }
  return result;
}

void add_images(const std::string& stem, const std::vector<bundle::Image>& images,
                bundle::Format latest) {
  const bundle::ImageAnswers about = bundle::read_answers(images.at(0).answers);
  list_units(stem, about.unit_keys);
  const FolderLock lock{fs::path{stem}.parent_path()};
  bundle::Variant variant;
  variant.program_digest = key_in(stem);
  variant.interface_types = bundle::Payload::of("");
  const Precompiled present = read_precompiled(stem);
  variant.images = present.images;
  for (const bundle::Image& image : images) {
    add_image(variant, image);
  }
  for (const std::string& name : about.answers.kernel_names()) {
    variant.kernels.emplace_back().name = name;
    variant.kernels.back().optional = true;
  }
  write_if_changed(
      stem + ".clpb",
      bundle::write_contents({key_in(stem), {variant}, std::min(present.format, latest)}));
}

void list_units(const std::string& stem, const std::vector<std::string>& unit_keys) {
  const fs::path folder = fs::path{stem}.parent_path();
  const FolderLock lock{folder};
  for (const std::string& unit : unit_keys) {
    const std::vector<std::string> listed = programs_with_unit(folder, unit);
    std::set<std::string> keys{listed.begin(), listed.end()};
    keys.insert(key_in(stem));
    write_if_changed(folder / (unit + ".unit"),
                     base::join({keys.begin(), keys.end()}, "\n") + "\n");
  }
}

std::vector<std::string> programs_with_unit(const std::string& folder,
                                            const std::string& unit_key) {
  const std::string path = fs::path{folder} / (unit_key + ".unit");
  std::error_code ignored;
  std::vector<std::string> keys;
  if (fs::exists(path, ignored)) {
    keys = base::split(source::normalised(read_limited(path, max_notes_size)), "\n");
  }
  keys.erase(std::remove_if(keys.begin(), keys.end(), std::not_fn(is_key)), keys.end());
  return keys;
}

}  // namespace clpc::layer
