#include "base/store/store.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/paths.hpp"
#include "base/store/folder.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"

namespace clpc::base {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;

// An entry is the magic, the digest of its key, the checksum of its value, and the value.
constexpr std::string_view magic = "CLPE\r\n\x1a\1";
constexpr std::size_t digest_size = 32;
constexpr std::size_t header_size = magic.size() + digest_size + 8;
constexpr std::string_view extension = ".entry";

constexpr std::uint64_t default_limit_in_mib = 512;
/// No writer that is still alive takes this long.
constexpr std::chrono::hours time_until_abandoned{1};

std::string name_for(std::string_view key) {
  return digest(key).append(extension);
}

std::string header_for(const std::string& name, std::string_view value) {
  return std::string{magic} + name.substr(0, digest_size) + pack(checksum(value));
}

bool is_entry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == digest_size &&
         name.substr(digest_size) == extension;
}

struct OwnFile {
  fs::path path;
  bool is_entry;
  std::uint64_t size;
  fs::file_time_type used;
};

/// The entries, and the temporary files of `StagedFile`. Other processes may remove any meanwhile.
std::vector<OwnFile> list_files(const std::string& folder) {
  std::vector<OwnFile> files;
  std::error_code failed;
  for (fs::directory_iterator each{native_path(folder), failed}, end; each != end;
       each.increment(failed)) {
    const std::string name = path_text(each->path().filename());
    std::error_code gone;
    if ((is_entry(name) || starts_with(name, ".clpc-")) &&
        fs::is_regular_file(each->symlink_status(gone))) {
      const std::uint64_t size = each->file_size(gone);
      files.push_back({each->path(), is_entry(name), gone ? 0 : size, each->last_write_time(gone)});
    }
  }
  return files;
}

std::uint64_t configured_limit() {
  const std::string text = environment("CLPC_CACHE_LIMIT");
  const bool is_number = !text.empty() && text.size() < 13 &&
                         text.find_first_not_of("0123456789") == std::string::npos;
  return (is_number ? std::strtoull(text.c_str(), nullptr, 10) : default_limit_in_mib) << 20;
}

}  // namespace

Store Store::named(const char* name) {
  const std::string root = root_folder();
  return {root.empty() ? root : root + "/" + name, configured_limit()};
}

std::string Store::path_of(const std::string& name) const {
  return folder_ + "/" + name;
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
      return {std::nullopt, "'" + path + "' is damaged"};
    }
    std::error_code ignored;
    fs::last_write_time(native_path(path), Clock::now(), ignored);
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
    return "its " + std::to_string(value.size()) + " bytes are over the limit";
  }
  const std::string name = name_for(key);
  try {
    make_private_folder(folder_);
    write_file(path_of(name), header_for(name, value).append(value));
  } catch (const Error& error) {
    return error.what();
  }
  trim(name);
  return {};
}

void Store::erase(std::string_view key) const {
  if (is_on()) {
    std::error_code ignored;
    fs::remove(native_path(path_of(name_for(key))), ignored);
  }
}

/// Each writer trims after it has committed, so the last of several sees what all have added.
void Store::trim(const std::string& newest) const {
  std::vector<OwnFile> files = list_files(folder_);
  const auto long_ago = Clock::now() - time_until_abandoned;
  const auto is_abandoned = [&](const OwnFile& file) {
    return !file.is_entry && file.used < long_ago;
  };
  std::sort(files.begin(), files.end(), [&](const OwnFile& left, const OwnFile& right) {
    return std::pair{!is_abandoned(left), left.used} < std::pair{!is_abandoned(right), right.used};
  });
  std::size_t count = files.size();
  std::uint64_t bytes = 0;
  for (const OwnFile& file : files) {
    bytes += file.size;
  }
  for (const OwnFile& file : files) {
    if (file.path.filename() != newest &&
        (is_abandoned(file) || bytes > limit_ || count > max_entries)) {
      std::error_code ignored;
      fs::remove(file.path, ignored);
      bytes -= file.size;
      --count;
    }
  }
}

Usage Store::usage() const {
  Usage usage;
  for (const OwnFile& file : list_files(folder_)) {
    usage.entries += file.is_entry ? 1 : 0;
    usage.bytes += file.size;
  }
  return usage;
}

void Store::clear() const {
  std::string problem;
  for (const OwnFile& file : list_files(folder_)) {
    std::error_code error;
    if (!fs::remove(file.path, error) && error && problem.empty()) {
      problem = "cannot remove '" + path_text(file.path) + "': " + error.message();
    }
  }
  if (!problem.empty()) {
    throw Error{problem};
  }
}

}  // namespace clpc::base
