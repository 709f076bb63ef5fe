#include "recording/files/images.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "bundle/layout.hpp"
#include "bundle/merge.hpp"
#include "bundle/record.hpp"
#include "devices/fit.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

constexpr const char* failure_name = "failure";

bool is_of_later_format(const std::string& path) {
  const base::InputFile file{path};
  const std::string head = file.read(0, std::min<std::uint64_t>(file.size(), bundle::header::size));
  return head.size() == bundle::header::size && base::starts_with(head, bundle::magic) &&
         bundle::read_integer(head, bundle::header::version, 4) >
             static_cast<std::uint64_t>(bundle::Format::latest);
}

void write_bundle(const FolderWriter& writer, const std::string& key, const Precompiled& all) {
  bundle::Variant variant;
  variant.program_digest = key;
  variant.interface_types = bundle::Payload::of("");
  variant.images = all.images;
  variant.unknown_images = all.unknown_images;
  std::set<std::string> seen;
  for (const bundle::Image& image : all.images) {
    for (const std::string& name : read_answers(image.answers).answers.kernel_names()) {
      if (seen.insert(name).second) {
        variant.kernels.emplace_back().name = name;
        variant.kernels.back().optional = true;
      }
    }
  }
  writer.write(key + ".clpb", bundle::write_contents({key, {variant}, all.format}));
}

void write_unit_list(const FolderWriter& writer, const std::string& unit_key,
                     const std::vector<Location>& programs) {
  std::set<std::string> keys;
  for (const Location& program : programs) {
    keys.insert(program.key);
  }
  keys.empty()
      ? writer.remove(unit_key + ".unit")
      : writer.write(unit_key + ".unit", base::join({keys.begin(), keys.end()}, "\n") + "\n");
}

}  // namespace

bool Precompiled::has(const std::string& stamp, bundle::Format latest) const {
  return damage.empty() && format <= latest &&
         std::any_of(images.begin(), images.end(), [&](const bundle::Image& image) {
           return read_answers(image.answers).stamp == stamp;
         });
}

Precompiled read_precompiled(const Location& program) {
  const std::string path = program.file(".clpb");
  if (!program.has(".clpb")) {
    return {};
  }
  bundle::Contents contents;
  try {
    contents = bundle::open_contents(path);
  } catch (const Error& error) {
    return is_of_later_format(path) ? throw NewerFormat{error.what()}
                                    : Precompiled{{}, {}, error.what()};
  }
  bundle::Variant& variant = contents.variants[0];
  if (variant.program_digest != program.key) {
    return {{}, {}, "'" + path + "' is another program's bundle"};
  }
  Precompiled result{{}, variant.unknown_images, "", contents.format};
  for (bundle::Image& image : variant.images) {
    try {
      image.payload = image.payload.in_memory();
      read_answers(image.answers);
      result.images.push_back(std::move(image));
    } catch (const Error&) {
      result.damage = "the image " + image.name + " in '" + path + "' is damaged";
    }
  }
  return result;
}

void add_images(const Location& program, const Precompiled& added, bundle::Format latest) {
  for (const bundle::Image& image : added.images) {
    list_units(program, read_answers(image.answers).unit_keys);
  }
  const FolderWriter writer{program.folder};
  const Precompiled present = read_precompiled(program);
  bundle::Contents all{"", std::vector<bundle::Variant>(1)};
  for (const Precompiled* part : {&present, &added}) {
    bundle::Contents contents{"", std::vector<bundle::Variant>(1)};
    contents.variants[0].images = part->images;
    contents.variants[0].unknown_images = part->unknown_images;
    merge_into(all, contents);
  }
  write_bundle(writer, program.key,
               {all.variants[0].images, all.variants[0].unknown_images, "",
                std::min(present.format, latest)});
}

std::size_t drop_images(const Location& program,
                        const std::function<bool(const bundle::Image&)>& is_dropped) {
  const FolderWriter writer{program.folder};
  Precompiled present = read_precompiled(program);
  std::vector<bundle::Image>& images = present.images;
  const std::size_t before = images.size();
  images.erase(std::remove_if(images.begin(), images.end(), is_dropped), images.end());
  if (images.size() != before) {
    images.empty() && present.unknown_images.empty() ? writer.remove(program.key + ".clpb")
                                                     : write_bundle(writer, program.key, present);
  }
  return before - images.size();
}

bundle::Image failure_image() {
  bundle::Image image;
  image.name = failure_name;
  image.kind = bundle::ImageKind::assembly;
  image.conditions = {{devices::condition::never, "it is recorded only as a build that fails"}};
  image.payload = bundle::Payload::of("");
  image.answers = write_answers({{}, {}, failure_name});
  return image;
}

bool is_failure_image(const bundle::Image& image) {
  return image.name == failure_name;
}

bool is_known_to_fail(const Location& program) try {
  const bundle::Variant variant =
      bundle::open_contents(program.file(".clpb"), bundle::Purpose::loading).variants[0];
  return variant.program_digest == program.key &&
         std::any_of(variant.images.begin(), variant.images.end(), is_failure_image);
} catch (const Error&) {
  return false;
}

void list_units(const Location& program, const std::vector<std::string>& unit_keys) {
  for (const std::string& unit : unit_keys) {
    const FolderWriter writer{program.folder};
    std::vector<Location> programs = programs_with_unit(program.folder, unit);
    programs.push_back(program);
    write_unit_list(writer, unit, programs);
  }
}

std::vector<Location> programs_with_unit(const std::string& folder, const std::string& unit_key) {
  const Location list{folder, unit_key};
  std::vector<Location> programs;
  const std::string lines = list.has(".unit") ? base::read_file(list.file(".unit")) : "";
  for (const std::string& key : base::split(source::normalised(lines), "\n")) {
    if (is_key(key)) {
      programs.push_back({folder, key});
    }
  }
  return programs;
}

void tidy_unit_lists(const FolderWriter& writer) {
  std::vector<std::string> units;
  for (const std::string& name : base::names_in(writer.folder())) {
    if (base::ends_with(name, ".unit")) {
      units.push_back(name.substr(0, name.rfind('.')));
    }
  }
  for (const std::string& unit : units) {
    std::vector<Location> programs = programs_with_unit(writer.folder(), unit);
    programs.erase(std::remove_if(programs.begin(), programs.end(),
                                  [](const Location& each) { return !each.has(".clpb"); }),
                   programs.end());
    write_unit_list(writer, unit, programs);
  }
}

}  // namespace clpc::recording
