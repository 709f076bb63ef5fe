#include "compat/openclc/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/names.hpp"
#include "interface/encoding.hpp"

namespace clpc::openclc {
namespace {

using namespace compiler;

/// A block's parameter, and the `clpc_gcl_argument` that it becomes.
struct Passing {
  std::string type;
  const char* kind;
  /// Its `value`, `size` and `access`.
  std::string fields;
};

Passing passing_of(const Signature& kernel, const Parameter& parameter, const Mirrors& mirrors) {
  const std::string name = "arg_" + parameter.name;
  const Type& type = *parameter.type;
  switch (parameter.kind) {
    case ParameterKind::value:
      return {mirrors.spell(type), "VALUE", fmt::format("&{0}, sizeof {0}, 0", name)};
    case ParameterKind::global_pointer:
    case ParameterKind::constant_pointer:
      return {(type.kind == TypeKind::array ? "void" : mirrors.spell(type)) + "*", "POINTER",
              name + ", 0, 0"};
    case ParameterKind::local_pointer:
      return {"size_t", "LOCAL", "NULL, " + name + ", 0"};
    case ParameterKind::sampler:
      return {"sampler_t", "SAMPLER", "NULL, " + name + ", 0"};
    case ParameterKind::image: {
      constexpr const char* accesses[] = {"READ_WRITE", "READ_ONLY", "WRITE_ONLY"};
      std::string shape = type.name.substr(0, type.name.find("_depth"));
      std::ranges::transform(shape, shape.begin(), [](char letter) {
        return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
      });
      return {"cl_image", "IMAGE",
              fmt::format("{}, CL_MEM_OBJECT_{}, CL_MEM_{}", name, shape,
                          accesses[static_cast<int>(parameter.access)])};
    }
    default:
      throw base::kernel_failure(fmt::format("a block cannot pass '{}' to the kernel '{}'",
                                             parameter.declaration, kernel.name));
  }
}

/// Host code of these projects also says `struct Name`, so a record gets the user's name as its
/// tag.
std::string with_users_tags(std::string definitions, const Interface& interface) {
  std::set<std::string> tags;
  for (const TypePointer& type : interface.types()) {
    if (type->is_record() && !type->name.empty()) {
      const std::string tag = host_names({type->name})[0];
      const std::string own = fmt::format(" clpc_{}_{} {{", tag, type->digest.substr(0, 16));
      const std::size_t at = definitions.find(own);
      if (at != std::string::npos && tags.insert(tag).second) {
        definitions.replace(at, own.size(), " " + tag + " {");
      }
    }
  }
  return definitions;
}

struct Block {
  std::string declaration;
  std::string definition;
};

Block block_for(const Signature& kernel, std::size_t index, const Mirrors& mirrors) {
  std::vector<std::string> types{"const cl_ndrange*"};
  std::vector<std::string> parameters{"const cl_ndrange* range"};
  std::string arguments;
  for (const Parameter& parameter : kernel.parameters) {
    const Passing passing = passing_of(kernel, parameter, mirrors);
    types.push_back(passing.type);
    parameters.push_back(passing.type + " arg_" + parameter.name);
    arguments += fmt::format("      {{CLPC_GCL_{}, \"{}\", {}}},\n", passing.kind, parameter.name,
                             passing.fields);
  }
  const std::string head = "void (^" + kernel.name + "_kernel)(";
  return {"\n/*\n" + kernel_comment(kernel, " *") + " */\n" +
              parenthesised("", "extern " + head, types, ");"),
          "\n" + parenthesised("", head, types, ") =") +
              parenthesised("", "^(", parameters, ") {") +
              (arguments.empty()
                   ? ""
                   : "  const clpc_gcl_argument arguments[] = {\n" + arguments + "  };\n") +
              fmt::format("  clpc_gcl_launch(&clpc_program_, {}, \"{}\", range, {}, {});\n}};\n",
                          index, kernel.name, arguments.empty() ? "NULL" : "arguments",
                          kernel.parameters.size())};
}

}  // namespace

BlockFiles block_files(const bundle::Contents& contents) {
  const bundle::Variant& variant = contents.variants.front();
  const Interface interface = read_interface(variant);
  const Mirrors mirrors{interface, Dialect::c, "", ""};
  std::string declarations;
  std::string definitions;
  std::string registrations;
  for (std::size_t i = 0; i < interface.kernels.size(); ++i) {
    const Block block = block_for(interface.kernels[i], i, mirrors);
    declarations += block.declaration;
    definitions += block.definition;
    registrations +=
        fmt::format("  clpc_gcl_register((const void*){0}_kernel, &clpc_program_, \"{0}\");\n",
                    interface.kernels[i].name);
  }
  const std::string types =
      mirrors.definitions().empty()
          ? ""
          : shielded_from_macros(mirrors.identifiers(),
                                 with_users_tags(mirrors.definitions(), interface));

  const std::string bundle = write_contents(contents);
  HeaderPlan plan;
  plan.scopes = {identifier_for_stem(contents.name)};
  plan.identity = base::digest(bundle).substr(0, 16);
  plan.separate_data = true;

  BlockFiles files;
  files.header = fmt::format(
      R"(/* Blocks for the OpenCL program '{0}'. Generated by clpc: do not edit. */
/* NOLINTBEGIN */
#ifndef CLPC_GCL_{1}
#define CLPC_GCL_{1}

#ifndef __BLOCKS__
#error "Kernels are blocks: compile with gcl-clang, or with Clang and the flags of pkg-config clpc-gcl"
#endif

#include <OpenCL/opencl.h>
#include <clpc/attributes.h>

{2}{3}
#ifdef __cplusplus
extern "C" {{
#endif
{4}
#ifdef __cplusplus
}}
#endif

#endif
/* NOLINTEND */
)",
      comment_text(contents.name),
      base::digest(contents.name + variant.interface_digest).substr(0, 16), types,
      mirrors.aliases(), declarations);
  files.source = fmt::format(R"({0}
{1}
static clpc_gcl_program clpc_program_ = {{{2}, "{3}", NULL}};
{4}
/* Before the program's own constructors, which may ask about a block. */
__attribute__((constructor(101))) static void clpc_register_blocks(void) {{
{5}}}
)",
                             files.header, data_file(bundle, plan), plan.data_symbol(),
                             variant.interface_digest, definitions, registrations);
  return files;
}

}  // namespace clpc::openclc
