#include "compiler/cache/identity.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <filesystem>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/process/installed.hpp"
#include "base/text.hpp"

namespace clpc::compiler {
namespace {

template <class Header>
Header header_at(const base::InputFile& file, std::uint64_t offset) {
  Header header{};
  std::memcpy(&header, file.read(offset, sizeof header).data(), sizeof header);
  return header;
}

/// The linker's notes, among which is its digest of the file. Empty if that is missing.
std::string linkers_notes(const std::string& path) {
  const base::InputFile file{path};
  const auto elf = header_at<ElfW(Ehdr)>(file, 0);
  std::string notes;
  for (unsigned i = 0; i < elf.e_phnum; ++i) {
    const auto segment = header_at<ElfW(Phdr)>(file, elf.e_phoff + i * sizeof(ElfW(Phdr)));
    notes += segment.p_type == PT_NOTE ? file.read(segment.p_offset, segment.p_filesz) : "";
  }
  const ElfW(Word) type = NT_GNU_BUILD_ID;
  const std::string heading =
      std::string{reinterpret_cast<const char*>(&type), sizeof type} + "GNU";
  return base::contains(notes, heading) ? base::pack(notes, file.size()) : "";
}

}  // namespace

std::string own_file() {
  Dl_info facts{};
  link_map* file = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &facts, reinterpret_cast<void**>(&file),
          RTLD_DL_LINKMAP);
  return file->l_name[0] == '\0' ? process::own_path() : file->l_name;
}

std::string compiler_identity(const std::string& library) try {
  const std::string program = linkers_notes(process::own_path());
  const std::string compiler = linkers_notes(library);
  return program.empty() || compiler.empty() ? "" : program + compiler;
} catch (const Error&) {
  return {};  // A program can be run by users who may not read it.
}

std::string libraries_identity() {
  std::vector<std::string> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        static_cast<std::vector<std::string>*>(all)->emplace_back(library->dlpi_name);
        return 0;
      },
      &loaded);
  std::erase_if(loaded, [own = own_file()](const std::string& path) {
    return path == own || !base::contains(path, "/");
  });

  std::vector<std::string> paths = loaded;
  for (const std::string& folder : base::split(process::variable("LD_LIBRARY_PATH"), ":")) {
    for (const std::string& library : loaded) {
      paths.push_back(folder / std::filesystem::path{library}.filename());
    }
  }
  paths.emplace_back("/etc/ld.so.cache");
  return process::variable("LD_PRELOAD") + process::files_identity(paths);
}

}  // namespace clpc::compiler
