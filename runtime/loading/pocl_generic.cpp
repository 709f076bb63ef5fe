#include "runtime/loading/pocl_generic.hpp"

#include "base/text.hpp"
#include "bundle/record.hpp"

namespace clpc::detail {
namespace {

using bundle::read_integer;

/// Places in PoCL's binaries of versions 9 (PoCL 3) and 11 (PoCL 4 to 7). See its pocl_binary.c.
namespace pocl {
constexpr std::size_t version = 16;
constexpr std::size_t kernel_count = 20;
constexpr std::size_t root_file_count = 32;
constexpr std::size_t hash = 36;
/// Version 9's header ends here, and version 11's after this.
constexpr std::size_t variables_size = 77;
/// From a kernel's start. Its record begins with its size, and ends in its files.
constexpr std::size_t files_size = 8;
constexpr std::size_t kernel_name = 20;
}  // namespace pocl

std::size_t size_at(std::string_view bytes, std::size_t offset, std::size_t width) {
  return static_cast<std::size_t>(read_integer(bytes, offset, width));
}

std::string_view string_at(std::string_view bytes, std::size_t offset) {
  return bytes.substr(offset + 4, size_at(bytes, offset, 4));
}

/// The record with only the generic code of its files, each of which is a path and a content.
std::string generic_record(std::string_view record) {
  const std::size_t files = record.size() - size_at(record, pocl::files_size, 8);
  for (std::size_t file = files, size = 0; file < record.size(); file += size) {
    const std::string_view path = string_at(record, file);
    size = 8 + path.size() + size_at(record, file + 4 + path.size(), 4);
    if (base::contains(path, "/0-0-0/") && base::ends_with(path, ".so")) {
      std::string result;
      bundle::append_integer(result, files + size, 8);
      bundle::append_integer(result, size, 8);
      return result.append(record.substr(16, files - 16)).append(record.substr(file, size));
    }
  }
  return {};
}

std::string generic_binary(std::string_view binary, const std::string& name, bool is_opencl_1) {
  const std::uint64_t version = read_integer(binary, pocl::version, 4);
  const bool has_no_variables =
      version == 9 ? is_opencl_1
                   : version == 11 && read_integer(binary, pocl::variables_size, 8) == 0;
  if (!base::starts_with(binary, "poclbin") || !has_no_variables) {
    return {};
  }
  std::size_t next = pocl::variables_size + (version == 9 ? 0 : 8);
  std::string result{binary.substr(0, next)};
  result.replace(pocl::kernel_count, 4, "\1\0\0\0", 4);
  // PoCL finds its files and its loaded code by the hash, and never puts this letter into one.
  result[pocl::hash + 3] = 'Z';
  // PoCL 3 insists on a file in the bitcode's place. It passes over one named as its folder.
  constexpr std::string_view no_file{"\1\0\0\0/\1\0\0\0-", 10};
  for (std::size_t left = size_at(binary, pocl::root_file_count, 4); left > 0; --left) {
    next += 8 + size_at(binary, next, 8);
    bundle::append_integer(result, no_file.size(), 8);
    result += no_file;
  }
  for (std::size_t left = size_at(binary, pocl::kernel_count, 4); left > 0; --left) {
    const std::string_view record = binary.substr(next, size_at(binary, next, 8));
    if (string_at(record, pocl::kernel_name) == name) {
      const std::string generic = generic_record(record);
      return generic.empty() ? generic : result + generic;
    }
    next += record.size();
  }
  return {};
}

}  // namespace

Handle<cl_kernel> generic_kernel_on_pocl(const Loaded& loaded, const std::string& name,
                                         cl_context context, const LiveDevice& device) try {
  std::string scratch;
  const std::string bytes = generic_binary(loaded.payload.view(scratch), name,
                                           base::contains(loaded.options, "-cl-std=CL1."));
  if (bytes.empty()) {
    return {};
  }
  cl_device_id id = device.native();
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::size_t size = bytes.size();
  const auto program = Handle<cl_program>::adopt(
      api().clCreateProgramWithBinary(context, 1, &id, &size, &data, nullptr, nullptr));
  check(api().clBuildProgram(program.get(), 1, &id, "", nullptr, nullptr), "build generic code");
  return create_kernel(program.get(), name);
} catch (const std::exception&) {
  return {};  // The bundle's file may have been overwritten since the program was loaded.
}

}  // namespace clpc::detail
