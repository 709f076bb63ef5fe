// A device, or a class of devices, as data.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "checks/findings.hpp"
#include "frontend/environment.hpp"

namespace clpc::compiler::checks {

inline constexpr const char* default_profile = "desktop";

struct Profile {
  std::string name;
  /// As `--vendor-define` spells it, or empty.
  std::string vendor;
  /// "1.2", "3.0"
  std::vector<std::string> language_versions;
  Environment environment;
  Resources limits;
  /// The names of the checks for faults that its compiler has.
  std::set<std::string> faults;

  /// Whether it has one of these extensions or features, which spaces separate.
  bool has_any(std::string_view names) const;
  /// Takes `+NAME`, `-NAME` or `-all`.
  void change_extension(const std::string& change);

  bool operator==(const Profile&) const = default;
};

struct ShippedProfile {
  std::string_view name;
  /// As a user's file would hold it.
  std::string_view json;
};

std::span<const ShippedProfile> shipped_profiles();

/// Whether `--profile` takes this as a path, and not as a shipped profile's name.
bool is_profile_file(const std::string& argument);

/// A file from `clpc devices --json` gives a profile for each device. Throws on bad input.
std::vector<Profile> find_profiles(const std::string& argument);

/// The same for JSON text, which may list no device. `origin` names it in messages, and starts the
/// profiles' names.
std::vector<Profile> parse_profiles(const std::string& text, const std::string& origin);

/// The shipped profiles, each with its source, or as JSON with all of its values.
std::string describe_shipped_profiles(bool as_json);

}  // namespace clpc::compiler::checks
