// The encoding inside a bundle. A record is a run of fields, each a 32-bit tag, a 32-bit length and
// that many bytes: text, a 64-bit number or another record. All is little-endian. Readers skip tags
// that they do not know, and a tag may repeat.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clpc::bundle {

void append_integer(std::string& bytes, std::uint64_t value, std::size_t width);
/// Throws if the integer does not lie within `bytes`.
std::uint64_t read_integer(std::string_view bytes, std::size_t offset, std::size_t width);

/// CL_INVALID_BINARY.
inline constexpr int invalid_binary = -42;

[[noreturn]] void report_damage(const std::string& what);

class RecordWriter {
 public:
  RecordWriter& text(std::uint32_t tag, std::string_view text);
  RecordWriter& texts(std::uint32_t tag, const std::vector<std::string>& texts);
  RecordWriter& number(std::uint32_t tag, std::uint64_t number);
  RecordWriter& record(std::uint32_t tag, const RecordWriter& record) {
    return text(tag, record.bytes_);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// A view of encoded bytes. A missing field reads as empty or zero. Throws on malformed bytes.
class Record {
 public:
  explicit Record(std::string_view bytes) : bytes_{bytes} {}

  std::string text(std::uint32_t tag) const { return std::string{first(tag)}; }
  std::vector<std::string> texts(std::uint32_t tag) const;
  std::uint64_t number(std::uint32_t tag) const;
  Record record(std::uint32_t tag) const { return Record{first(tag)}; }
  std::vector<Record> records(std::uint32_t tag) const;

 private:
  std::string_view first(std::uint32_t tag) const;
  std::string_view bytes_;
};

}  // namespace clpc::bundle
