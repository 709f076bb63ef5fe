#include "bundle/record.hpp"

#include <optional>

#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

/// Reading an index is mostly this, which compilers make one instruction.
std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  const auto byte = [&](std::size_t i) {
    return std::uint32_t{static_cast<unsigned char>(bytes[offset + i])};
  };
  return byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
}

/// Takes fields off the front of `rest`, up to and including the next with `tag`.
std::optional<std::string_view> take_field(std::string_view& rest, std::uint32_t tag) {
  while (!rest.empty()) {
    if (rest.size() < 8 || word_at(rest, 4) > rest.size() - 8) {
      report_damage("a field is longer than its record");
    }
    const std::uint32_t found = word_at(rest, 0);
    const std::size_t size = word_at(rest, 4);
    rest.remove_prefix(8);
    const std::string_view value = rest.substr(0, size);
    rest.remove_prefix(size);
    if (found == tag) {
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace

void append_integer(std::string& bytes, std::uint64_t value, std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) {
    bytes += static_cast<char>(value >> (8 * i));
  }
}

std::uint64_t read_integer(std::string_view bytes, std::size_t offset, std::size_t width) {
  if (offset > bytes.size() || width > bytes.size() - offset) {
    report_damage("a number is cut short");
  }
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < width; ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  }
  return value;
}

void report_damage(const std::string& what) {
  throw Error{"the bundle is damaged: " + what, invalid_binary};
}

RecordWriter& RecordWriter::text(std::uint32_t tag, std::string_view text) {
  append_integer(bytes_, tag, 4);
  append_integer(bytes_, text.size(), 4);
  bytes_ += text;
  return *this;
}

RecordWriter& RecordWriter::texts(std::uint32_t tag, const std::vector<std::string>& texts) {
  for (const std::string& each : texts) {
    text(tag, each);
  }
  return *this;
}

RecordWriter& RecordWriter::number(std::uint32_t tag, std::uint64_t number) {
  std::string value;
  append_integer(value, number, 8);
  return text(tag, value);
}

std::string_view Record::first(std::uint32_t tag) const {
  std::string_view rest = bytes_;
  return take_field(rest, tag).value_or(std::string_view{});
}

std::vector<std::string> Record::texts(std::uint32_t tag) const {
  std::vector<std::string> values;
  std::string_view rest = bytes_;
  while (const auto value = take_field(rest, tag)) {
    values.emplace_back(*value);
  }
  return values;
}

std::uint64_t Record::number(std::uint32_t tag) const {
  const std::string_view value = first(tag);
  return value.empty() ? 0 : read_integer(value, 0, 8);
}

std::vector<Record> Record::records(std::uint32_t tag) const {
  std::vector<Record> values;
  std::string_view rest = bytes_;
  while (const auto value = take_field(rest, tag)) {
    values.emplace_back(*value);
  }
  return values;
}

}  // namespace clpc::bundle
