#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/launcher_sets.hpp"
#include "compiler/emit/names.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* own_names = "Program bundle create release program";

/// A launcher's parameter, and the `clpc_argument` that it becomes.
struct Passing {
  std::string parameter;
  std::string argument;
};

std::string image_type(std::string shape) {
  shape = shape.substr(0, std::min(shape.find("_depth"), shape.find("_msaa")));
  std::ranges::transform(shape, shape.begin(), [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return "CL_MEM_OBJECT_" + shape;
}

Passing passing_of(const Parameter& parameter, const Mirrors& mirrors) {
  constexpr const char* accesses[] = {"CL_MEM_READ_WRITE", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"};
  const std::string name = "arg_" + parameter.name;
  const std::uint64_t size = std::max<std::uint64_t>(parameter.type->size, 1);
  const auto by_value = [&](const std::string& type) {
    return Passing{type + " " + name,
                   fmt::format("{{CLPC_VALUE, &{}, sizeof({}), 0, 0}}", name, type)};
  };
  switch (parameter.kind) {
    case ParameterKind::global_pointer:
    case ParameterKind::constant_pointer:
      return {
          "cl_mem " + name,
          fmt::format("{{CLPC_BUFFER, &{}, 0, 0, {}}}", name,
                      parameter.access == ParameterAccess::read_only ? accesses[1] : accesses[2])};
    case ParameterKind::local_pointer:
      return {"size_t count_" + parameter.name,
              fmt::format("{{CLPC_LOCAL, NULL, {}, count_{}, 0}}", size, parameter.name)};
    case ParameterKind::image:
      return {"cl_mem " + name,
              fmt::format("{{CLPC_IMAGE, &{}, 0, {}, {}}}", name, image_type(parameter.type->name),
                          accesses[static_cast<int>(parameter.access)])};
    case ParameterKind::pipe:
      return {"cl_mem " + name, fmt::format("{{CLPC_PIPE, &{}, {}, 0, 0}}", name, size)};
    case ParameterKind::sampler:
      return {"cl_sampler " + name, fmt::format("{{CLPC_SAMPLER, &{}, 0, 0, 0}}", name)};
    case ParameterKind::queue:
      return by_value("cl_command_queue");
    default:
      break;
  }
  const std::string type = mirrors.spell(*parameter.type);
  // GCC has a note on the ABI for each value this aligned, and MSVC refuses them on 32 bits.
  if (parameter.type->is_record() || parameter.type->alignment > 16) {
    return {fmt::format("const {}* {}", type, name),
            fmt::format("{{CLPC_VALUE, {}, sizeof({}), 0, 0}}", name, type)};
  }
  return by_value(type);
}

std::string c_launcher(const Signature& kernel, std::size_t index, const std::string& prefix,
                       const std::string& name, const Mirrors& mirrors) {
  std::vector<std::string> parameters{prefix + "Program* program", "cl_command_queue queue",
                                      "clpc_range range"};
  std::string arguments;
  for (const Parameter& parameter : kernel.parameters) {
    const Passing passing = passing_of(parameter, mirrors);
    parameters.push_back(passing.parameter);
    arguments += "      " + passing.argument + ",\n";
  }
  parameters.emplace_back("cl_event* event");
  return "\n/*\n" + kernel_comment(kernel, " *") + " */\n" +
         parenthesised("", fmt::format("static inline cl_int {}{}(", prefix, name), parameters,
                       ") {") +
         (arguments.empty() ? ""
                            : "  const clpc_argument arguments[] = {\n" + arguments + "  };\n") +
         fmt::format(
             "  return clpc_launch({}program(program), {}, queue, &range, {}, {}, event);\n}}\n",
             prefix, index, arguments.empty() ? "NULL" : "arguments", kernel.parameters.size());
}

std::string c_bundle_function(const std::string& bundle, const HeaderPlan& plan,
                              const std::string& prefix) {
  if (plan.separate_data) {
    return fmt::format(
        "CLPC_EXTERN_C const void* {0}(size_t* size);\n\n"
        "static inline const void* {1}bundle(size_t* size) {{\n  return {0}(size);\n}}\n",
        plan.data_symbol(), prefix);
  }
  const EmbeddedBytes bytes = embed(bundle, plan.bytes_symbol(), plan.embedding, true);
  return fmt::format(R"({}static inline const void* {}bundle(size_t* size) {{
{}  *size = {};
  return bytes;
}}
)",
                     bytes.at_file_scope, prefix, bytes.in_function, bundle.size());
}

