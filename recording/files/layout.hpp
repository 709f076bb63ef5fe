// A unit's files on disk, so that a compiler's own search finds what it found for the application,
// and nothing else.
#pragma once

#include "recording/recipe.hpp"

namespace clpc::recording {

class Layout {
 public:
  /// Fills `folder`, which must not exist yet. Throws unless every path of the unit then leads to
  /// the right file, or to none. That takes an absolute path in its text to hold on this machine.
  Layout(const Unit& unit, std::string folder);

  /// What stands for the application's.
  const std::string& working_folder() const { return working_folder_; }
  /// Where a path of the unit is.
  std::string place_of(const std::string& path) const;

  /// The options, with paths into the layout.
  std::string options() const;
  /// Those for a process in the working folder. On Linux, they say nothing of this machine.
  std::string anonymous_options() const;
  /// In that process: what a driver said under those, with the stand-ins back in it.
  std::string with_stand_ins(std::string text) const;

  /// Throws as the constructor does.
  void verify() const;

 private:
  std::string add_root(const std::string& name);
  void add_file(const std::string& path, const File& file) const;
  bool is_inside(const std::string& path) const;
  std::string options_under(const std::string& folder) const;
  std::string anonymous_folder() const;

  const Unit& unit_;
  std::string folder_;
  /// How many empty folders are above each root, for its paths to climb out into.
  std::size_t depth_ = 0;
  /// Where each stand-in's folder is under `folder_`, and "." too.
  std::map<std::string, std::string> roots_;
  std::string working_folder_;
};

}  // namespace clpc::recording
