#include "source/tree.hpp"

#include <utime.h>

#include <filesystem>
#include <fstream>

namespace clpc::test::includes {

namespace fs = std::filesystem;

void create_folders(const std::string& root) {
  for (const char* name : {"src", "first", "second", "linked"}) {
    fs::create_directories(fs::path{root} / name);
  }
  fs::create_directory_symlink("linked", fs::path{root} / folders.back());
}

void put_file(const std::string& root, const File& file) {
  const fs::path path = fs::path{root} / file.path;
  if (file.kind != File::Kind::edited && file.kind != File::Kind::touched) {
    fs::remove(path);
  }
  utimbuf times{1'000'000'000, 1'000'000'000};
  switch (file.kind) {
    case File::Kind::text:
    case File::Kind::edited:
      if (!(std::ofstream{path, std::ios::binary} << file.content << std::flush)) {
        throw std::runtime_error{"cannot write '" + path.string() + "'"};
      }
      break;
    case File::Kind::symbolic_link:
      fs::create_symlink(
          fs::path{file.content}.lexically_relative(fs::path{file.path}.parent_path()), path);
      return;
    case File::Kind::hard_link:
      fs::create_hard_link(fs::path{root} / file.content, path);
      return;
    case File::Kind::folder:
      fs::create_directory(path);
      return;
    case File::Kind::absent:
      return;
    case File::Kind::touched:
      times.modtime += 1000;
      break;
  }
  utime(path.c_str(), &times);
}

}  // namespace clpc::test::includes
