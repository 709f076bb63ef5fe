#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "compiler/targets/spirv/binary/validation.hpp"
#include "interface/encoding.hpp"
#include "tools/clpc/commands.hpp"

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

Json image_json(const bundle::Image& image) {
  Json json{{"name", image.name},
            {"kind", name_of(image.kind, image_kinds)},
            {"size", image.payload.size},
            {"stored_size", image.payload.stored_size},
            {"offset", image.payload.offset},
            {"checksum", fmt::format("{:016x}", image.payload.checksum)},
            {"intact", is_intact(image)},
            {"options", image.options},
            {"conditions", Json::array()},
            {"usage", Json::object()}};
  for (const bundle::KernelUsage& usage : image.usage) {
    for (const bundle::Setting& figure : usage.figures) {
      json["usage"][usage.kernel][figure.name] = std::strtoull(figure.value.c_str(), nullptr, 10);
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
            {"images", Json::array()}};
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
    json["images"].push_back(image_json(image));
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
  std::string title = "Variant";
  for (const bundle::Setting& definition : variant.definitions) {
    if (std::ranges::any_of(contents.variants, [&](const bundle::Variant& other) {
          return std::ranges::count(other.definitions, definition) == 0;
        })) {
      title += " " + definition.name + "=" + definition.value;
    }
  }
  return title;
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
  out << "\nKernels\n";
  for (const Signature& kernel : read_interface(variant).kernels) {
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
    for (const bundle::Setting& condition : image.conditions) {
      out << fmt::format("      {}: {}\n", condition.name, condition.value);
    }
    for (const bundle::KernelUsage& usage : image.usage) {
      out << fmt::format("      kernel {}: {}\n", usage.kernel, figures_text(usage));
    }
  }
}

void print_bundle(const bundle::Contents& contents, std::ostream& out) {
  out << fmt::format("Program {}, built with {}\n", contents.name,
                     contents.variants.front().options);
  for (const bundle::Variant& variant : contents.variants) {
    if (contents.variants.size() > 1) {
      out << '\n' << variant_title(variant, contents) << '\n';
    }
    print_variant(variant, out);
  }
}

void print_image(const bundle::Variant& variant, const std::string& name, std::ostream& out) {
  const auto image = std::ranges::find_if(variant.images, [&](const bundle::Image& each) {
    return each.name.starts_with(name) && each.kind != ImageKind::machine_code;
  });
  if (image == variant.images.end()) {
    throw base::setup_failure("the bundle has no SPIR-V, PTX or source image named '" + name + "'");
  }
  const std::string bytes = image->payload.copy();
  out << (image->kind == ImageKind::spirv ? spirv::disassemble(spirv::words_of(bytes))
                                          : bytes.substr(0, bytes.find('\0')));
}

}  // namespace

void inspect(const Arguments& arguments, std::ostream& out) {
  const bundle::Contents contents = bundle::open_contents(arguments.inputs[0]);
  if (!arguments.shown_image.empty()) {
    for (const bundle::Variant& variant : contents.variants) {
      if (contents.variants.size() > 1) {
        out << "==== " << variant_title(variant, contents) << '\n';
      }
      print_image(variant, arguments.shown_image, out);
    }
    return;
  }
  if (arguments.json) {
    out << bundle_json(contents).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    print_bundle(contents, out);
  }
  for (const bundle::Variant& variant : contents.variants) {
    for (const bundle::Image& image : variant.images) {
      if (!is_intact(image)) {
        throw base::setup_failure(
            fmt::format("the image {} in '{}' is damaged", image.name, arguments.inputs[0]));
      }
    }
  }
}

}  // namespace clpc::tools
