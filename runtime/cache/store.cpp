#include "cache/store.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "cache/folder.hpp"
#include "clpc/error.hpp"
#include "format/hash.hpp"
#include "format/record.hpp"
#include "objects/message.hpp"
#include "system/files.hpp"
#include "system/text.hpp"

namespace clpc::cache {
namespace {

using detail::message;

// An entry is the magic, the digest of its key, the checksum of its value, and the value.
constexpr std::string_view magic = "CLPE\r\n\x1a\1";
constexpr std::size_t digest_size = 32;
constexpr std::size_t header_size = magic.size() + digest_size + 8;
constexpr std::string_view extension = ".entry";

constexpr std::uint64_t default_limit_in_mib = 512;
/// No writer that is still alive takes this long.
constexpr std::int64_t seconds_until_abandoned = 3600;

std::string name_for(std::string_view key) {
  return format::digest(key).append(extension);
}

std::string header_for(const std::string& name, std::string_view value) {
  std::string header = std::string{magic}.append(name, 0, digest_size);
  format::append_integer(header, format::checksum(value), 8);
  return header;
}

bool is_entry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == digest_size &&
         name.substr(digest_size) == extension;
}

/// An entry, or a temporary file of `StagedFile`.
bool is_own(std::string_view name) {
  return is_entry(name) || detail::starts_with(name, ".clpc-");
}

std::uint64_t configured_limit() {
  const std::string text = detail::environment("CLPC_CACHE_LIMIT");
  const bool is_number = !text.empty() && text.size() < 13 &&
                         text.find_first_not_of("0123456789") == std::string::npos;
  return (is_number ? std::strtoull(text.c_str(), nullptr, 10) : default_limit_in_mib) << 20;
}

}  // namespace

Store Store::named(const char* name) {
  const std::string root = root_folder();
  return {root.empty() ? root : message({root, "/", name}), configured_limit()};
}

std::string Store::path_of(const std::string& name) const {
  return message({folder_, "/", name});
}

Lookup Store::find(std::string_view key) const {
  if (!is_on()) {
    return {};
  }
  const std::string name = name_for(key);
  const std::string path = path_of(name);
  try {
    std::optional<std::string> bytes = read_private_file(folder_, name, limit_);
    if (!bytes) {
      return {};
    }
    if (bytes->size() < header_size ||
        bytes->compare(0, header_size,
                       header_for(name, std::string_view{*bytes}.substr(header_size))) != 0) {
      return {std::nullopt, message({"'", path, "' is damaged"})};
    }
    mark_as_used(path);
    bytes->erase(0, header_size);
    return {std::move(bytes), {}};
  } catch (const Error& error) {
    return {std::nullopt, error.what()};
  }
}

std::string Store::insert(std::string_view key, std::string_view value) const {
  if (!is_on()) {
    return "the cache is off";
  }
  if (header_size + value.size() > std::min(limit_, largest_writable_file())) {
    return message({"its ", value.size(), " bytes are over the limit"});
  }
  const std::string name = name_for(key);
  try {
    make_private_folder(folder_);
    detail::write_file(path_of(name), header_for(name, value).append(value));
  } catch (const Error& error) {
    return error.what();
  }
  trim(name);
  return {};
}

void Store::erase(std::string_view key) const {
  if (is_on()) {
    remove_file(path_of(name_for(key)));
  }
}

/// Each writer trims after it has committed, so the last of several sees what all have added.
void Store::trim(const std::string& newest) const {
  constexpr std::int64_t spared = INT64_MAX;
  std::vector<FileFacts> files = list_files(folder_, is_own);
  const std::int64_t abandoned = std::time(nullptr) - seconds_until_abandoned;
  std::size_t count = files.size();
  std::uint64_t bytes = 0;
  const auto drop = [&](FileFacts& file) {
    remove_file(path_of(file.name));
    bytes -= file.size;
    --count;
    file.used = spared;
  };
  for (FileFacts& file : files) {
    bytes += file.size;
    if (file.name == newest) {
      file.used = spared;
    } else if (file.used < abandoned && !is_entry(file.name)) {
      drop(file);
    }
  }
  while (bytes > limit_ || count > max_entries) {
    FileFacts& oldest = *std::min_element(
        files.begin(), files.end(),
        [](const auto& left, const auto& right) { return left.used < right.used; });
    if (oldest.used == spared) {
      break;
    }
    drop(oldest);
  }
}

Usage Store::usage() const {
  Usage usage;
  for (const FileFacts& file : list_files(folder_, is_own)) {
    usage.entries += is_entry(file.name) ? 1 : 0;
    usage.bytes += file.size;
  }
  return usage;
}

void Store::clear() const {
  std::string problem;
  for (const FileFacts& file : list_files(folder_, is_own)) {
    const std::string reason = remove_file(path_of(file.name));
    problem = problem.empty() ? reason : problem;
  }
  if (!problem.empty()) {
    detail::throw_error({problem});
  }
}

}  // namespace clpc::cache
