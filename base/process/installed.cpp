#include "base/process/installed.hpp"

#include <glob.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"

namespace clpc::process {

namespace {

using Subject = std::vector<std::string>;

template <class Answer>
Answer noted(const char* kind, Subject subject, Answer answer) {
  note({kind, std::move(subject)}, base::pack(answer));
  return answer;
}

bool exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

}  // namespace

std::string variable(const std::string& name) {
  return noted("variable", {name}, base::environment(name.c_str()));
}

std::vector<std::string> variables(const std::string& prefixes) {
  return noted("variables", {prefixes}, base::variables_starting_with(prefixes));
}

std::string find_program(const std::string& name, std::vector<std::string> folders) {
  Subject subject = folders;
  subject.insert(subject.begin(), name);
  for (std::string& folder : base::split(base::environment("PATH"), ":")) {
    folders.push_back(std::move(folder));
  }
  for (const std::string& folder : folders) {
    const std::filesystem::path path = std::filesystem::path{folder} / name;
    if (!folder.empty() && access(path.c_str(), X_OK) == 0 &&
        std::filesystem::is_regular_file(path)) {
      return noted("program", subject, path.string());
    }
  }
  return noted("program", subject, std::string{});
}

const std::string& own_path() {
  // Unlike /proc/self/exe, this is there in a bare root too.
  static const std::string path =
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      std::filesystem::weakly_canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  return path;
}

std::string shipped_path(const std::string& name) {
  const std::string path =
      std::filesystem::path{own_path()}.parent_path().parent_path() / "lib/clpc" / name;
  return noted("shipped", {name}, exists(path) ? path : "");
}

std::string first_existing(const std::vector<std::string>& paths) {
  const auto found = std::find_if(paths.begin(), paths.end(), exists);
  return noted("first", paths, found == paths.end() ? "" : *found);
}

std::vector<std::string> matching_paths(const std::string& folder, const std::string& pattern) {
  std::string escaped;
  for (const char letter : folder) {
    escaped += letter == '/' ? std::string{letter} : std::string{'\\', letter};
  }
  glob_t found{};
  glob((escaped + pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> paths{found.gl_pathv, found.gl_pathv + found.gl_pathc};
  globfree(&found);
  return noted("matching", {folder, pattern}, paths);
}

std::string files_identity(const std::vector<std::string>& paths) {
  std::string bytes;
  for (const std::string& path : paths) {
    struct stat facts{};
    stat(path.c_str(), &facts);
    bytes += base::pack(path, facts.st_size, facts.st_mtim, facts.st_ctim);
  }
  return noted("identity", paths, bytes);
}

std::optional<std::string> read_settings(const std::string& path, std::uint64_t limit) {
  const base::InputFile file{path};
  return noted("settings", {path, std::to_string(limit)},
               file.size() <= limit ? std::optional{file.read(0, file.size())} : std::nullopt);
}

void ask(const Question& question) {
  const auto& [kind, subject] = question;
  if (kind == "variable") {
    variable(subject.at(0));
  } else if (kind == "variables") {
    variables(subject.at(0));
  } else if (kind == "program") {
    find_program(subject.at(0), {subject.begin() + 1, subject.end()});
  } else if (kind == "shipped") {
    shipped_path(subject.at(0));
  } else if (kind == "first") {
    first_existing(subject);
  } else if (kind == "matching") {
    matching_paths(subject.at(0), subject.at(1));
  } else if (kind == "identity") {
    files_identity(subject);
  } else if (kind == "settings") {
    read_settings(subject.at(0), std::stoull(subject.at(1)));
  }
}

}  // namespace clpc::process
