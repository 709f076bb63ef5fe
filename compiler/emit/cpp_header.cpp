#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/launcher_sets.hpp"
#include "compiler/emit/names.hpp"
#include "compiler/emit/program_by_type.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* namespace_members = "Program bundle";
constexpr const char* class_members = "Program has_kernel image kernel launch native state";
/// These take no argument, so they can share their names with launchers.
constexpr const char* overloaded_members = "is_ready variant wait";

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

std::string bundle_function(const EmbeddedBytes& bytes, std::size_t size, const HeaderPlan& plan) {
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
{}  return {{bytes, {}}};
}}
)",
                     bytes.in_function, size);
}

std::string program_class(const LauncherSet& set, const Mirrors& mirrors,
                          std::set<std::string>& identifiers) {
  const Interface& interface = set.interface;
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
      : clpc::Program{{from, {0}, context.native(), device.native(),
                      options}} {{}}

  CLPC_HIDDEN Program(const Program&) = default;
  CLPC_HIDDEN Program(Program&&) = default;
  CLPC_HIDDEN Program& operator=(const Program&) = default;
  CLPC_HIDDEN Program& operator=(Program&&) = default;
  CLPC_HIDDEN ~Program() = default;

  /// Whether the device has what the variant needs that these options would load there.
  CLPC_HIDDEN static bool fits(clpc::DeviceView device, const clpc::Options& options = {{}}) {{
    return clpc::Program::variant_for(clpc_bundle(), {0}, device.native(),
                                      options).fits(device);
  }}
)",
                                 string_literal(set.selector));
  const std::vector<std::string> names =
      host_names(set.kernel_names(), class_members + std::string{" clpc_bundle"});
  identifiers.insert(names.begin(), names.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += launcher(interface.kernels[i], i, names[i], mirrors);
    if (base::has_word(overloaded_members, names[i])) {
      text += "  using clpc::Program::" + names[i] + ";\n";
    }
    const auto [x, y, z] = interface.kernels[i].required_size;
    if (const std::string constant = names[i] + "_group_size";
        x != 0 && std::ranges::count(names, constant) == 0) {
      identifiers.insert(constant);
      text += fmt::format("  CLPC_HIDDEN static constexpr std::size_t {}[] = {{{}, {}, {}}};\n",
                          constant, x, y, z);
    }
  }
  return text + "\n private:\n  CLPC_HIDDEN static clpc::Bundle clpc_bundle();\n};\n";
}

}  // namespace

std::string cpp_header(const bundle::Contents& contents, const std::string& bundle,
                       const HeaderPlan& plan) {
  const std::vector<LauncherSet> sets = launcher_sets(contents, plan.comments);
  const std::string scope = base::join(plan.scopes, "::");
  std::set<std::string> identifiers{plan.scopes.back()};
  std::string code;
  std::string classes;
  std::string loaders;
  std::string default_aliases;
  for (const LauncherSet& set : sets) {
    const std::string inner = set.scope.empty() ? "" : set.scope + "::";
    const Mirrors mirrors{set.interface, Dialect::cpp, "::" + scope + "::" + inner,
                          namespace_members + scopes_of(sets)};
    identifiers.insert(mirrors.identifiers().begin(), mirrors.identifiers().end());
    code += mirrors.definitions();
    if (&set == sets.data()) {
      default_aliases = mirrors.aliases();
    }
    std::string text = mirrors.aliases().empty() ? "" : mirrors.aliases() + "\n";
    text += program_class(set, mirrors, identifiers) + "\n";
    if (!set.scope.empty()) {
      identifiers.insert(set.scope);
      text =
          fmt::format("/// The variants with {0}\nnamespace {1} {{\n\n{2}}}  // namespace {1}\n\n",
                      comment_text(set.definitions), set.scope, text);
    }
    classes += text;
    loaders += fmt::format(
        "\ninline clpc::Bundle {}Program::clpc_bundle() {{\n  return "
        "::{}::clpc_{}::bundle();\n}}\n",
        inner, scope, plan.identity);
  }
  if (const std::string typed = program_by_type(sets); !typed.empty()) {
    classes += default_aliases + typed;
  } else if (sets.size() > 1) {
    classes += "/// The first is the default.\nusing namespace " + sets[0].scope + ";\n\n";
  }
  const EmbeddedBytes bytes = plan.separate_data
                                  ? EmbeddedBytes{}
                                  : embed(bundle, plan.bytes_symbol(), plan.embedding, true);
  code += fmt::format("namespace {} {{\ninline namespace clpc_{} {{\n\n", scope, plan.identity);
  code += classes + bundle_function(bytes, bundle.size(), plan) + loaders;
  code += fmt::format("\n}}  // namespace clpc_{}\n}}  // namespace {}\n", plan.identity, scope);
  return fmt::format(R"(// Launchers for the OpenCL program '{0}'. Generated by clpc: do not edit.
// NOLINTBEGIN
#ifndef CLPC_HPP_{1}
#define CLPC_HPP_{1}

#include <clpc/clpc.hpp>

CLPC_BEGIN_HEADER

{3}// The kernels' names must not be taken for the host's macros.
{2}
CLPC_END_HEADER

#endif
// NOLINTEND
)",
                     comment_text(contents.name), plan.identity,
                     shielded_from_macros(identifiers, code), bytes.at_file_scope);
}

}  // namespace clpc::compiler
