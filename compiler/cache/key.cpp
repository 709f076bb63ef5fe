#include "compiler/cache/key.hpp"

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

/// Covers this program, and the libraries and headers that it compiles with. Empty if the
/// program cannot be read.
std::string own_identity() {
  // By the linker's digest of its content, since a project that builds clpc for itself links it
  // anew in each clean build.
  const auto program =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(process::own_path()));
  const std::string digest =
      program ? llvm::toHex(llvm::object::getBuildID(program->getBinary())) : "";
  if (digest.empty()) {
    return {};
  }
  std::vector<std::string> files{builtins_header()};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        static_cast<std::vector<std::string>*>(all)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  return base::pack(digest, std::uint64_t{program->getBinary()->getData().size()},
                    process::files_identity(files));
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
