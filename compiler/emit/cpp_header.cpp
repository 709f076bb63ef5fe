#include <fmt/core.h>

#include "emit/header.hpp"
#include "emit/names.hpp"
#include "interface/encoding.hpp"
#include "system/text.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* namespace_members = "Program bundle";
constexpr const char* class_members = "Program has_kernel image kernel launch native state";

std::string parameter_type(const Parameter& parameter, const Mirrors& mirrors) {
  constexpr const char* accesses[] = {"read_write", "read_only", "write_only"};
  const std::string type = mirrors.spell(*parameter.type);
  switch (parameter.kind) {
    case ParameterKind::global_pointer:
    case ParameterKind::constant_pointer:
      return fmt::format("Global<{}{}>",
                         parameter.access == ParameterAccess::read_only ? "const " : "", type);
    case ParameterKind::local_pointer:
      return fmt::format("Local<{}>", type);
    case ParameterKind::image:
      return fmt::format("ImageParameter<clpc::Shape::{}, clpc::Access::{}>", parameter.type->name,
                         accesses[static_cast<int>(parameter.access)]);
    case ParameterKind::sampler:
      return "SamplerParameter";
    case ParameterKind::pipe:
      return fmt::format("PipeParameter<{}>", type);
    case ParameterKind::queue:
      return "QueueParameter";
    default:
      return fmt::format("Value<{}>", type);
  }
}

std::string launcher(const Signature& kernel, std::size_t index, const std::string& name,
                     const Mirrors& mirrors) {
  std::vector<std::string> parameters{"clpc::QueueView queue", "const clpc::Range& range"};
  std::vector<std::string> arguments;
  for (const Parameter& parameter : kernel.parameters) {
    // The prefix keeps them clear of keywords, macros and the launcher's own parameters.
    parameters.push_back(
        fmt::format("const clpc::{}& arg_{}", parameter_type(parameter, mirrors), parameter.name));
    arguments.push_back(fmt::format("arg_{}.argument()", parameter.name));
  }
  parameters.emplace_back("const clpc::WaitList& after = {}");
  return "\n" + kernel_comment(kernel, "  ///") +
         parenthesised("  ", fmt::format("CLPC_HIDDEN clpc::Event {}(", name), parameters,
                       ") const {") +
         parenthesised("    ", fmt::format("return launch({}, queue, range, {{", index), arguments,
                       "}, after);") +
         "  }\n";
}

std::string bundle_function(const std::string& bundle, const HeaderPlan& plan) {
  if (plan.separate_data) {
    return fmt::format(R"(extern "C" CLPC_HIDDEN const void* {0}(std::size_t* size);

CLPC_HIDDEN inline clpc::Bundle bundle() {{
  std::size_t size = 0;
  const void* bytes = {0}(&size);
  return {{bytes, size}};
}}
)",
                       plan.data_symbol());
  }
  return fmt::format(R"(CLPC_HIDDEN inline clpc::Bundle bundle() {{
  alignas(16) static const unsigned char bytes[] = {{
{}  }};
  return {{bytes, sizeof bytes}};
}}
)",
                     byte_list(bundle));
}

std::string program_class(const format::Variant& variant, const Interface& interface,
                          const Mirrors& mirrors, std::set<std::string>& identifiers) {
  std::string text = fmt::format(R"(class Program : public clpc::Program {{
 public:
  CLPC_HIDDEN explicit Program(clpc::QueueView queue, const clpc::Options& options = {{}})
      : Program{{clpc_bundle(), queue.context(), queue.device(), options}} {{}}
  CLPC_HIDDEN Program(clpc::ContextView context, clpc::DeviceView device,
                      const clpc::Options& options = {{}})
      : Program{{clpc_bundle(), context, device, options}} {{}}

  /// From another bundle with the same signatures, such as a file.
  CLPC_HIDDEN Program(const clpc::Bundle& from, clpc::QueueView queue,
                      const clpc::Options& options = {{}})
      : Program{{from, queue.context(), queue.device(), options}} {{}}
  CLPC_HIDDEN Program(const clpc::Bundle& from, clpc::ContextView context, clpc::DeviceView device,
                      const clpc::Options& options = {{}})
      : clpc::Program{{from, "{}", context.native(), device.native(),
                      options}} {{}}
)",
                                 variant.interface_digest);
  std::vector<std::string> wanted;
  wanted.reserve(interface.kernels.size());
  for (const Signature& kernel : interface.kernels) {
    wanted.push_back(kernel.name);
  }
  const std::vector<std::string> names =
      host_names(wanted, class_members + std::string{" clpc_bundle"});
  identifiers.insert(names.begin(), names.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += launcher(interface.kernels[i], i, names[i], mirrors);
  }
  return text + "\n private:\n  CLPC_HIDDEN static clpc::Bundle clpc_bundle();\n};\n";
}

}  // namespace

std::string cpp_header(const format::Contents& contents, const std::string& bundle,
                       const HeaderPlan& plan) {
  const format::Variant& variant = contents.variants.front();
  const Interface interface = read_interface(variant);
  const std::string scope = detail::join(plan.scopes, "::");
  const Mirrors mirrors{interface, Dialect::cpp, "::" + scope + "::", namespace_members};
  std::set<std::string> identifiers = mirrors.identifiers();
  identifiers.insert(plan.scopes.back());

  std::string code = mirrors.definitions();
  code += fmt::format("namespace {} {{\ninline namespace clpc_{} {{\n\n", scope, plan.identity);
  code += mirrors.aliases().empty() ? "" : mirrors.aliases() + "\n";
  code += program_class(variant, interface, mirrors, identifiers) + "\n";
  code += bundle_function(bundle, plan);
  code += fmt::format(
      "\ninline clpc::Bundle Program::clpc_bundle() {{\n  return ::{}::bundle();\n}}\n", scope);
  code += fmt::format("\n}}  // namespace clpc_{}\n}}  // namespace {}\n", plan.identity, scope);
  return fmt::format(R"(// Launchers for the OpenCL program '{0}'. Generated by clpc: do not edit.
// NOLINTBEGIN
#ifndef CLPC_HPP_{1}
#define CLPC_HPP_{1}

#include <clpc/clpc.hpp>

// The kernels' names must not be taken for the host's macros.
{2}
#endif
// NOLINTEND
)",
                     comment_text(contents.name), plan.identity,
                     shielded_from_macros(identifiers, code));
}

}  // namespace clpc::compiler