std::string create_function(const std::string& name, const std::string& callee,
                            const std::string& prefix, const std::string& bundle_prefix,
                            const std::string& selector) {
  return fmt::format(R"(
static inline {0}Program* {0}{3}(
    cl_context context, cl_device_id device, const char* options, cl_int* status) {{
  size_t size = 0;
  const void* bytes = {2}bundle(&size);
  return ({0}Program*){4}(
      bytes, size, {1}, context, device, options, status);
}}
)",
                     prefix, string_literal(selector), bundle_prefix, name, callee);
}

std::string program_functions(const std::string& prefix) {
  return fmt::format(R"(
/* For the clpc_program functions. */
static inline clpc_program* {0}program({0}Program* program) {{
  return (clpc_program*)program;
}}

static inline void {0}release({0}Program* program) {{
  clpc_program_release({0}program(program));
}}
)",
                     prefix);
}

/// The types and functions whose names start with `prefix`.
std::string launchers(const LauncherSet& set, const std::string& prefix,
                      const std::string& bundle_prefix) {
  const Interface& interface = set.interface;
  const std::vector<std::string> names = host_names(set.kernel_names(), own_names);
  const Mirrors mirrors{interface, Dialect::c, prefix, own_names + (" " + base::join(names, " "))};

  std::string code =
      mirrors.definitions().empty()
          ? ""
          : "\n" + shielded_from_macros(mirrors.identifiers(), mirrors.definitions());
  code += mirrors.aliases().empty() ? "" : "\n" + mirrors.aliases();
  // A kernel or a type that has this name keeps it.
  std::string in_background = "create_in_background";
  while (std::ranges::count(names, in_background) != 0 ||
         base::contains(code, prefix + in_background)) {
    in_background += '_';
  }
  code += fmt::format("\ntypedef struct {0}Program {0}Program;\n", prefix);
  code += create_function("create", "clpc_program_create", prefix, bundle_prefix, set.selector);
  code += create_function(in_background, "clpc_program_create_in_background", prefix, bundle_prefix,
                          set.selector);
  code += program_functions(prefix);
  for (std::size_t i = 0; i < names.size(); ++i) {
    code += c_launcher(interface.kernels[i], i, prefix, names[i], mirrors);
  }
  return code;
}

}  // namespace

std::string c_header(const bundle::Contents& contents, const std::string& bundle,
                     const HeaderPlan& plan) {
  const std::vector<LauncherSet> sets = launcher_sets(contents, plan.comments);
  const std::string prefix = base::join(plan.scopes, "_") + "_";
  std::string code = c_bundle_function(bundle, plan, prefix) + launchers(sets[0], prefix, prefix);
  for (const LauncherSet& set : sets) {
    if (!set.scope.empty()) {
      code += "\n/* The variants with " + comment_text(set.definitions) + " */\n" +
              launchers(set, prefix + set.scope + "_", prefix);
    }
  }
  return fmt::format(
      R"(/* Launchers for the OpenCL program '{0}'. Generated by clpc: do not edit. */
/* NOLINTBEGIN */
#ifndef CLPC_H_{1}
#define CLPC_H_{1}

#include <clpc/clpc.h>

{2}
#endif
/* NOLINTEND */
)",
      comment_text(contents.name), plan.identity, code);
}

}  // namespace clpc::compiler
