#include "recording/files/layout.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::recording {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_depth = 200;

std::string rooted_stand_in() {
  return std::string{"/"} + path_stand_in;
}

bool is_outside_layout(const std::string& path) {
  return !base::starts_with(path, "./") && !base::starts_with(path, rooted_stand_in());
}

std::size_t steps_up_in(const std::string& path) {
  const std::vector<std::string> parts = base::split(path, "/");
  return static_cast<std::size_t>(std::count(parts.begin(), parts.end(), ".."));
}

std::string under(const std::string& root, const std::string& text) {
  return base::replaced(text, rooted_stand_in(), root + rooted_stand_in());
}

/// Without their slashes.
std::vector<std::string> roots_in(const std::string& options) {
  std::vector<std::string> roots;
  const std::string start = rooted_stand_in();
  for (std::size_t at = 0; (at = options.find(start, at)) != std::string::npos; ++at) {
    const std::size_t end = options.find_first_not_of("0123456789 ", at + start.size());
    if (end != std::string::npos && options[end] == '_') {
      roots.push_back(options.substr(at + 1, end - at));
    }
  }
  return roots;
}

}  // namespace

Layout::Layout(const Unit& unit, std::string folder) : unit_{unit}, folder_{std::move(folder)} {
  for (const auto& [path, file] : unit.files) {
    depth_ = std::max(depth_, steps_up_in(path));
  }
  for (const std::string& path : unit.absent) {
    depth_ = std::max(depth_, steps_up_in(path));
  }
  if (depth_ > max_depth) {
    throw Error{"a path of its has more '..' than the limit of 200"};
  }
  working_folder_ = add_root("here");
  const std::vector<std::string> roots = roots_in(unit.options);
  for (const std::string& root : roots) {
    const auto same = unit.same_folders.find("/" + root);
    if (same == unit.same_folders.end()) {
      add_root(root);
    } else if (same->second == "." ||
               std::count(roots.begin(), roots.end(), same->second.substr(1)) != 0) {
      fs::create_directory_symlink(same->second == "." ? "here" : same->second.substr(1),
                                   fs::path{folder_} / root);
    }
  }
  for (const auto& [path, file] : unit.files) {
    add_file(path, file);
  }
  verify();
}

std::string Layout::add_root(const std::string& name) {
  fs::path path = std::to_string(roots_++);
  for (std::size_t i = 0; i < depth_; ++i) {
    path /= "_";
  }
  fs::create_directories(folder_ / path);
  fs::create_directory_symlink(path, fs::path{folder_} / name);
  return folder_ / path;
}

void Layout::add_file(const std::string& path, const File& file) const {
  const std::string root =
      base::starts_with(path, "./") ? "/here" : path.substr(0, path.find('/', 1));
  if (is_outside_layout(path) || !fs::is_symlink(folder_ + root)) {
    return;
  }
  const fs::path place = place_of(path);
  fs::path folder;
  for (const fs::path& part : place.parent_path()) {
    folder /= part;
    std::error_code if_there;
    fs::create_directory(folder, if_there);
  }
  if (fs::exists(place)) {
    return;
  }
  if (file.same_as.empty()) {
    base::write_file(place, file.text);
  } else {
    // A compiler looks for includes beside the link, not beside the file.
    fs::create_symlink(place_of(file.same_as), place);
  }
}

std::string Layout::place_of(const std::string& path) const {
  return is_outside_layout(path) ? path : (path[0] == '.' ? working_folder_ + "/" : folder_) + path;
}

void Layout::verify() const {
  std::error_code ignored;
  const auto refuse = [](const std::string& path) {
    throw Error{is_outside_layout(path)
                    ? "its text names '" + path + "', which is not as it was when it was recorded"
                    : "its paths cannot be laid out again: '" + path + "' leads elsewhere"};
  };
  std::set<fs::path> distinct;
  for (const auto& [path, file] : unit_.files) {
    const std::string place = place_of(path);
    const bool holds = file.same_as.empty()
                           ? fs::is_regular_file(place, ignored) &&
                                 base::read_file(place) == file.text &&
                                 distinct.insert(fs::canonical(place)).second
                           : fs::equivalent(place, place_of(file.same_as), ignored);
    if (!holds) {
      refuse(path);
    }
  }
  for (const std::string& path : unit_.absent) {
    if (fs::is_regular_file(place_of(path), ignored)) {
      refuse(path);
    }
  }
}

std::string Layout::anonymous_root() const {
  std::string root = "/proc/self/cwd/..";
  for (std::size_t i = 0; i < depth_; ++i) {
    root += "/..";
  }
  return root;
}

std::string Layout::options() const {
  return under(folder_, unit_.options);
}

std::string Layout::anonymous_options() const {
  return under(anonymous_root(), unit_.options);
}

std::string Layout::with_stand_ins(const std::string& text) const {
  const std::string named =
      base::replaced(text, anonymous_root() + rooted_stand_in(), rooted_stand_in());
  // Some drivers make paths absolute.
  return base::replaced(base::replaced(named, working_folder_, "."), folder_, "");
}

}  // namespace clpc::recording
