// A recording's bundles.
#pragma once

#include "bundle/contents.hpp"
#include "recording/files/folder.hpp"

namespace clpc::recording {

struct Precompiled {
  /// Those that are intact.
  std::vector<bundle::Image> images;
  std::vector<bundle::UnknownImage> unknown_images = {};
  /// Empty if the bundle is whole, or absent.
  std::string damage = {};
  bundle::Format format = bundle::Format::latest;

  /// Nothing is damaged, the format is no later, and some image has this stamp.
  bool has(const std::string& stamp, bundle::Format latest) const;
};

/// Throws `NewerFormat` for a bundle that a later release wrote.
Precompiled read_precompiled(const Location& program);

/// Adds them to its bundle, in the place of any for the same devices. Each has its `answers`. The
/// bundle keeps its format, unless that is later than `latest`.
void add_images(const Location& program, const Precompiled& added, bundle::Format latest);

/// Takes the images that `is_dropped` picks out of its bundle, and gives their number.
std::size_t drop_images(const Location& program,
                        const std::function<bool(const bundle::Image&)>& is_dropped);

/// An image with no code, which fits no device. It tells that a driver refused the program when it
/// was recorded, so that another refusal is no miss.
bundle::Image failure_image();
bool is_failure_image(const bundle::Image& image);
bool is_known_to_fail(const Location& program);

/// Lets the layer find a linked program by its units. `add_images` does this too.
void list_units(const Location& program, const std::vector<std::string>& unit_keys);

/// The precompiled programs that a unit is linked into.
std::vector<Location> programs_with_unit(const std::string& folder, const std::string& unit_key);

/// Takes the programs that have no bundle off those lists.
void tidy_unit_lists(const FolderWriter& writer);

}  // namespace clpc::recording
