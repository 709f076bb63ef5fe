#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bundle/layout.hpp"
#include "clpc/error.hpp"
#include "compiler/usage/occupancy.hpp"
#include "interface/encoding.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/command_line/compile_command.hpp"

namespace clpc::tools {
namespace {

using Json = nlohmann::ordered_json;
using bundle::ImageKind;

template <class Enum, std::size_t Size>
const char* name_of(Enum value, const char* const (&names)[Size]) {
  return names[static_cast<std::size_t>(value)];
}

constexpr const char* type_kinds[] = {"opaque", "scalar", "vector", "array",
                                      "enum",   "struct", "union"};
constexpr const char* parameter_kinds[] = {"value", "global",  "constant", "local",
                                           "image", "sampler", "pipe",     "queue"};
constexpr const char* accesses[] = {"read_write", "read_only", "write_only"};
constexpr const char* image_kinds[] = {"", "machine code", "assembly", "spirv", "source"};

bool is_intact(const bundle::Image& image) {
  try {
    image.payload.copy();
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Types refer to one another by their index in the list.
class InterfaceJson {
 public:
  explicit InterfaceJson(const Interface& interface) : types_{interface.types()} {}

  Json types() const {
    Json list = Json::array();
    for (const TypePointer& type : types_) {
      Json json{{"kind", name_of(type->kind, type_kinds)},
                {"name", describe(*type)},
                {"size", type->size},
                {"alignment", type->alignment}};
      if (type->element) {
        json["element"] = index_of(*type->element);
      }
      if (type->count != 0) {
        json["count"] = type->count;
      }
      for (const Field& field : type->fields) {
        json["fields"].push_back({{"name", field.name},
                                  {"offset", field.offset},
                                  {"size", field.type->size},
                                  {"type_name", describe(*field.type)},
                                  {"type", index_of(*field.type)}});
      }
      for (const Enumerator& enumerator : type->enumerators) {
        json["enumerators"].push_back(
            {{"name", enumerator.name}, {"value", Json::parse(enumerator.value)}});
      }
      list.push_back(std::move(json));
    }
    return list;
  }

  Json kernel(const Signature& signature, const bundle::Kernel& stored) const {
    Json json{{"name", signature.name},
              {"declaration", signature.declaration()},
              {"optional", signature.optional},
              {"reqd_work_group_size", nullptr},
              {"local_sizes", stored.local_sizes},
              {"parameters", Json::array()}};
    if (signature.required_size != bundle::WorkSize{}) {
      json["reqd_work_group_size"] = signature.required_size;
    }
    for (const Parameter& parameter : signature.parameters) {
      json["parameters"].push_back({{"name", parameter.name},
                                    {"kind", name_of(parameter.kind, parameter_kinds)},
                                    {"access", name_of(parameter.access, accesses)},
                                    {"type_name", describe(*parameter.type)},
                                    {"type", index_of(*parameter.type)}});
    }
    return json;
  }

  std::ptrdiff_t index_of(const Type& type) const {
    return std::ranges::find(types_, type.digest, &Type::digest) - types_.begin();
  }

 private:
  std::vector<TypePointer> types_;
};

Json image_json(const bundle::Image& image, const bundle::Variant& variant) {
  Json json{{"name", image.name},
            {"kind", name_of(image.kind, image_kinds)},
            {"size", image.payload.size},
            {"stored_size", image.payload.stored_size},
            {"offset", image.payload.offset},
            {"checksum", fmt::format("{:016x}", image.payload.checksum)},
            {"intact", is_intact(image)},
            {"options", image.options},
            {"is_default", image.is_default},
            {"conditions", Json::array()},
            {"usage", Json::object()}};
  for (const bundle::KernelUsage& usage : image.usage) {
    for (const bundle::Setting& figure : usage.figures) {
      json["usage"][usage.kernel][figure.name] = std::strtoull(figure.value.c_str(), nullptr, 10);
    }
    if (const std::optional<Occupancy> occupancy = occupancy_of(usage, image, variant)) {
      json["usage"][usage.kernel].update({{"occupancy", occupancy->percent()},
                                          {"waves", occupancy->waves},
                                          {"group_size", occupancy->group_size},
                                          {"limited_by", occupancy->limit}});
    }
  }
  for (const bundle::Setting& condition : image.conditions) {
    json["conditions"].push_back({{"name", condition.name}, {"value", condition.value}});
  }
  return json;
}

Json variant_json(const bundle::Variant& variant) {
  const Interface interface = read_interface(variant);
  const InterfaceJson writer{interface};
  Json json{{"definitions", Json::object()},
            {"options", variant.options},
            {"program_digest", variant.program_digest},
            {"interface_digest", variant.interface_digest},
            {"kernels", Json::array()},
            {"types", writer.types()},
            {"aliases", Json::array()},
            {"needs", Json::array()},
            {"images", Json::array()}};
  for (const bundle::Setting& need : variant.needs) {
    json["needs"].push_back({{"name", need.name}, {"value", need.value}});
  }
  for (const bundle::Setting& definition : variant.definitions) {
    json["definitions"][definition.name] = definition.value;
  }
  for (std::size_t i = 0; i < interface.kernels.size(); ++i) {
    json["kernels"].push_back(writer.kernel(interface.kernels[i], variant.kernels[i]));
  }
  for (const Alias& alias : interface.aliases) {
    json["aliases"].push_back({{"name", alias.name}, {"type", writer.index_of(*alias.type)}});
  }
  for (const bundle::Image& image : variant.images) {
    json["images"].push_back(image_json(image, variant));
  }
  return json;
}

/// The default variant is also at the top level.
Json bundle_json(const bundle::Contents& contents) {
  Json json{{"name", contents.name}, {"format", static_cast<int>(contents.format)}};
  json.update(variant_json(contents.variants.front()));
  for (const bundle::Variant& variant : contents.variants) {
    json["variants"].push_back(variant_json(variant));
  }
  return json;
}

/// "Variant T=float TILE=8", with the definitions in which the variants differ.
std::string variant_title(const bundle::Variant& variant, const bundle::Contents& contents) {
  return "Variant " + definitions_text(own_definitions(variant, contents));
}

/// "32 registers, 0 spill bytes".
std::string figures_text(const bundle::KernelUsage& usage) {
  std::vector<std::string> parts;
  for (const bundle::Setting& figure : usage.figures) {
    parts.push_back(figure.value + " " + base::join(base::split(figure.name, "_"), " "));
  }
  return base::join(parts, ", ");
}

void print_variant(const bundle::Variant& variant, std::ostream& out) {
  for (const bundle::Setting& need : variant.needs) {
    out << fmt::format("  {}: {}\n", need.name, need.value);
  }
  // A recorded program's bundle has no signatures.
  const std::vector<Signature> kernels = read_interface(variant).kernels;
  out << (kernels.empty() ? "" : "\nKernels\n");
  for (const Signature& kernel : kernels) {
    out << "  " << kernel.declaration() << (kernel.optional ? "  (optional)" : "") << '\n';
    if (kernel.required_size != bundle::WorkSize{}) {
      out << "      in work-groups of " << bundle::size_text(kernel.required_size) << '\n';
    }
  }
  out << "\nImages, in the order of loading\n";
  for (const bundle::Image& image : variant.images) {
    out << fmt::format("  {:<20}{:>10}{}{}\n", image.name, base::bytes_text(image.payload.size),
                       image.payload.is_compressed()
                           ? ", stored in " + base::bytes_text(image.payload.stored_size)
                           : "",
                       is_intact(image) ? "" : "  DAMAGED");
    out << (image.is_default ? "      makes this variant the default\n" : "");
    for (const bundle::Setting& condition : image.conditions) {
      out << fmt::format("      {}: {}\n", condition.name, condition.value);
    }
    for (const bundle::KernelUsage& usage : image.usage) {
      out << fmt::format("      kernel {}: {}\n", usage.kernel, figures_text(usage));
      if (const std::optional<Occupancy> occupancy = occupancy_of(usage, image, variant)) {
        out << "          occupancy " << occupancy->text() << '\n';
      }
    }
  }
}

void print_bundle(const bundle::Contents& contents, std::ostream& out) {
  const std::string& options = contents.variants.front().options;
  out << "Program " << contents.name << (options.empty() ? "" : ", built with " + options) << '\n';
  for (const bundle::Variant& variant : contents.variants) {
    if (contents.variants.size() > 1) {
      out << '\n' << variant_title(variant, contents) << '\n';
    }
    print_variant(variant, out);
  }
}

/// The whole name, or else text before machine code. Null if no name starts so.
const bundle::Image* image_named(const std::string& name, const bundle::Variant& variant) {
  const auto rank = [&](const bundle::Image& image) {
    return std::tuple{image.name.starts_with(name), image.name == name,
                      image.kind != ImageKind::machine_code};
  };
  const auto best = std::ranges::max_element(variant.images, {}, rank);
  return best != variant.images.end() && best->name.starts_with(name) ? &*best : nullptr;
}

void print_images(const std::vector<bundle::Contents>& bundles, const Arguments& arguments,
                  std::ostream& out) {
  std::set<std::string> others;
  bool is_found = false;
  for (const bundle::Contents& contents : bundles) {
    for (const bundle::Variant& variant : contents.variants) {
      std::ranges::transform(variant.images, std::inserter(others, others.end()),
                             &bundle::Image::name);
      if (const bundle::Image* image = image_named(arguments.shown_image, variant)) {
        out << (bundles.size() > 1 ? "==== Program " + contents.name + "\n" : "")
            << (contents.variants.size() > 1 ? "==== " + variant_title(variant, contents) + "\n"
                                             : "")
            << image_text(arguments.target_table, *image);
        is_found = true;
      }
    }
  }
  if (!is_found) {
    throw base::setup_failure(fmt::format("'{}' has no image named '{}'; it has {}",
                                          arguments.inputs[0], arguments.shown_image,
                                          base::join({others.begin(), others.end()}, ", ")));
  }
}

void require_intact(const bundle::Contents& contents, const std::string& path) {
  for (const bundle::Variant& variant : contents.variants) {
    for (const bundle::Image& image : variant.images) {
      if (!is_intact(image)) {
        throw base::setup_failure(fmt::format("the image {} in '{}' is damaged", image.name, path));
      }
    }
  }
}

}  // namespace

void inspect(const Arguments& arguments, std::ostream& out) {
  const std::string& path = arguments.inputs[0];
  const base::InputFile readable{path};
  const bool is_one =
      is_bundle(path) ||
      readable.read(0, std::min<std::uint64_t>(readable.size(), 4)) == bundle::magic.substr(0, 4);
  const std::string bytes = is_one ? "" : base::read_file(path);
  const std::vector<bundle::Contents> bundles =
      is_one ? std::vector{bundle::open_contents(path)} : bundle::find_contents(bytes);
  if (bundles.empty()) {
    throw base::setup_failure("'" + path + "' is not a clpc bundle, and has none inside");
  }
  if (!arguments.shown_image.empty()) {
    print_images(bundles, arguments, out);
    return;
  }
  if (arguments.json) {
    Json json = bundle_json(bundles[0]);
    for (std::size_t i = 0; i < bundles.size() && !is_one; ++i) {
      json["bundles"].push_back(bundle_json(bundles[i]));
    }
    out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  }
  for (std::size_t i = 0; i < bundles.size() && !arguments.json; ++i) {
    out << (i != 0 ? "\n" : "");
    print_bundle(bundles[i], out);
  }
  for (const bundle::Contents& contents : bundles) {
    require_intact(contents, path);
  }
}

}  // namespace clpc::tools
