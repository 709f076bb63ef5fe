// A recording's folder. Any number of processes may add to one, and be killed at any time. A *stem*
// is the path of a program's files without an extension: the folder, and then the key.
#pragma once

#include "bundle/contents.hpp"
#include "recording/files/recorded.hpp"

namespace clpc::layer {

std::string key_in(const std::string& stem);

/// Sorted. Throws if the folder cannot be read.
std::vector<std::string> stems_in(const std::string& folder);

/// With its texts. Throws, naming the file, unless they and the options are what the key says.
Recorded read_recorded(const std::string& stem);

/// Creates the folder and the program's files, or adds the devices and ranges to those it has.
void add_recorded(const std::string& folder, const Recorded& program);
void add_ranges(const std::string& stem, const Ranges& ranges);

struct Precompiled {
  /// Those that are intact.
  std::vector<bundle::Image> images;
  /// Empty if the bundle is whole, or absent.
  std::string damage;
  bundle::Format format = bundle::Format::latest;

  /// Nothing is damaged, the format is no later, and some image has this stamp.
  bool has(const std::string& stamp, bundle::Format latest) const;
};

Precompiled read_precompiled(const std::string& stem);

/// Adds them to its bundle, in the place of any for the same devices. Each has its `answers`. The
/// bundle keeps its format, unless that is later than `latest`.
void add_images(const std::string& stem, const std::vector<bundle::Image>& images,
                bundle::Format latest);

/// Lets the layer find a linked program by its units. `add_images` does this too.
void list_units(const std::string& stem, const std::vector<std::string>& unit_keys);

/// The keys of the precompiled programs that a unit is linked into.
std::vector<std::string> programs_with_unit(const std::string& folder, const std::string& unit_key);

}  // namespace clpc::layer
