#include "tools/clpc/reopening.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "source/image_text.hpp"

namespace clpc::tools {
namespace {

/// A build may give a bundle the definitions of its sources, so a name that it lacks is no error.
void keep_variants_with(const Macro& macro, bundle::Contents& contents, const std::string& path) {
  std::set<std::string> others;
  std::erase_if(contents.variants, [&](const bundle::Variant& variant) {
    const auto own = std::ranges::find(variant.definitions, macro.name, &bundle::Setting::name);
    const bool differs = own != variant.definitions.end() && own->value != source::unused_value &&
                         macro.value && own->value != macro.value;
    if (differs) {
      others.insert(own->value);
    }
    return differs;
  });
  if (contents.variants.empty()) {
    throw base::setup_failure(fmt::format("'{}' has no variant with {}={}; it has {}", path,
                                          macro.name, *macro.value,
                                          base::join({others.begin(), others.end()}, ", ")));
  }
}

}  // namespace

BuiltProgram reopen_bundle(const std::string& path, const Arguments& arguments) {
  BuiltProgram program{bundle::open_contents(path), {path}};
  if (!arguments.name.empty()) {
    program.contents.name = arguments.name;
  }
  for (const Macro& macro : arguments.source.macros) {
    keep_variants_with(macro, program.contents, path);
  }
  std::set<std::string> missing{arguments.targets.begin(), arguments.targets.end()};
  bool has_image = false;
  for (bundle::Variant& variant : program.contents.variants) {
    std::erase_if(variant.images, [&](const bundle::Image& image) {
      const auto names_it = [&](const std::string& target) {
        return is_named_under(image.name, target);
      };
      std::erase_if(missing, names_it);
      return image.kind == bundle::ImageKind::source
                 ? arguments.no_source
                 : !arguments.targets.empty() && std::ranges::none_of(arguments.targets, names_it);
    });
    has_image |= !variant.images.empty();
  }
  if (!missing.empty()) {
    throw base::setup_failure(
        fmt::format("'{}' has no image '{}'; 'clpc inspect' lists them", path, *missing.begin()));
  }
  if (!has_image) {
    throw base::setup_failure("no image of '" + path + "' would be left");
  }
  return program;
}

}  // namespace clpc::tools
