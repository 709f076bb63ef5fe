#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clpc/error.hpp"
#include "command/commands.hpp"
#include "interface/encoding.hpp"
#include "launch/geometry.hpp"
#include "process/units.hpp"
#include "system/text.hpp"
#include "targets/spirv/validation.hpp"

namespace clpc::compiler {
namespace {

using Json = nlohmann::ordered_json;
using format::ImageKind;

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

bool is_intact(const format::Image& image) {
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

  Json kernel(const Signature& signature, const format::Kernel& stored) const {
    Json json{{"name", signature.name},
              {"declaration", signature.declaration()},
              {"optional", signature.optional},
              {"reqd_work_group_size", nullptr},
              {"local_sizes", stored.local_sizes},
              {"parameters", Json::array()}};
    if (signature.required_size != format::WorkSize{}) {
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

Json image_json(const format::Image& image) {
  Json json{{"name", image.name},
            {"kind", name_of(image.kind, image_kinds)},
            {"size", image.payload.size},
            {"offset", image.payload.offset},
            {"checksum", fmt::format("{:016x}", image.payload.checksum)},
            {"intact", is_intact(image)},
            {"options", image.options},
            {"conditions", Json::array()}};
  for (const format::Setting& condition : image.conditions) {
    json["conditions"].push_back({{"name", condition.name}, {"value", condition.value}});
  }
  return json;
}

Json bundle_json(const format::Contents& contents) {
  const format::Variant& variant = contents.variants.front();
  const Interface interface = read_interface(variant);
  const InterfaceJson writer{interface};
  Json json{{"name", contents.name},
            {"format", format::current_version},
            {"options", variant.options},
            {"program_digest", variant.program_digest},
            {"interface_digest", variant.interface_digest},
            {"kernels", Json::array()},
            {"types", writer.types()},
            {"aliases", Json::array()},
            {"images", Json::array()}};
  for (std::size_t i = 0; i < interface.kernels.size(); ++i) {
    json["kernels"].push_back(writer.kernel(interface.kernels[i], variant.kernels[i]));
  }
  for (const Alias& alias : interface.aliases) {
    json["aliases"].push_back({{"name", alias.name}, {"type", writer.index_of(*alias.type)}});
  }
  for (const format::Image& image : variant.images) {
    json["images"].push_back(image_json(image));
  }
  return json;
}

void print_bundle(const format::Contents& contents, std::ostream& out) {
  const format::Variant& variant = contents.variants.front();
  out << fmt::format("Program {}, built with {}\n\nKernels\n", contents.name, variant.options);
  for (const Signature& kernel : read_interface(variant).kernels) {
    out << "  " << kernel.declaration() << (kernel.optional ? "  (optional)" : "") << '\n';
    if (kernel.required_size != format::WorkSize{}) {
      out << "      in work-groups of " << detail::size_text(kernel.required_size) << '\n';
    }
  }
  out << "\nImages, in the order of loading\n";
  for (const format::Image& image : variant.images) {
    out << fmt::format("  {:<20}{:>10}{}\n", image.name, process::bytes_text(image.payload.size),
                       is_intact(image) ? "" : "  DAMAGED");
    for (const format::Setting& condition : image.conditions) {
      out << fmt::format("      {}: {}\n", condition.name, condition.value);
    }
  }
}

void print_image(const format::Variant& variant, const std::string& name, std::ostream& out) {
  const auto image = std::ranges::find_if(variant.images, [&](const format::Image& each) {
    return each.name.starts_with(name) && each.kind != ImageKind::machine_code;
  });
  if (image == variant.images.end()) {
    throw process::setup_failure("the bundle has no SPIR-V, PTX or source image named '" + name +
                                 "'");
  }
  const std::string bytes = image->payload.copy();
  out << (image->kind == ImageKind::spirv ? spirv::disassemble(spirv::words_of(bytes))
                                          : bytes.substr(0, bytes.find('\0')));
}

}  // namespace

void inspect(const Arguments& arguments, std::ostream& out) {
  const format::Contents contents = format::open_contents(arguments.inputs[0]);
  if (!arguments.shown_image.empty()) {
    print_image(contents.variants.front(), arguments.shown_image, out);
    return;
  }
  if (arguments.json) {
    out << bundle_json(contents).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    print_bundle(contents, out);
  }
  for (const format::Image& image : contents.variants.front().images) {
    if (!is_intact(image)) {
      throw process::setup_failure(
          fmt::format("the image {} in '{}' is damaged", image.name, arguments.inputs[0]));
    }
  }
}

}  // namespace clpc::compiler
