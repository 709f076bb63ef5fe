// The large parts of a bundle. They stay where they are, in memory or in a file, until they are
// needed, and they cannot be read without being verified.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clpc::bundle {

/// Where a bundle's bytes are.
class Storage {
 public:
  static std::shared_ptr<const Storage> borrowing(std::string_view bytes);
  static std::shared_ptr<const Storage> owning(std::string bytes);
  static std::shared_ptr<const Storage> file(const std::string& path);

  virtual ~Storage() = default;
  virtual std::uint64_t size() const = 0;
  /// A view of the storage itself or of `scratch`. The caller has checked the bounds.
  virtual std::string_view read(std::uint64_t offset, std::uint64_t size,
                                std::string& scratch) const = 0;
};

struct Payload {
  std::shared_ptr<const Storage> storage;
  std::uint64_t offset = 0;
  std::uint64_t stored_size = 0;
  /// Of the stored bytes, so that the decoder sees no damaged ones.
  std::uint64_t checksum = 0;
  /// Larger than the stored size if it is compressed.
  std::uint64_t size = 0;

  static Payload of(std::string bytes);

  bool is_compressed() const { return size != stored_size; }

  /// These throw if the bytes do not have their checksum. A view may refer to `scratch`.
  std::string_view view(std::string& scratch) const;
  std::string_view view_as_stored(std::string& scratch) const;
  std::string copy() const;
  /// One that no longer needs the file.
  Payload in_memory() const;
};

}  // namespace clpc::bundle
