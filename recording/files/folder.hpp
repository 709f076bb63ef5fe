// The programs in a recording's folder. Any number of processes may add to one, and be killed at
// any time.
#pragma once

#include "recording/files/recorded.hpp"
#include "recording/files/writer.hpp"

namespace clpc::recording {

/// Where a program's files are.
struct Location {
  std::string folder;
  std::string key;

  std::string file(const std::string& extension) const;
  bool has(const std::string& extension) const;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.folder, self.key);
  }
};

bool is_key(const std::string& name);

/// Those that have a file with the extension, sorted. Throws if the folder cannot be read.
std::vector<Location> programs_in(const std::string& folder, const char* extension = ".json");

/// With its texts. Throws, naming the file, unless they and the options are what the key says.
Recorded read_recorded(const Location& program);

/// The path of a text that a program in the folder has.
std::string stored_path(const std::string& folder, const std::string& text);

/// Creates the program's files, or adds the devices and ranges to those it has. If its `.json` file
/// is damaged, that is kept under another name, and the result says so.
std::string add_recorded(const FolderWriter& writer, const Recorded& program);

/// Takes the same time however many the program has.
void add_range(const FolderWriter& writer, const std::string& key, const std::string& kernel,
               const Range& range);
/// Moves what `add_range` added into the `.json` files.
void gather_ranges(const FolderWriter& writer);

/// Removes the programs, and the texts that no other has. Throws first if any other is damaged.
void remove_programs(const FolderWriter& writer, const std::set<std::string>& keys);

}  // namespace clpc::recording
