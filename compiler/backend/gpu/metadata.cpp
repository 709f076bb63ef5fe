#include "compiler/backend/gpu/metadata.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Endian.h>

#include <map>

#include "base/failure.hpp"

namespace clpc::compiler::gpu {
namespace {

using Node = llvm::msgpack::DocNode;

struct Described {
  /// Nothing if the binary does not say.
  std::optional<std::size_t> parameters;
  std::vector<bundle::Setting> figures;
};

template <class T>
T value_of(llvm::Expected<T> result) {
  if (!result) {
    throw base::kernel_failure("its binary is not valid: " + llvm::toString(result.takeError()));
  }
  return std::move(*result);
}

/// Points into `bytes`.
llvm::StringRef section(const std::string& bytes, llvm::StringRef name) {
  const auto file = value_of(llvm::object::ObjectFile::createObjectFile({bytes, ""}));
  for (const llvm::object::SectionRef& each : file->sections()) {
    if (value_of(each.getName()) == name) {
      return value_of(each.getContents());
    }
  }
  throw base::kernel_failure("its binary has no section " + name.str());
}

// What is missing is empty, or zero.
Node& field(Node& node, llvm::StringRef name) {
  return node.getMap(true)[name];
}

std::uint64_t number(Node& node, llvm::StringRef name) {
  const Node& value = field(node, name);
  return !value.isEmpty() && value.getKind() == llvm::msgpack::Type::UInt ? value.getUInt() : 0;
}

std::string text(Node& node, llvm::StringRef name) {
  const Node& value = field(node, name);
  return value.isEmpty() ? "" : value.toString();
}

llvm::msgpack::ArrayDocNode& list(Node& node, llvm::StringRef name) {
  return field(node, name).getArray(true);
}

std::vector<bundle::KernelUsage> checked_usage(const std::map<std::string, Described>& found,
                                               const bundle::Variant& variant) {
  std::vector<bundle::KernelUsage> usage;
  for (const bundle::Kernel& kernel : variant.kernels) {
    const auto entry = found.find(kernel.name);
    if (entry == found.end()) {
      if (!kernel.optional) {
        throw base::kernel_failure(fmt::format("its binary lacks the kernel '{}'", kernel.name));
      }
      continue;
    }
    const std::size_t expected = kernel.parameter_names.size();
    if (const std::size_t actual = entry->second.parameters.value_or(expected);
        actual != expected) {
      throw base::kernel_failure(fmt::format("in its binary '{}' has {} parameters, not {}",
                                             kernel.name, actual, expected));
    }
    usage.push_back({kernel.name, entry->second.figures});
  }
  return usage;
}

/// AMD's one note has three 4-byte fields, of which the second is its size, and the name "AMDGPU".
constexpr std::size_t note_header = 20;
constexpr std::size_t note_size_field = 4;

/// The document points into `bytes`.
void read_note(const std::string& bytes, llvm::msgpack::Document& document) {
  const llvm::StringRef note = section(bytes, ".note");
  if (note.size() < note_header ||
      !document.readFromBlob(
          note.substr(note_header, llvm::support::endian::read32le(note.data() + note_size_field)),
          false)) {
    throw base::kernel_failure("its code object has no metadata");
  }
}

std::string with_note(const std::string& object, llvm::msgpack::Document& document) {
  std::string contents;
  document.writeToBlob(contents);
  std::string note = section(object, ".note").take_front(note_header).str() + contents;
  llvm::support::endian::write32le(&note[note_size_field], contents.size());
  note.resize(llvm::alignTo(note.size(), 4));

  llvm::objcopy::ConfigManager changes;
  changes.Common.UpdateSection.emplace_back(".note", llvm::MemoryBuffer::getMemBufferCopy(note));
  const auto file = value_of(llvm::object::ObjectFile::createObjectFile({object, ""}));
  std::string result;
  llvm::raw_string_ostream stream{result};
  if (llvm::Error error = llvm::objcopy::executeObjcopyOnBinary(changes, *file, stream)) {
    throw base::kernel_failure("its metadata cannot be written: " +
                               llvm::toString(std::move(error)));
  }
  return result;
}

}  // namespace

std::string without_local_size_parameter(const std::string& object) {
  llvm::msgpack::Document document;
  read_note(object, document);
  for (Node& kernel : list(document.getRoot(), "amdhsa.kernels")) {
    for (Node& argument : list(kernel, ".args")) {
      if (text(argument, ".value_kind") == "hidden_dynamic_lds_size") {
        field(argument, ".value_kind") = "hidden_none";
      }
    }
  }
  return with_note(object, document);
}

std::vector<bundle::KernelUsage> read_code_object(const std::string& bytes,
                                                  const bundle::Variant& variant) {
  llvm::msgpack::Document document;
  read_note(bytes, document);
  std::map<std::string, Described> found;
  for (Node& kernel : list(document.getRoot(), "amdhsa.kernels")) {
    const auto figure = [&](const char* name) { return std::to_string(number(kernel, name)); };
    const auto is_explicit = [](Node& argument) {
      return !text(argument, ".value_kind").starts_with("hidden_");
    };
    found[text(kernel, ".name")] = {
        llvm::count_if(list(kernel, ".args"), is_explicit),
        {{"registers", figure(".vgpr_count")},
         {"scalar_registers", figure(".sgpr_count")},
         {"simd_width", figure(".wavefront_size")},
         {"spill_bytes", std::to_string(4 * number(kernel, ".vgpr_spill_count"))},
         {"local_bytes", figure(".group_segment_fixed_size")},
         {"private_bytes", figure(".private_segment_fixed_size")}}};
  }
  return checked_usage(found, variant);
}

std::vector<bundle::KernelUsage> read_zebin(const std::string& bytes,
                                            const bundle::Variant& variant) {
  llvm::msgpack::Document document;
  if (!document.fromYAML(section(bytes, ".ze_info").rtrim('\0'))) {
    throw base::kernel_failure("its binary has no metadata");
  }
  std::map<std::string, Described> found;
  for (Node& kernel : list(document.getRoot(), "kernels")) {
    if (llvm::any_of(list(kernel, "payload_arguments"),
                     [](Node& each) { return text(each, "addrmode") == "bindless"; })) {
      throw base::kernel_failure(
          "this ocloc made bindless kernels, which the driver does not load from a binary");
    }
    std::uint64_t spills = 0;
    for (Node& buffer : list(kernel, "per_thread_memory_buffers")) {
      spills += text(buffer, "usage") == "private_space" ? 0 : number(buffer, "size");
    }
    Node& execution = field(kernel, "execution_env");
    found[text(kernel, "name")].figures = {
        {"registers", std::to_string(number(execution, "grf_count"))},
        {"simd_width", std::to_string(number(execution, "simd_size"))},
        {"spill_bytes", std::to_string(spills)},
        {"local_bytes", std::to_string(number(execution, "slm_size"))}};
  }
  for (Node& kernel : list(document.getRoot(), "kernels_misc_info")) {
    if (const std::size_t count = list(kernel, "args_info").size(); count != 0) {
      found[text(kernel, "name")].parameters = count;
    }
  }
  return checked_usage(found, variant);
}

}  // namespace clpc::compiler::gpu
