#include "compiler/source/layout_checks.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/source/flatten.hpp"

namespace clpc::compiler {
namespace {

/// OpenCL C has no static assertion. A check is an array whose length turns negative, and its
/// message is the file name of a `#line`, which every driver's log shows.
class CheckWriter {
 public:
  explicit CheckWriter(std::size_t file) : file_{file} {}

  void check_kernel(const Signature& kernel, const KernelDependence& dependence) {
    const std::set<std::string> checked_before = checked_;
    if (!dependence.absent_if.empty()) {
      // If the kernel exists all the same, nothing would check it.
      add_line("#if " + dependence.absent_if);
      add(fmt::format("the kernel '{}' was not expected to exist on this device", kernel.name),
          "typedef char " + kernel.name + ";");
      add_line("#else");
    }
    check_signature(kernel, dependence);
    for (const Parameter& parameter : kernel.parameters) {
      check_type(*parameter.type);
    }
    if (!dependence.absent_if.empty()) {
      add_line("#endif");
      checked_ = checked_before;
    }
  }

  std::string text(const std::set<std::string>& macros) const {
    std::string text = "\n/* clpc: the host's launchers rely on what follows. */\n";
    text += fmt::format("#ifndef {}\n", bundle::no_launchers_macro);
    for (const std::string& name : names_) {
      if (macros.contains(name)) {
        text += "#undef " + name + "\n";
      }
    }
    for (const auto& [type, extension] :
         {std::pair{"half", "cl_khr_fp16"}, {"double", "cl_khr_fp64"}}) {
      const auto name = names_.lower_bound(type);
      if (name != names_.end() && name->starts_with(type)) {
        text +=
            fmt::format("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
      }
    }
    return text + text_ + "#endif\n";
  }

 private:
  /// A second declaration conflicts with the definition unless all parameter types are the same.
  void check_signature(const Signature& kernel, const KernelDependence& dependence) {
    std::vector<std::string> types;
    for (const Parameter& parameter : kernel.parameters) {
      if (parameter.device_spelling.empty()) {
        return;  // A struct that is declared in the parameter list has no name outside it.
      }
      types.push_back(parameter.device_spelling);
    }
    const std::string subject = dependence.varying.empty()
                                    ? fmt::format("a parameter of kernel '{}'", kernel.name)
                                    : dependence.varying;
    add(subject +
            " has another type on this device than in the launcher, or a definition changes it",
        fmt::format("__kernel void {}({});", kernel.name,
                    types.empty() ? "void" : base::join(types, ", ")));
  }

  void check_type(const Type& type) {
    if (type.device_spelling.empty() ||
        !checked_.insert(type.digest + type.device_spelling).second) {
      return;
    }
    if (type.is_record() || type.kind == TypeKind::enumeration ||
        type.device_spelling != type.name) {
      if (type.kind != TypeKind::opaque) {
        require(fmt::format("'{}' must take {} bytes", type.device_spelling, type.size),
                fmt::format("sizeof({}) == {}", type.device_spelling, type.size));
      }
    }
    check_parts(type, type, "", 0);
  }

  /// `path` leads from `root` to `type`, which is `root` or has no name of its own.
  void check_parts(const Type& root, const Type& type, const std::string& path,
                   std::uint64_t offset) {
    for (const Enumerator& enumerator : type.enumerators) {
      require(fmt::format("'{}' must be {}", enumerator.name, enumerator.value),
              fmt::format("{} == {}", enumerator.name, enumerator.value));
    }
    for (const Field& field : type.fields) {
      if (field.name.empty()) {
        check_parts(root, *field.type, path, offset + field.offset);
      } else {
        check_member(root, *field.type, path + field.name, offset + field.offset);
      }
    }
  }

  void check_member(const Type& root, const Type& type, std::string path, std::uint64_t offset) {
    const std::string message = fmt::format("'{}' of '{}' must be {} at offset {}", path, root.name,
                                            describe(type), offset);
    const std::string object = fmt::format("((__global {}*)0)->", root.device_spelling);
    // With &, since && on constants draws a warning in OpenCL C.
    std::string test = fmt::format("(__builtin_offsetof({}, {}) == {}) & (sizeof({}{}) == {})",
                                   root.device_spelling, path, offset, object, path, type.size);
    const Type* element = &type;
    for (; element->kind == TypeKind::array; element = element->element.get()) {
      path += "[0]";
    }
    if (!element->device_spelling.empty()) {
      // Pointers can be subtracted only if they point to the same type. A null one draws a warning.
      test += fmt::format(" & (sizeof(&{}{} - (__global {}*)128) != 0)", object, path,
                          element->device_spelling);
    }
    require(message, test);
    if (element->device_spelling.empty()) {
      check_parts(root, *element, path + ".", offset);
    } else {
      check_type(*element);
    }
  }

  void require(const std::string& message, const std::string& test) {
    add(message + ", as it is on the host",
        fmt::format("typedef char __clpc_check_{}_{}[({}) ? 1 : -1];", file_, ++count_, test));
  }

  void add(const std::string& message, const std::string& declaration) {
    add_line("#line 1 " + directive_string("clpc: " + message));
    add_line(declaration);
    for (std::string& name : base::split(declaration, " ()[],;*&.->=?:")) {
      names_.insert(std::move(name));
    }
  }

  void add_line(const std::string& line) { text_ += line + "\n"; }

  std::size_t file_;
  std::string text_;
  std::set<std::string> names_;
  std::set<std::string> checked_;
  unsigned count_ = 0;
};

}  // namespace

std::string layout_checks(const Interface& interface,
                          const std::map<std::string, KernelDependence>& dependences,
                          const std::set<std::string>& macros, std::size_t file) {
  CheckWriter writer{file};
  for (const Signature& kernel : interface.kernels) {
    const auto dependence = dependences.find(kernel.name);
    writer.check_kernel(kernel,
                        dependence != dependences.end() ? dependence->second : KernelDependence{});
  }
  return writer.text(macros);
}

}  // namespace clpc::compiler
