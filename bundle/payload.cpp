#include "bundle/payload.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/zstd/decompress.hpp"
#include "bundle/record.hpp"

namespace clpc::bundle {
namespace {

template <class Bytes>
class MemoryStorage final : public Storage {
 public:
  explicit MemoryStorage(Bytes bytes) : bytes_{std::move(bytes)} {}

  std::uint64_t size() const override { return bytes_.size(); }
  std::string_view read(std::uint64_t offset, std::uint64_t size,
                        std::string& /*scratch*/) const override {
    return std::string_view{bytes_}.substr(static_cast<std::size_t>(offset),
                                           static_cast<std::size_t>(size));
  }

 private:
  Bytes bytes_;
};

/// Not mapped: a mapped file that someone overwrites can change after it was verified, or fault.
class FileStorage final : public Storage {
 public:
  explicit FileStorage(const std::string& path) : file_{path} {}

  std::uint64_t size() const override { return file_.size(); }
  std::string_view read(std::uint64_t offset, std::uint64_t size,
                        std::string& scratch) const override {
    scratch = file_.read(offset, size);
    return scratch;
  }

 private:
  base::InputFile file_;
};

}  // namespace

std::shared_ptr<const Storage> Storage::borrowing(std::string_view bytes) {
  return std::make_shared<MemoryStorage<std::string_view>>(bytes);
}

std::shared_ptr<const Storage> Storage::owning(std::string bytes) {
  return std::make_shared<MemoryStorage<std::string>>(std::move(bytes));
}

std::shared_ptr<const Storage> Storage::file(const std::string& path) {
  return std::make_shared<FileStorage>(path);
}

Payload Payload::of(std::string bytes) {
  Payload payload;
  payload.size = payload.stored_size = bytes.size();
  payload.checksum = base::checksum(bytes);
  payload.storage = Storage::owning(std::move(bytes));
  return payload;
}

std::string_view Payload::view(std::string& scratch) const {
  const std::string_view stored = view_as_stored(scratch);
  if (!is_compressed()) {
    return stored;
  }
  std::optional<std::string> bytes = base::decompress(stored, static_cast<std::size_t>(size));
  if (!bytes) {
    report_damage("a part cannot be decompressed");
  }
  scratch = std::move(*bytes);
  return scratch;
}

std::string_view Payload::view_as_stored(std::string& scratch) const {
  if (!storage) {
    return {};
  }
  const std::string_view bytes = storage->read(offset, stored_size, scratch);
  if (base::checksum(bytes) != checksum) {
    report_damage("a checksum does not match");
  }
  return bytes;
}

std::string Payload::copy() const {
  std::string scratch;
  return std::string{view(scratch)};
}

Payload Payload::in_memory() const {
  std::string scratch;
  Payload payload = of(std::string{view_as_stored(scratch)});
  payload.size = size;
  return payload;
}

}  // namespace clpc::bundle
