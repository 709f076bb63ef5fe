// The ways in which a tree's files change between two commands. The result need not be legal.
#include <algorithm>

#include "base/text.hpp"
#include "source/plan.hpp"

namespace clpc::test::includes {
namespace {

using Files = std::vector<File>;
using Kind = File::Kind;

const File& any_text(Plan& plan, const Files& files) {
  for (;;) {
    const File& file = files[plan.below(files.size())];
    if (file.kind == Kind::text) {
      return file;
    }
  }
}

/// Keeps the size, too.
File edit_probe(Plan& plan, const Files& files) {
  File file = any_text(plan, files);
  const std::size_t number = file.content.find(plan.probe_start + "70");
  if (number != std::string::npos) {
    file.content[number + plan.probe_start.size()] = '8';
  }
  file.kind = Kind::edited;
  return file;
}

/// Moves the lines of the messages, and changes no token.
File edit_comment(Plan& plan, const Files& files) {
  const File& file = any_text(plan, files);
  const bool has_mark = base::starts_with(file.content, "\xEF");
  return {file.path, Kind::edited, "// new\n" + file.content.substr(has_mark ? 3 : 0)};
}

File add_absent(Plan& plan, const Files&) {
  return {plan.one_of(folders) + "/" + plan.stem() + "absent.h", Kind::text, plan.probe("90000")};
}

File add_shadow(Plan& plan, const Files&) {
  const std::string folder = plan.one_of({"src/", "first/", "second/"});
  return {folder + plan.name(plan.later_than(0)), Kind::text, plan.probe("90000")};
}

/// Gives `change` an alias of that kind and the file before it, which is its original.
template <typename Function>
File change_alias(const Files& files, Kind kind, Function change) {
  for (std::size_t index = 1; index < files.size(); ++index) {
    if (files[index].kind == kind && base::contains(files[index].path, "alias")) {
      return change(files[index].path, files[index - 1]);
    }
  }
  return {};
}

/// To the last header, which leads to no endless recursion.
File retarget_link(Plan& plan, const Files& files) {
  return change_alias(files, Kind::symbolic_link, [&](const std::string& path, const File&) {
    return File{path, Kind::symbolic_link,
                plan.headers.back().folders.front() + "/" + plan.name(plan.last())};
  });
}

File copy_to_link(Plan& plan, const Files& files) {
  return change_alias(files, Kind::text, [&](const std::string& path, const File& original) {
    return File{path, plan.one_in(3) ? Kind::symbolic_link : Kind::hard_link, original.path};
  });
}

File link_to_copy(Plan& plan, const Files& files) {
  return change_alias(files, plan.one_in(2) ? Kind::symbolic_link : Kind::hard_link,
                      [](const std::string& path, const File& original) {
                        return File{path, Kind::text, original.content};
                      });
}

/// Never the program, which is last: without it, a command would compile no other tree either.
template <Kind kind>
File turn_header_into(Plan& plan, const Files& files) {
  return {files[plan.below(files.size() - 1)].path, kind};
}

struct WayToChange {
  const char* name;
  File (*make)(Plan&, const Files&);
  /// Those that few trees allow are tried more often.
  unsigned weight;
};

constexpr WayToChange ways_to_change[]{
    {"edit", edit_probe, 4},
    {"edit_comment", edit_comment, 1},
    {"add", add_absent, 2},
    {"add_shadow", add_shadow, 2},
    {"delete", turn_header_into<Kind::absent>, 2},
    {"header_to_folder", turn_header_into<Kind::folder>, 1},
    {"touch", turn_header_into<Kind::touched>, 1},
    {"retarget", retarget_link, 10},
    {"copy_to_link", copy_to_link, 10},
    {"link_to_copy", link_to_copy, 10},
};

}  // namespace

Words change_names() {
  Words names;
  for (const WayToChange& way : ways_to_change) {
    names.emplace_back(way.name);
  }
  return names;
}

Change choose_change(Plan& plan, const Files& files, const Words& without) {
  std::vector<Change> possible(3);
  for (const WayToChange& way : ways_to_change) {
    const File file = way.make(plan, files);
    if (!file.path.empty() && std::count(without.begin(), without.end(), way.name) == 0) {
      possible.insert(possible.end(), way.weight, {way.name, file});
    }
  }
  return possible[plan.below(possible.size())];
}

}  // namespace clpc::test::includes
