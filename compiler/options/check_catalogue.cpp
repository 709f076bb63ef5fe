#include "compiler/options/check_catalogue.hpp"

#include <algorithm>

namespace clpc::compiler::checks {
namespace {

using enum Severity;

constexpr Check checks[] = {
    {compile_error, error, "The program does not compile.",
     "correct the code, or the -D, -I and -cl-std options that it is checked with"},
    {"language-version", error, "The device does not take the program's language version.",
     "give -cl-std= a version that the device has, which 'clpc check --list-profiles' shows"},
    {"unused-definition", warning, "An option defines a macro that the source never uses.",
     "correct the name, or take the option out. If other files need it, add --shared-options"},

    {"missing-fp64", error, "The program uses double, which the device lacks.",
     "use float, or put the code under '#ifdef cl_khr_fp64' and ask has_kernel() before a launch. "
     "To offer both, build with --variant T=float,double"},
    {"missing-fp16", error, "The program computes with half, which the device lacks.",
     "compute in float with vload_half and vstore_half, or put the code under '#ifdef "
     "cl_khr_fp16'"},
    {"missing-int64", error, "The program uses 64-bit integers, which the device lacks.",
     "use int or uint, or put the code under '#if !defined(__EMBEDDED_PROFILE__) || "
     "defined(cles_khr_int64)'"},
    {"missing-images", error, "The program uses images, or a kind of image, that the device lacks.",
     "use a buffer, or put the code under '#ifdef' of the name in the message; for images as such, "
     "that is __IMAGE_SUPPORT__"},
    {"missing-atomics", error, "The program uses atomic operations that the device lacks.",
     "use the 32-bit functions of OpenCL C 1.2, such as atomic_add, or put the code under '#ifdef' "
     "of the name in the message"},
    {"missing-generic-pointers", error,
     "The program uses generic pointers, which the device lacks.",
     "give the pointer its address space: global, local, constant or private"},
    {"missing-feature", error,
     "The program uses another extension or feature that the device lacks.",
     "put the code under '#ifdef' of the name in the message, and give other devices an '#else'"},

    {"local-memory", error, "A kernel's local variables do not fit in local memory.",
     "make the local arrays smaller, or keep them in global memory"},
    {"constant-memory", error, "A kernel's constant variables do not fit in constant memory.",
     "pass the table in a buffer, as a 'global const' pointer"},
    {"constant-arguments", error, "A kernel has too many pointers to constant memory.",
     "make some of them 'global const', or join them in one buffer"},
    {"argument-size", error, "A kernel's arguments are too large.",
     "pass large structs in a buffer, as a 'constant' or 'global const' pointer"},
    {"work-group-size", error, "A kernel requires a larger work-group than the device has.",
     "make reqd_work_group_size smaller, or build a smaller one for such devices with --variant"},

    {"undefined-function", error, "A function is called but never defined.",
     "define it. If another file does, name both: clpc check a.cl b.cl --name PROGRAM"},
    {"undefined-variable", error, "A variable is used but never defined.",
     "define it. If another file does, name both: clpc check a.cl b.cl --name PROGRAM"},
    {"recursion", error, "A function calls itself, which OpenCL forbids.",
     "use a loop, with an array as its stack if it needs one"},
    {"kernel-parameter", error, "A kernel's parameter has a type that the host cannot pass.",
     "use types of a fixed size, such as int or ulong for bool or size_t, and pointers to global, "
     "constant or local memory, with no pointer in a struct"},
    {"builtin-name", error, "A kernel has the name of a built-in function.", "rename the kernel"},
    {"plain-inline", warning, "An inline function has no definition to link to.",
     "declare it 'static inline'"},
    {"double-literal", warning, "A literal without a suffix turns float arithmetic into double.",
     "write the literal with the suffix f, as in 0.5f, or use a constant such as M_PI_F"},
    {"wrapping-loop", warning, "The device's compiler is known to overrun a loop of this form.",
     "use a signed counter, or compare with < instead of <="},

    {"divergent-barrier", warning, "Only some work-items of a group may reach a barrier.",
     "let every work-item reach it: put the work under the condition, and the barrier outside"},
    {"array-bounds", warning,
     "An index that is a constant, or that follows from a work-item's id, is outside its array or "
     "vector.",
     "use an index from 0 to one less than the number of elements"},
    {"missing-barrier", warning,
     "One work-item reads local memory that another writes, with no barrier between.",
     "put barrier(CLK_LOCAL_MEM_FENCE) between the two. In a loop, one is also needed before the "
     "next write"},
    {"shared-write", warning, "Every work-item of a group writes its own value to one address.",
     "index it by the work-item's id, let one work-item write it, or use an atomic function"},
    {"unset-variable", warning, "A variable, or a component of it, is used though nothing sets it.",
     "give it a value where it is declared"},
};

}  // namespace

std::span<const Check> all_checks() {
  return checks;
}

const Check* find_check(std::string_view name) {
  const auto* check = std::ranges::find(checks, name, &Check::name);
  return check != std::end(checks) ? check : nullptr;
}

const Check* check_of_option(std::string_view option) {
  for (const std::string_view prefix : {"-Wno-error=", "-Werror=", "-Wno-", "-W"}) {
    if (option.starts_with(prefix)) {
      return find_check(option.substr(prefix.size()));
    }
  }
  return nullptr;
}

Severity chosen_severity(std::string_view name, Severity usual,
                         const std::vector<std::string>& options, Severity for_warnings) {
  bool on = true;
  Severity severity = usual == warning ? for_warnings : usual;
  for (const std::string& option : options) {
    if (check_of_option(option)->name != name) {
      continue;
    }
    if (option.starts_with("-Wno-error=")) {
      severity = std::min(for_warnings, warning);
    } else {
      on = !option.starts_with("-Wno-");
      if (option.starts_with("-Werror=")) {
        severity = error;
      }
    }
  }
  return on ? severity : ignored;
}

}  // namespace clpc::compiler::checks
