#include "cache/machine_cache.hpp"

#include <cstdlib>

#include "clpc/error.hpp"
#include "format/hash.hpp"
#include "format/record.hpp"
#include "loading/conditions.hpp"
#include "loading/driver_options.hpp"
#include "objects/message.hpp"
#include "system/text.hpp"

#ifndef _WIN32
extern char** environ;  // NOLINT(readability-redundant-declaration): not all of <unistd.h> have it.
#endif

namespace clpc::cache {
namespace {

using detail::starts_with;

/// Changes when a runtime would build something else from the same bundle, or store it otherwise.
constexpr std::uint64_t revision = 1;

namespace entry_tag {
enum : std::uint8_t { origin = 1, options, binary, proven };
}

/// Beyond `driver_identity`. Virtual machines give one name to processors that differ.
constexpr cl_uint device_numbers[] = {CL_DEVICE_VENDOR_ID, CL_DEVICE_ADDRESS_BITS,
                                      CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
                                      CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT};

/// How the variables begin with which users change what a driver's compiler does.
constexpr const char* compiler_variables[] = {
    "AMD_OCL_", "CL_CONFIG_", "CLOVER_", "CLVK_", "HSA_OVERRIDE_", "IGC_", "OCLGRIND_", "RUSTICL_",
};

/// Field by field, so that no two different lists give the same bytes.
class Key {
 public:
  void add(std::string_view text) { record_.text(1, text); }
  void add(std::uint64_t number) { record_.number(2, number); }

  void add_settings(const std::vector<format::Setting>& settings) {
    add(settings.size());
    for (const format::Setting& setting : settings) {
      add(setting.name);
      add(setting.value);
    }
  }

  const std::string& bytes() const { return record_.bytes(); }

 private:
  format::RecordWriter record_;
};

/// Covers all images that could be built, since finding the one that would can take a compilation.
void add_program(Key& key, const detail::Request& request) {
  key.add(request.variant.program_digest);
  key.add_settings(request.variant.definitions);
  for (const Options::Definition& definition : request.options.definitions()) {
    if (!detail::was_built_with(request.variant, definition)) {
      key.add(definition.name);
      key.add(definition.value);
    }
  }
  for (const format::Image& image : request.variant.images) {
    if (image.kind != format::ImageKind::machine_code) {
      key.add(image.payload.checksum);
      key.add(driver_options(image, request.options, request.device));
      key.add_settings(image.conditions);
    }
  }
}

void add_driver(Key& key, const detail::DeviceFacts& device) {
  key.add_settings(driver_identity(device));
  key.add(device.text(CL_DEVICE_EXTENSIONS));
  for (const cl_uint property : device_numbers) {
    key.add(device.number(property));
  }
  std::uint64_t variables = 0;  // A sum, since their order means nothing.
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    for (const char* prefix : compiler_variables) {
      variables += starts_with(*variable, prefix) ? format::checksum(*variable) : 0;
    }
  }
  key.add(variables);
}

/// Asking PoCL for a binary makes it compile every kernel, which takes longer than the build did.
/// NVIDIA's binary is PTX, which it would compile again.
bool caches_by_itself(const detail::DeviceFacts& device) {
  return device.is_pocl() || device.supports("cl_nv_compiler_options");
}

/// Others can name files, which the key does not cover, or ask for what a binary need not keep.
bool is_cacheable(const std::string& option) {
  return starts_with(option, "-cl-")
             ? option != "-cl-kernel-arg-info"
             : option == "-w" || starts_with(option, "-W") || starts_with(option, "-O");
}

format::RecordWriter entry(format::ImageKind origin, const std::string& options,
                           const std::string& binary) {
  format::RecordWriter record;
  record.number(entry_tag::origin, static_cast<std::uint64_t>(origin));
  record.text(entry_tag::options, options);
  record.text(entry_tag::binary, binary);
  return record;
}

}  // namespace

std::string MachineCache::objection(const detail::Request& request) {
  if (!Store::named(machine_store).is_on()) {
    return "it is off";
  }
  if (caches_by_itself(request.device)) {
    return "the driver has its own";
  }
  for (const std::string& option : request.options.driver_options()) {
    if (!is_cacheable(option)) {
      return detail::message({"it cannot hold what is built with ", option});
    }
  }
  return {};
}

MachineCache::MachineCache(const detail::Request& request)
    : request_{request}, store_{Store::named(machine_store)} {
  Key key;
  key.add(revision);
  add_program(key, request);
  add_driver(key, request.device);
  key_ = key.bytes();
}

bool MachineCache::find(CachedProgram& cached) const {
  const Lookup lookup = store_.find(key_);
  if (!lookup.problem.empty()) {
    detail::throw_error({lookup.problem}, CL_INVALID_BINARY);
  }
  if (!lookup.value) {
    return false;
  }
  const format::Record record{*lookup.value};
  cached.origin = static_cast<format::ImageKind>(record.number(entry_tag::origin));
  cached.image.name = cache_image;
  cached.image.kind = format::ImageKind::machine_code;
  cached.image.options = record.text(entry_tag::options);
  cached.image.payload = format::Payload::of(record.text(entry_tag::binary));
  cached.image.proven = record.number(entry_tag::proven) != 0;
  return true;
}

void MachineCache::mark_proven(const CachedProgram& cached) const {
  format::RecordWriter record =
      entry(cached.origin, cached.image.options, cached.image.payload.copy());
  record.number(entry_tag::proven, 1);
  store_.insert(key_, record.bytes());
}

std::string MachineCache::keep(const detail::Built& built, const format::Image& origin) const {
  if (!built.has_kernels()) {
    return "it has no kernel, and so would look like a binary that the driver did not understand";
  }
  std::string binary;
  try {
    binary = detail::program_binary(built.program.get(), request_.device.device());
  } catch (const Error& error) {
    return error.what();
  }
  const std::string options = driver_options(origin, request_.options, request_.device);
  return store_.insert(key_, entry(origin.kind, options, binary).bytes());
}

}  // namespace clpc::cache
