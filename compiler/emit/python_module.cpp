#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/emit/bindings.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/names.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* python_keywords =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield ";

class PythonWriter {
 public:
  explicit PythonWriter(const std::vector<LauncherSet>& sets)
      : sets_{sets}, names_{sets, python_keywords + std::string{"Program"}} {}

  std::string types() const {
    std::string code;
    for (const TypePointer& type : names_.types) {
      code += "\n\n" + (type->is_record() ? record(*type) : enumeration(*type));
    }
    return code;
  }

  std::string programs() const {
    std::string code;
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      code += program(i, sets_.size() > 1 ? names_.variants[i] : "Program");
    }
    return sets_.size() > 1 ? code + "\n\nProgram = " + names_.variants[0] + "\n" : code;
  }

 private:
  std::string dtype(const Type& type) const {
    switch (type.kind) {
      case TypeKind::opaque:
        return "None";
      case TypeKind::scalar:
        return fmt::format("_clpc.scalar({})", byte_literal(type.name));
      case TypeKind::vector:
        return fmt::format("_clpc.vector({}, {})", byte_literal(type.element->name), type.count);
      case TypeKind::array:
        return fmt::format("_clpc.array({}, {})", dtype(*type.element), type.count);
      case TypeKind::enumeration:
        return dtype(*type.element);
      default:
        return names_.by_digest.at(type.digest);
    }
  }

  std::string record(const Type& type) const {
    std::string code =
        fmt::format("{} = _clpc.record(\n    {},\n", names_.by_digest.at(type.digest), type.size);
    for (const Field& field : named_fields(type)) {
      const std::string name = byte_literal(field.name);
      code += fmt::format("    ({}, {}, {}),\n",
                          base::is_identifier(field.name) ? name : "b" + name + ".decode()",
                          dtype(*field.type), field.offset);
    }
    return code + ")\n";
  }

  std::string enumeration(const Type& type) const {
    const std::vector<std::string> names = binding_names(
        names_of(type.enumerators),
        python_keywords + std::string{"name value mro real imag numerator denominator conjugate"});
    std::string code = fmt::format("class {}(_enum.IntEnum):\n", names_.by_digest.at(type.digest));
    for (std::size_t i = 0; i < names.size(); ++i) {
      code += fmt::format("    {} = {}\n", names[i], type.enumerators[i].value);
    }
    return names.empty() ? code + "    pass\n" : code;
  }

  /// The class of the package that checks and packs it, and the annotation.
  std::pair<std::string, std::string> passing(const Parameter& parameter,
                                              const std::string& name) const {
    const Type& type = *parameter.type;
    const auto made = [&](const char* kind, const std::string& further = "") {
      return fmt::format("_clpc.{}(\"{}\"{})", kind, name, further.empty() ? "" : ", " + further);
    };
    switch (parameter.kind) {
      case ParameterKind::global_pointer:
      case ParameterKind::constant_pointer:
        return {
            made("Pointer",
                 dtype(*buffer_element(parameter.type)) +
                     (parameter.access == ParameterAccess::read_only ? "" : ", is_written=True")),
            "_clpc.Memory"};
      case ParameterKind::local_pointer:
        return {made("Local", std::to_string(std::max<std::uint64_t>(type.size, 1))),
                "_clpc.LocalSize"};
      case ParameterKind::image:
        return {made("Handle", "\"Image\""), "_clpc.Image"};
      case ParameterKind::sampler:
        return {made("Handle", "\"Sampler\""), "_clpc.Sampler"};
      case ParameterKind::pipe:
        return {made("Handle", "\"Pipe\""), "_clpc.Pipe"};
      case ParameterKind::queue:
        return {made("Handle", "\"CommandQueue\""), "_clpc.Queue"};
      default:
        break;
    }
    if (type.is_record()) {
      return {made("Record", dtype(type)), "_clpc.RecordValue"};
    }
    if (type.kind == TypeKind::vector) {
      return {made("Vector", fmt::format("{}, {}", byte_literal(type.element->name), type.count)),
              "_clpc.VectorValue"};
    }
    const std::string& scalar = type.element ? type.element->name : type.name;
    return {made("Number", byte_literal(scalar)),
            base::has_word("half float double", scalar) ? "_clpc.Real" : "_clpc.Integer"};
  }

  /// Gives the method, and adds the kernel's row to the table.
  std::string method(const Signature& kernel, std::size_t index, const std::string& name,
                     std::string& table) const {
    const std::vector<std::string> names = binding_names(
        names_of(kernel.parameters),
        python_keywords +
            std::string{"self queue global_size local_size global_offset round_up wait_for"});
    std::vector<std::string> parameters{"self", "queue: _clpc.Queue", "global_size: _clpc.Size"};
    std::vector<std::string> row{fmt::format("\"{}\"", name)};
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto [packer, annotation] = passing(kernel.parameters[i], names[i]);
      parameters.push_back(names[i] + ": " + annotation);
      row.push_back(packer);
    }
    table += parenthesised("    ", "_clpc.Kernel(", row, "),");
    parameters.insert(parameters.end(),
                      {"*", "local_size: _clpc.Size = None", "global_offset: _clpc.Size = None",
                       "round_up: bool = False", "wait_for: _clpc.WaitList = None"});
    const std::string comment = base::replaced(kernel_comment(kernel, "       "), "\"", "\\\"");
    return "\n" + parenthesised("    ", "def " + name + "(", parameters, ") -> _clpc.Event:") +
           "        \"\"\"" + base::trimmed(base::replaced(comment, "       \n", "\n")) +
           "\n        \"\"\"\n" +
           parenthesised("        ", "return self._launch(",
                         {fmt::format("{}, queue, ({}{})", index, base::join(names, ", "),
                                      names.size() == 1 ? "," : ""),
                          "global_size, local_size, global_offset, round_up, wait_for"},
                         ")");
  }

  std::string program(std::size_t index, const std::string& name) const {
    const LauncherSet& set = sets_[index];
    const std::vector<std::string> names =
        binding_names(set.kernel_names(), python_keywords + std::string{"image has_kernel native"});
    std::string table;
    std::string methods;
    for (std::size_t i = 0; i < names.size(); ++i) {
      methods += method(set.interface.kernels[i], i, names[i], table);
    }
    return fmt::format(R"(

_KERNELS_{0} = (
{1})


class {2}(_clpc.Program):
    """The kernels, loaded for a queue's device."""

    _bundle = _BUNDLE
    _signatures = b{3}
    _kernels = _KERNELS_{0}
{4})",
                       index, table, name, byte_literal(set.selector), methods);
  }

  const std::vector<LauncherSet>& sets_;
  const OuterNames names_;
};

}  // namespace

std::string python_module(const bundle::Contents& contents, const std::string& bundle,
                          const std::vector<bundle::Setting>& comments) {
  const std::vector<LauncherSet> sets = launcher_sets(contents, comments);
  const PythonWriter writer{sets};
  const std::string types = writer.types();
  return fmt::format(
      R"("""Launchers for the OpenCL program {}. Generated by clpc: do not edit."""
# flake8: noqa
{}import clpc as _clpc

_BUNDLE = (
    b{}
)
{}{})",
      identifier_for_stem(contents.name),
      base::contains(types, "(_enum.") ? "import enum as _enum\n\n" : "",
      base::join(byte_literals(bundle), "\n    b"), types, writer.programs());
}

}  // namespace clpc::compiler
