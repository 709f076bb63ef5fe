#include "compiler/emit/program_by_type.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/emit/mirrors.hpp"

namespace clpc::compiler {
namespace {

/// The constructors are written out, since inherited ones could not be hidden, and would not let
/// `Program program{queue}` deduce the default.
constexpr const char* typed_program = R"(template <class...>
struct clpc_Variants {{
  static constexpr bool exist = false;
  using Base = {default_scope}::Program;
}};

{choices}
/// The variants of one type. Without a type, the default ones.
template <{parameters}>
class Program : public clpc_Variants<{names}>::Base {{
  using clpc_Base = typename clpc_Variants<{names}>::Base;
  static_assert(clpc_Variants<{names}>::exist, "the program was built only for {all}");

 public:
  CLPC_HIDDEN explicit Program(clpc::QueueView queue, const clpc::Options& options = {{}})
      : clpc_Base{{queue, options}} {{}}
  CLPC_HIDDEN Program(clpc::ContextView context, clpc::DeviceView device,
                      const clpc::Options& options = {{}})
      : clpc_Base{{context, device, options}} {{}}
  CLPC_HIDDEN Program(const clpc::Bundle& from, clpc::QueueView queue,
                      const clpc::Options& options = {{}})
      : clpc_Base{{from, queue, options}} {{}}
  CLPC_HIDDEN Program(const clpc::Bundle& from, clpc::ContextView context, clpc::DeviceView device,
                      const clpc::Options& options = {{}})
      : clpc_Base{{from, context, device, options}} {{}}

  CLPC_HIDDEN Program(const Program&) = default;
  CLPC_HIDDEN Program(Program&&) = default;
  CLPC_HIDDEN Program& operator=(const Program&) = default;
  CLPC_HIDDEN Program& operator=(Program&&) = default;
  CLPC_HIDDEN ~Program() = default;
}};

)";

}  // namespace

std::string program_by_type(const std::vector<LauncherSet>& sets) {
  std::string choices;
  std::vector<std::string> all;
  for (const LauncherSet& set : sets) {
    std::vector<std::string> types;
    std::ranges::transform(set.values, std::back_inserter(types), host_type_named);
    if (types.empty() || std::ranges::count(types, "") != 0) {
      return {};
    }
    all.push_back("<" + base::join(types, ", ") + ">");
    if (std::ranges::count(all, all.back()) > 1) {
      return {};  // "uint" and "unsigned int".
    }
    choices += fmt::format(
        "template <>\nstruct clpc_Variants{} {{\n  static constexpr bool exist = true;\n"
        "  using Base = {}::Program;\n}};\n",
        all.back(), set.scope);
  }
  std::vector<std::string> names;
  std::vector<std::string> parameters;
  for (const std::string& value : sets[0].values) {
    names.push_back("clpc_Type" + std::to_string(names.size() + 1));
    parameters.push_back("class " + names.back() + " = " + host_type_named(value));
  }
  return fmt::format(
      fmt::runtime(typed_program), fmt::arg("default_scope", sets[0].scope),
      fmt::arg("choices", choices), fmt::arg("parameters", base::join(parameters, ", ")),
      fmt::arg("names", base::join(names, ", ")), fmt::arg("all", base::join(all, ", ")));
}

}  // namespace clpc::compiler
