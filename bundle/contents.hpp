// What a bundle holds, as plain data. docs/bundle-format.md gives the encoding.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "bundle/payload.hpp"

namespace clpc::bundle {

/// The values are stored. Only the second format may have compressed payloads.
enum class Format : std::uint8_t { plain = 1, compressed = 2, latest = compressed };

/// Also holds for what its payloads come to, once they are decompressed.
inline constexpr std::uint64_t max_bundle_size = std::uint64_t{1} << 30;

/// Three zeros stand for "none".
using WorkSize = std::array<std::size_t, 3>;

/// "16x16", with as many sides as matter and at least `dimensions`.
std::string size_text(const WorkSize& size, unsigned dimensions = 1);

struct Setting {
  std::string name;
  std::string value;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.name, self.value);
  }
};

inline bool operator==(const Setting& left, const Setting& right) {
  return left.name == right.name && left.value == right.value;
}

/// What the runtime needs to know of a kernel. The types are in `Variant::interface_types`.
struct Kernel {
  std::string name;
  std::vector<std::string> parameter_names;
  /// Exists only under a condition on the device.
  bool optional = false;
  /// Its language version allows a range that the local size does not divide.
  bool partial_groups = false;
  /// `reqd_work_group_size`, if all targets agree on it.
  WorkSize required_size{};
  /// From `--local-size`.
  std::vector<WorkSize> local_sizes;
  /// The names of those that point to `constant`.
  std::vector<std::string> constant_parameters = {};
  /// The names of those that could write to `global`, but were not found to.
  std::vector<std::string> unwritten_parameters = {};
};

/// Images are tried in this order. The values are stored.
enum class ImageKind : std::uint8_t {
  machine_code = 1,
  /// Goes to `clCreateProgramWithBinary`, but the driver still compiles it: PTX.
  assembly = 2,
  spirv = 3,
  source = 4,
};

/// What one kernel takes of the device, as far as the tool that made the image reports it.
struct KernelUsage {
  std::string kernel;
  /// Decimal numbers, named "registers", "spill_bytes", "local_bytes" and so on.
  std::vector<Setting> figures;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.kernel, self.figures);
  }
};

struct Image {
  std::string name;
  ImageKind kind = ImageKind::source;
  /// Among images of one kind, the highest is tried first.
  std::uint64_t preference = 0;
  /// For `clBuildProgram`.
  std::string options;
  /// On the device. All must hold, and one that a runtime does not know does not hold.
  std::vector<Setting> conditions;
  Payload payload;
  std::vector<KernelUsage> usage;
  /// The one driver that it is for has loaded it and created its kernels.
  bool proven = false;
  /// In a recording's bundles, what the driver says of the program when it builds the source.
  std::string answers = {};
  /// Its variant is the default on the devices that take it.
  bool is_default = false;
};

/// An image of a kind that a later release added. It is kept apart, so that nothing takes it for
/// a known kind, and is only written back.
struct UnknownImage {
  std::uint64_t kind = 0;
  /// Its place in the order of loading: the kind of the last known image before it, or 0.
  std::uint64_t after_kind = 0;
  /// All but the kind.
  Image image;
};

/// The program, built with one set of definitions.
struct Variant {
  std::vector<Setting> definitions;
  /// Names the source and options: images of equal digests are interchangeable.
  std::string program_digest;
  /// Names the kernels' signatures: launchers of equal digests are interchangeable.
  std::string interface_digest;
  /// The options that every image was compiled with, as a driver would take them.
  std::string options;
  std::vector<Kernel> kernels;
  /// Only the compiler decodes this.
  Payload interface_types;
  std::vector<Image> images;
  std::vector<UnknownImage> unknown_images = {};
  /// Conditions on a device without which no image of it can run. There may be more.
  std::vector<Setting> needs = {};
};

struct Contents {
  std::string name;
  /// Never empty. The first is the default.
  std::vector<Variant> variants;
  Format format = Format::plain;
  /// Names the source and options without any definition. Only `--variant` gives it.
  std::string source_digest = {};
};

/// Defined in a source image, this turns off the checks that the kernels have the signatures of the
/// launchers.
inline constexpr const char* no_launchers_macro = "__CLPC_NO_LAUNCHERS";

/// In a SPIR-V image, the name of each `mad` that the source did not call by that name. No variable
/// can have it.
inline constexpr const char* contraction_name = "a*b+c";

/// Whether its payloads come to more than `max_bundle_size`. Equal ones count once. Reads none.
bool is_too_large(const Contents& contents);

/// Loading has no need of the kernels' usage, which is half of a GPU image's index.
enum class Purpose : std::uint8_t { everything, loading };

/// Checks the header and index, and reads no payload.
Contents read_contents(const std::shared_ptr<const Storage>& storage,
                       Purpose purpose = Purpose::everything);
/// As above, with the path in any error.
Contents open_contents(const std::string& path, Purpose purpose = Purpose::everything);

/// Each intact bundle that lies within other bytes, such as those of a program or a library.
std::vector<Contents> find_contents(std::string_view bytes);

/// Compresses nothing: payloads stay as they are, or are decompressed for `Format::plain`.
std::string write_contents(const Contents& contents);

}  // namespace clpc::bundle
