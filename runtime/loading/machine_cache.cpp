#include "runtime/loading/machine_cache.hpp"

#include "base/packing.hpp"
#include "base/text.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "devices/identity.hpp"
#include "runtime/loading/driver_options.hpp"

namespace clpc::detail {
namespace {

/// Changes when a runtime would build something else from the same bundle, or store it otherwise.
constexpr std::uint64_t revision = 2;

namespace entry_tag {
enum : std::uint8_t { origin = 1, options, binary, proven, is_unchecked };
}

/// Covers all images that could be built, since finding the one that would can take a compilation.
std::string key_for(const Request& request) {
  std::string key =
      base::pack(revision, devices::driver_identity(request.device), request.variant.program_digest,
                 request.variant.definitions, request.added_definitions());
  for (const bundle::Image& image : request.variant.images) {
    if (image.kind != bundle::ImageKind::machine_code) {
      key += base::pack(image.payload.checksum,
                        driver_options(image, request.options, request.device), image.conditions);
    }
  }
  return key;
}

/// Others can name files, which the key does not cover, or ask for what a binary need not keep.
bool is_cacheable(const std::string& option) {
  return base::starts_with(option, "-cl-")
             ? option != "-cl-kernel-arg-info"
             : option == "-w" || base::starts_with(option, "-W") || base::starts_with(option, "-O");
}

bundle::RecordWriter entry(bundle::ImageKind origin, const std::string& options,
                           const std::string& binary, bool is_unchecked) {
  bundle::RecordWriter record;
  record.number(entry_tag::origin, static_cast<std::uint64_t>(origin));
  record.text(entry_tag::options, options);
  record.text(entry_tag::binary, binary);
  record.number(entry_tag::is_unchecked, is_unchecked ? 1 : 0);
  return record;
}

}  // namespace

bool caches_by_itself(const LiveDevice& device) {
  return has_quirk(device, devices::Quirk::caches_by_itself);
}

std::string MachineCache::objection(const Request& request) {
  if (!base::Store::named(base::machine_store).is_on()) {
    return "it is off";
  }
  if (caches_by_itself(request.device)) {
    return "the driver has its own";
  }
  for (const std::string& option : request.options.driver_options()) {
    if (!is_cacheable(option)) {
      return "it cannot hold what is built with " + option;
    }
  }
  return {};
}

MachineCache::MachineCache(const Request& request)
    : request_{request}, store_{base::Store::named(base::machine_store)}, key_{key_for(request)} {}

bool MachineCache::find(CachedProgram& cached) const {
  const base::Lookup lookup = store_.find(key_);
  if (!lookup.problem.empty()) {
    throw Error{lookup.problem, CL_INVALID_BINARY};
  }
  if (!lookup.value) {
    return false;
  }
  const bundle::Record record{*lookup.value};
  cached.is_unchecked = record.number(entry_tag::is_unchecked) != 0;
  if (cached.is_unchecked && request_.has_launchers) {
    return false;
  }
  cached.origin = static_cast<bundle::ImageKind>(record.number(entry_tag::origin));
  cached.image.name = cache_image;
  cached.image.kind = bundle::ImageKind::machine_code;
  cached.image.options = record.text(entry_tag::options);
  cached.image.payload = bundle::Payload::of(record.text(entry_tag::binary));
  cached.image.proven = record.number(entry_tag::proven) != 0;
  return true;
}

void MachineCache::mark_proven(const CachedProgram& cached) const {
  bundle::RecordWriter record =
      entry(cached.origin, cached.image.options, cached.image.payload.copy(), cached.is_unchecked);
  record.number(entry_tag::proven, 1);
  store_.insert(key_, record.bytes());
}

std::string MachineCache::keep(const Built& built, const bundle::Image& origin) const {
  if (!built.has_kernels()) {
    return "it has no kernel, and so would look like a binary that the driver did not understand";
  }
  std::string binary;
  try {
    binary = program_binary(built.program.get(), request_.device.native());
  } catch (const Error& error) {
    return error.what();
  }
  const std::string options = driver_options(origin, request_.options, request_.device);
  const bool is_unchecked = origin.kind == bundle::ImageKind::source && !request_.has_launchers;
  return store_.insert(key_, entry(origin.kind, options, binary, is_unchecked).bytes());
}

}  // namespace clpc::detail
