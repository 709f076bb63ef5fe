#include "bundle/record.hpp"

#include <optional>

#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

/// Takes fields off the front of `rest`, up to and including the next with `tag`.
std::optional<std::string_view> take_field(std::string_view& rest, std::uint32_t tag) {
  while (!rest.empty()) {
    const std::uint64_t found = read_integer(rest, 0, 4);
    const auto size = static_cast<std::size_t>(read_integer(rest, 4, 4));
    rest.remove_prefix(8);
    if (size > rest.size()) {
      report_damage("a field is longer than its record");
    }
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
  for (const Record& field : records(tag)) {
    values.emplace_back(field.bytes_);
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
