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
constexpr std::uint64_t revision = 3;

namespace entry_tag {
enum : std::uint8_t { origin = 1, options, binary, proven, is_unchecked, answers };
}

/// Covers all images that could be built, since finding the one that would can take a compilation.
std::string key_for(const Request& request) {
  std::string key = base::pack(request.variant.program_digest, request.variant.definitions,
                               request.added_definitions());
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

}  // namespace

std::string MachineCache::objection(const LiveDevice& device) {
  if (!base::Store::named(base::machine_store).is_on()) {
    return "it is off";
  }
  return has_quirk(device, devices::Quirk::caches_by_itself) ? "the driver has its own" : "";
}

std::string MachineCache::objection(const Request& request) {
  if (std::string reason = objection(request.device); !reason.empty()) {
    return reason;
  }
  for (const std::string& option : request.options.driver_options()) {
    if (!is_cacheable(option)) {
      return "it cannot hold what is built with " + option;
    }
  }
  return {};
}

MachineCache::MachineCache(const std::string& program, const LiveDevice& device)
    : device_{device},
      store_{base::Store::named(base::machine_store)},
      key_{base::pack(revision, devices::driver_identity(device), program)} {}

MachineCache::MachineCache(const Request& request)
    : MachineCache{key_for(request), request.device} {}

std::optional<CachedProgram> MachineCache::find() const {
  const base::Lookup lookup = store_.find(key_);
  if (!lookup.problem.empty()) {
    throw Error{lookup.problem, CL_INVALID_BINARY};
  }
  if (!lookup.value) {
    return std::nullopt;
  }
  const bundle::Record record{*lookup.value};
  CachedProgram cached;
  cached.is_unchecked = record.number(entry_tag::is_unchecked) != 0;
  cached.origin = static_cast<bundle::ImageKind>(record.number(entry_tag::origin));
  cached.image.name = cache_image;
  cached.image.kind = bundle::ImageKind::machine_code;
  cached.image.options = record.text(entry_tag::options);
  cached.image.payload = bundle::Payload::of(record.text(entry_tag::binary));
  cached.image.proven = record.number(entry_tag::proven) != 0;
  cached.image.answers = record.text(entry_tag::answers);
  return cached;
}

std::string MachineCache::keep(const CachedProgram& cached) const {
  bundle::RecordWriter record;
  record.number(entry_tag::origin, static_cast<std::uint64_t>(cached.origin))
      .text(entry_tag::options, cached.image.options)
      .text(entry_tag::binary, cached.image.payload.copy())
      .number(entry_tag::is_unchecked, cached.is_unchecked ? 1 : 0)
      .number(entry_tag::proven, cached.image.proven ? 1 : 0)
      .text(entry_tag::answers, cached.image.answers);
  return store_.insert(key_, record.bytes());
}

std::string MachineCache::keep(CachedProgram cached, cl_program program) const {
  try {
    cached.image.payload = bundle::Payload::of(program_binary(program, device_.native()));
  } catch (const Error& error) {
    return error.what();
  }
  return keep(cached);
}

}  // namespace clpc::detail
