#include "compiler/pipeline/linking.hpp"

#include "base/text.hpp"
#include "compiler/link/link.hpp"

namespace clpc::compiler {
namespace {

std::string checks_for(const Interface& interface, const Analysis& analysis,
                       const FlatSource& source, std::size_t file) {
  std::map<std::string, KernelDependence> dependences = analysis.dependences;
  for (const Signature& kernel : interface.kernels) {
    // If the analysis did not see it, only another vendor has it.
    dependences.try_emplace(kernel.name, KernelDependence{"1", ""});
  }
  return layout_checks(interface, dependences, source.macros, file);
}

LinkedAudience link_audience(const AnalysedAudience& audience,
                             const std::vector<Interface>& interfaces, LinkedProgram& program,
                             std::ostream& log) {
  // One numbering of macros' definitions must hold for all files.
  Preprocessing observed;
  for (const Analysis& analysis : audience.analyses) {
    observe(observed, analysis.observed);
  }
  std::vector<LinkedFile> files;
  for (std::size_t i = 0; i < audience.files.size(); ++i) {
    const Analysis& analysis = audience.analyses[i];
    FlatSource flat = flatten(audience.files[i], observed);
    program.digests += flat.digest;
    program.files.insert(program.files.end(), flat.files.begin(), flat.files.end());
    program.searched.merge(flat.searched);
    std::string checks =
        program.options.language.cpp ? "" : checks_for(interfaces[i], analysis, flat, i);
    files.push_back({std::move(flat.text), std::move(checks), analysis.environments});
  }
  if (files.size() == 1) {
    return {audience, audience.files[0], files[0].text + files[0].checks};
  }
  Linked linked = link(audience.files[0], files, log);
  return {audience, std::move(linked.input), std::move(linked.source)};
}

}  // namespace

LinkedProgram link_program(const AnalysedProgram& analysed, std::ostream& log) {
  LinkedProgram program;
  program.interface = analysed.interface;
  program.options = analysed.audiences[0].files[0].options;
  for (const AnalysedAudience& audience : analysed.audiences) {
    program.digests += audience.vendor;
    program.audiences.push_back(link_audience(audience, analysed.file_interfaces, program, log));
    // Those that name their file outright have been answered, and are no longer in the text.
    const std::string& source = program.audiences.back().source;
    program.probes_files |=
        base::contains(source, "__has_include") || base::contains(source, "__has_embed");
  }
  return program;
}

}  // namespace clpc::compiler
