#include "compiler/backend/builtin_names.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Function.h>

#include "base/text.hpp"

namespace clpc::compiler {
namespace {

using Demangler = llvm::ItaniumPartialDemangler;

constexpr std::pair<std::string_view, unsigned> number_bits[] = {
    {"char", 8},  {"short", 16}, {"int", 32},    {"long", 64},
    {"half", 16}, {"float", 32}, {"double", 64},
};

/// Empty if the name is not a mangled function's.
std::string part_of(const llvm::Function& function,
                    char* (Demangler::*part)(char*, std::size_t*) const) {
  std::string mangled = function.getName().str();
  Demangler demangler;
  // Clang numbers OpenCL's qualifiers otherwise than the demangler, so a late parameter's reference
  // to an earlier one, such as `S4_`, can lead nowhere. Such parameters are left out.
  while (!mangled.starts_with("_Z") || demangler.partialDemangle(mangled.c_str())) {
    if (mangled.find('S') == std::string::npos) {
      return {};
    }
    mangled.resize(mangled.rfind('S'));
  }
  const std::unique_ptr<char, void (*)(void*)> text{(demangler.*part)(nullptr, nullptr), std::free};
  return text ? text.get() : "";
}

/// From a text such as "unsigned int vector[4] const AS1*".
ParameterType read_type(const std::string& text) {
  const std::vector<std::string> words = base::split(text, " *[]");
  const bool has_sign = words[0] == "unsigned" || words[0] == "signed";
  const std::string& element = words[has_sign ? 1 : 0];
  ParameterType type{has_sign ? words[0] + " " + element : element};
  for (const auto& [name, bits] : number_bits) {
    if (name == element) {
      type.bits = bits;
    }
  }
  type.is_float = base::has_word("half float double", element);
  type.is_signed = type.bits != 0 && words[0] != "unsigned";
  type.is_atomic = llvm::is_contained(words, "_Atomic");
  if (const auto vector = llvm::find(words, "vector"); vector != words.end()) {
    type.width = std::stoul(vector[1]);
  }
  return type;
}

}  // namespace

std::string source_name(const llvm::Function& function) {
  if (std::string name = part_of(function, &Demangler::getFunctionBaseName); !name.empty()) {
    return name;
  }
  // Clang's own names for what it expands: __read_pipe_2, __enqueue_kernel_basic.
  for (const char* known : {"read_pipe", "write_pipe", "enqueue_kernel"}) {
    if (function.getName().starts_with(std::string{"__"} + known)) {
      return known;
    }
  }
  return function.getName().ltrim('_').str();
}

std::vector<ParameterType> source_parameters(const llvm::Function& function) {
  std::vector<ParameterType> types;
  for (const std::string& text :
       base::split(part_of(function, &Demangler::getFunctionParameters), "(,)")) {
    if (text.find_first_not_of(" *") != std::string::npos) {
      types.push_back(read_type(text));
    }
  }
  return types;
}

}  // namespace clpc::compiler
