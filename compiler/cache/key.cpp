#include "compiler/cache/key.hpp"

#include <dlfcn.h>
#include <link.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>

#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/process/installed.hpp"
#include "base/text.hpp"

namespace clpc::compiler {
namespace {

/// The file that this code is in: a program, or the library that `clpc` loads.
std::string own_file() {
  Dl_info facts{};
  link_map* file = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &facts, reinterpret_cast<void**>(&file),
          RTLD_DL_LINKMAP);
  return file->l_name[0] == '\0' ? process::own_path() : file->l_name;
}

/// Covers clpc, and the libraries and headers that it compiles with. Empty if it cannot be read.
std::string own_identity() {
  // By the linker's digest of its content, since a project that builds clpc for itself links it
  // anew in each clean build.
  std::string identity;
  std::vector<std::string> others = compiler_files();
  for (const std::string& path : {process::own_path(), own_file()}) {
    const auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(path));
    if (!file || llvm::object::getBuildID(file->getBinary()).empty()) {
      return {};
    }
    identity += base::digest(base::pack(llvm::toHex(llvm::object::getBuildID(file->getBinary())),
                                        std::uint64_t{file->getBinary()->getData().size()}));
    std::erase(others, path);
  }
  return identity + process::files_identity(others);
}

// The bindings below stop compiling when a struct gains a member, which the key must then cover.

std::string options_key(const SourceOptions& options, const FlatSource& source) {
  const auto& [language, macros, include_folders, forced_includes, opencl_options, vendor_options,
               extension_changes, warning_options, check_options, prefix_maps, optimisation, debug,
               colour] = options;
  // The text has the files' mapped names. Leaving the maps out lets build folders share entries.
  const bool maps_matter = debug || base::contains(source.text, "_FILE");
  return base::pack(language.name, macros, include_folders, forced_includes, opencl_options,
                    vendor_options, extension_changes, warning_options, check_options, optimisation,
                    debug, colour, maps_matter ? prefix_maps : std::vector<bundle::Setting>{});
}

}  // namespace

std::vector<std::string> compiler_files() {
  std::vector<std::string> files{process::own_path(), builtins_header()};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        static_cast<std::vector<std::string>*>(all)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

std::string plan_key(const Plan& plan, const ToolSettings& tools) {
  const auto& [targets, with_source, variants, vendor_definitions, local_sizes, one_of_several] =
      plan;
  const std::string identity = own_identity();
  if (identity.empty()) {
    return {};
  }
  std::string key =
      base::pack(identity, source_date(), tools.verbose, with_source, variants, vendor_definitions,
                 local_sizes, one_of_several && !local_sizes.empty());
  for (const auto& [target, environment, is_default] : targets) {
    key += base::pack(target->name(), target->tool_identity(), is_default, environment.triple,
                      environment.clang_options, environment.extensions, environment.unannounced,
                      environment.for_cpp, environment.errors, environment.macros);
  }
  return base::digest(key);
}

std::string program_key(const Sources& sources) {
  std::string key = base::pack(sources.name);
  for (std::size_t i = 0; i < sources.texts.size(); ++i) {
    const FlatSource& source = sources.texts[i];
    key += base::pack(source.text, source.files, options_key(sources.inputs[i].options, source));
  }
  return base::digest(key);
}

}  // namespace clpc::compiler
