#include "compiler/cache/compile_cache.hpp"

#include "base/hash.hpp"
#include "base/packing.hpp"
#include "bundle/compressor/compressor.hpp"
#include "devices/tools/device_tool.hpp"

namespace clpc::compiler {
namespace {

struct Entry {
  std::string bundle;
  std::vector<std::string> dependencies;
  std::string warnings_of_targets;
  std::string messages;
  std::vector<std::string> tools;
  std::vector<bundle::Setting> comments;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.bundle, self.dependencies, self.warnings_of_targets, self.messages, self.tools,
          self.comments);
  }
};

std::string options_key(const SourceOptions& options) {
  // This stops compiling when the struct gains a member, which the key must then cover. The maps
  // count only where they match, so that build folders can share entries.
  const auto& [language, macros, include_folders, forced_includes, opencl_options, vendor_options,
               extension_changes, warning_options, check_options, prefix_maps, optimisation, debug,
               colour, date] = options;
  return base::pack(language.name, macros, include_folders, forced_includes, opencl_options,
                    vendor_options, extension_changes, warning_options, check_options, optimisation,
                    debug, colour, date);
}

}  // namespace

struct CompileCache::Questions {
  std::vector<std::string> paths;
  std::vector<std::string> shown_names;
  std::vector<process::Question> about_machine;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.paths, self.shown_names, self.about_machine);
  }
};

CompileCache::CompileCache(const std::string& request, const std::vector<Input>& inputs)
    : input_{inputs.at(0)}, key_{request} {
  // With their text, so that two projects with files of one name do not take turns.
  for (const Input& input : inputs) {
    key_ += base::pack(input.path, options_key(input.options),
                       base::digest(input_.files->at(input.path).bytes));
  }
}

std::string CompileCache::key_with_answers(const Questions& questions,
                                           source::Snapshot& files) const {
  std::string key = base::pack(key_, questions);
  for (const std::string& path : questions.paths) {
    key += files.state(path);
  }
  for (const std::string& name : questions.shown_names) {
    key += base::pack(input_.options.mapped(name));
  }
  for (const process::Question& question : questions.about_machine) {
    if (process::answer_to(question) == nullptr) {
      devices::ask(question);
    }
    const std::string* answer = process::answer_to(question);
    key += answer != nullptr ? base::pack(*answer) : throw Error{"a question is unknown"};
  }
  return key;
}

std::optional<CachedProgram> CompileCache::find() const try {
  const std::optional<std::string> questions = store_.find(key_).value;
  // A snapshot of its own, so that a miss leaves no trace in the compilation that follows.
  source::Snapshot files;
  const std::optional<std::string> bytes =
      questions ? store_.find(key_with_answers(base::unpack<Questions>(*questions), files)).value
                : std::nullopt;
  if (!bytes) {
    return std::nullopt;
  }
  auto entry = base::unpack<Entry>(*bytes);
  return CachedProgram{{bundle::read_contents(bundle::Storage::owning(std::move(entry.bundle))),
                        entry.dependencies, true, entry.comments},
                       entry.warnings_of_targets,
                       entry.messages,
                       entry.tools};
} catch (const std::runtime_error&) {
  return std::nullopt;  // Compiling will say what is wrong.
}

std::string CompileCache::keep(const CachedProgram& cached) const {
  source::Snapshot& files = *input_.files;
  // Debugging information names the folder that it was compiled in so.
  Questions questions{files.paths(), {"."}, {}};
  for (const std::string& path : files.paths()) {
    if (files.at(path).kind == source::Snapshot::Kind::file) {
      files.shown_names.insert(path);
    }
  }
  questions.shown_names.insert(questions.shown_names.end(), files.shown_names.begin(),
                               files.shown_names.end());
  for (const process::Finding& finding : process::findings()) {
    questions.about_machine.push_back(finding.question);
  }
  const Entry entry{bundle::write_as(bundle::Format::compressed, cached.program.contents),
                    cached.program.dependencies,
                    cached.warnings_of_targets,
                    cached.messages,
                    cached.tools,
                    cached.program.comments};
  const std::string problem = store_.insert(key_with_answers(questions, files), base::pack(entry));
  return problem.empty() ? store_.insert(key_, base::pack(questions)) : problem;
}

}  // namespace clpc::compiler
