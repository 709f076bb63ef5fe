#include "base/process/installed.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"

namespace clpc::process {

std::string variable(const std::string& name) {
  return noted("variable", {name}, base::environment(name.c_str()));
}

std::vector<std::string> variables(const std::string& prefixes) {
  return noted("variables", {prefixes}, base::variables_starting_with(prefixes));
}

std::string find_program(const std::string& name, std::vector<std::string> folders) {
  std::vector<std::string> subject = folders;
  subject.insert(subject.begin(), name);
  for (std::string& folder : base::split(base::environment("PATH"), base::system::list_separator)) {
    folders.push_back(std::move(folder));
  }
  for (const std::string& folder : folders) {
    const std::string path = base::path_under(folder, name + base::system::program_suffix);
    if (!folder.empty() && is_program(path)) {
      return noted("program", subject, path);
    }
  }
  return noted("program", subject, std::string{});
}

std::string shipped_path(const std::string& name) {
  const std::string path =
      base::path_under(base::parent_of(base::parent_of(own_path())), "lib/clpc/" + name);
  return noted("shipped", {name}, base::exists(path) ? path : "");
}

std::string first_existing(const std::vector<std::string>& paths) {
  const auto found = std::find_if(paths.begin(), paths.end(), base::exists);
  return noted("first", paths, found == paths.end() ? "" : *found);
}

std::optional<std::string> read_settings(const std::string& path, std::uint64_t limit) {
  const base::InputFile file{path};
  return noted("settings", {path, std::to_string(limit)},
               file.size() <= limit ? std::optional{file.read(0, file.size())} : std::nullopt);
}

}  // namespace clpc::process
