#include "compiler/targets/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/targets/listing.hpp"
#include "compiler/targets/spirv/spirv.hpp"

namespace clpc::compiler {

TargetFactory make_amd, make_intel, make_native, make_nvidia, make_source;

namespace {

Targets find_target(const TargetTable& table, const std::string& name,
                    const ToolSettings& settings) {
  const std::size_t colon = name.find(':');
  std::vector<std::string> usages;
  for (const TargetKind& kind : table) {
    if (name.substr(0, colon) == kind.name && !name.ends_with(':')) {
      return kind.make(colon == std::string::npos ? "" : name.substr(colon + 1), settings);
    }
    usages.emplace_back(kind.usage);
  }
  throw base::setup_failure(
      fmt::format("unknown target '{}'; the targets are {}", name, base::join(usages, ", ")));
}

}  // namespace

TargetTable shipped_targets() {
  using bundle::Image;
  using bundle::ImageKind;
  return {
      {"spirv",
       make_spirv64,
       "spirv[:VERSION]",
       "SPIR-V 1.4 and 1.0, or one version from 1.0 to 1.4",
       "",
       {{"spv", [](const Image& image) { return image.kind == ImageKind::spirv; }, show_spirv,
         "spirv"}}},
      {"spirv32", make_spirv32, "spirv32[:VERSION]", "the same for devices with 32-bit addresses"},
      {"native", make_native, "native[:SELECTOR]", "each installed driver's own machine code"},
      {"nvidia",
       make_nvidia,
       "nvidia:sm_XX",
       "a cubin and PTX for NVIDIA GPUs of this compute capability",
       "sm_90",
       {{"ptx", [](const Image& image) { return image.kind == ImageKind::assembly; }, show_text,
         "native:vendor=nvidia"},
        {"cubin", [](const Image& image) { return image.name.ends_with(":cubin"); }, show_cubin,
         "native:vendor=nvidia"}}},
      {"amd",
       make_amd,
       "amd:gfxNNN",
       "a code object for this AMD GPU",
       "gfx1030",
       {{"hsaco", [](const Image& image) { return image.name.starts_with("amd:"); },
         show_code_object}}},
      {"intel",
       make_intel,
       "intel:DEVICE",
       "a binary for this Intel GPU, such as tgllp or acm-g10",
       "tgllp",
       {{"bin",
         [](const Image& image) {
           return image.name == "native:binary" || image.name.starts_with("intel:");
         },
         show_zebin, "native"}}},
      {source_target, make_source, "source", "only the source, which each driver then compiles"},
  };
}

std::string image_text(const TargetTable& table, const bundle::Image& image) {
  for (const TargetKind& kind : table) {
    for (const BareFile& file : kind.files) {
      if (file.holds(image)) {
        return file.show(image.payload.copy());
      }
    }
  }
  if (image.kind != bundle::ImageKind::source) {
    throw base::setup_failure("clpc cannot show the image '" + image.name + "' as text");
  }
  return image.payload.copy();
}

Targets find_targets(const TargetTable& table, const std::vector<std::string>& names,
                     const ToolSettings& settings) {
  Targets targets;
  for (const std::string& name : names) {
    for (const auto& target : find_target(table, name, settings)) {
      if (std::ranges::count(targets, target->name(), &Target::name) == 0) {
        targets.push_back(target);
      }
    }
  }
  return targets;
}

}  // namespace clpc::compiler
