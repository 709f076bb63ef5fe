#include "recording/files/layout.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "recording/detours.hpp"

namespace clpc::recording {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_depth = 200;

std::string rooted_stand_in() {
  return std::string{"/"} + path_stand_in;
}

/// "." or a stand-in, unless the text named it by an absolute path.
std::string root_of(const std::string& path) {
  return path.substr(0, path.find('/', 1));
}

/// A name with a drive is looked for in each folder, but is absolute where there are drives. Gives
/// that name, or nothing.
std::string from_drive(const std::string& path) {
  const std::size_t colon = path.find(':');
  return base::system::has_drives && colon != std::string::npos && colon > 0
             ? path.substr(colon - 1)
             : "";
}

std::size_t steps_up_in(const std::string& path) {
  const std::vector<std::string> parts = base::split(path, "/");
  return static_cast<std::size_t>(std::count(parts.begin(), parts.end(), ".."));
}

/// It is there for systems on which a backslash is part of a name. On this one, it would be the
/// very file that it includes.
bool is_needless_detour(const std::string& path, const File& file) {
  return base::with_slashes(path) != path && file.text == detour_text(path);
}

std::vector<std::string> roots_in(const std::string& options) {
  std::vector<std::string> roots;
  const std::string start = rooted_stand_in();
  for (std::size_t at = 0; (at = options.find(start, at)) != std::string::npos; ++at) {
    const std::size_t end = options.find_first_not_of("0123456789 ", at + start.size());
    if (end != std::string::npos && options[end] == '_') {
      roots.push_back(options.substr(at, end + 1 - at));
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
  working_folder_ = folder_ + add_root(".");
  const std::vector<std::string> stand_ins = roots_in(unit.options);
  for (const std::string& stand_in : stand_ins) {
    const auto same = unit.same_folders.find(stand_in);
    if (same == unit.same_folders.end()) {
      add_root(stand_in);
    } else if (const auto earlier = roots_.find(same->second); earlier != roots_.end()) {
      // Each keeps a spelling of its own, with any space.
      fs::create_directory(base::native_path(folder_ + earlier->second + stand_in));
      roots_[stand_in] = earlier->second + stand_in + "/..";
    }
  }
  for (const auto& [path, file] : unit.files) {
    add_file(path, file);
  }
  verify();
}

std::string Layout::add_root(const std::string& name) {
  std::string place = "/" + std::to_string(roots_.size());
  for (std::size_t i = 0; i < depth_; ++i) {
    place += "/clpc_above";  // It can be in a macro's value, so it must be no macro's name.
  }
  place += name == "." ? "" : name;
  fs::create_directories(base::native_path(folder_ + place));
  roots_[name] = place;
  return place;
}

void Layout::add_file(const std::string& path, const File& file) const {
  const std::string place = place_of(path);
  if (!is_inside(path) || is_needless_detour(path, file)) {
    return;
  }
  fs::path folder;
  for (const fs::path& part : base::native_path(place).parent_path()) {
    folder /= part;
    std::error_code if_there;
    fs::create_directory(folder, if_there);
  }
  if (base::exists(place)) {
    return;
  }
  if (file.same_as.empty()) {
    base::write_file(place, file.text);
  } else {
    // A compiler looks for includes beside the link, not beside the file.
    base::link_file(place_of(file.same_as), place);
  }
}

bool Layout::is_inside(const std::string& path) const {
  return roots_.count(root_of(path)) != 0 && from_drive(path).empty();
}

std::string Layout::place_of(const std::string& path) const {
  if (!is_inside(path)) {
    return from_drive(path).empty() ? path : from_drive(path);
  }
  return folder_ + roots_.at(root_of(path)) + path.substr(root_of(path).size());
}

void Layout::verify() const {
  std::error_code ignored;
  const auto refuse = [&](const std::string& path) {
    throw Error{is_inside(path)
                    ? "its paths cannot be laid out again: '" + path + "' leads elsewhere"
                    : "its text names '" + place_of(path) +
                          "', which is not as it was when it was recorded"};
  };
  std::set<std::string> distinct;
  for (const auto& [path, file] : unit_.files) {
    const std::string place = place_of(path);
    const std::string identity = base::file_identity(place);
    const bool holds =
        is_needless_detour(path, file) ||
        (fs::is_regular_file(base::native_path(place), ignored) &&
         (file.same_as.empty()
              ? base::read_file(place) == file.text && distinct.insert(identity).second
              : identity == base::file_identity(place_of(file.same_as))));
    if (!holds) {
      refuse(path);
    }
  }
  for (const std::string& path : unit_.absent) {
    if (fs::is_regular_file(base::native_path(place_of(path)), ignored)) {
      refuse(path);
    }
  }
}

std::string Layout::anonymous_folder() const {
  std::string folder = base::anonymous_working_folder() + "/..";
  for (std::size_t i = 0; i < depth_; ++i) {
    folder += "/..";
  }
  return folder;
}

std::string Layout::options_under(const std::string& folder) const {
  std::string options;
  std::size_t done = 0;
  for (const std::string& stand_in : roots_in(unit_.options)) {
    const std::size_t at = unit_.options.find(stand_in, done);
    const auto root = roots_.find(stand_in);
    options += unit_.options.substr(done, at - done) + folder +
               (root != roots_.end() ? root->second : stand_in);
    done = at + stand_in.size();
  }
  return options + unit_.options.substr(done);
}

std::string Layout::options() const {
  return options_under(folder_);
}

std::string Layout::anonymous_options() const {
  return options_under(anonymous_folder());
}

std::string Layout::with_stand_ins(std::string text) const {
  // One root's place can start with another's.
  std::map<std::string, std::string, std::greater<>> longer_first;
  for (const auto& [name, place] : roots_) {
    longer_first[place] = name;
  }
  for (const auto& [place, name] : longer_first) {
    // Some drivers resolve paths.
    for (const std::string& folder : {anonymous_folder(), folder_}) {
      text = base::replaced(std::move(text), folder + place, name);
    }
  }
  return base::replaced(std::move(text), folder_, "");
}

}  // namespace clpc::recording
