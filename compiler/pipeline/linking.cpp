#include "compiler/pipeline/linking.hpp"

#include "compiler/link/link.hpp"
#include "compiler/pipeline/joining.hpp"
#include "compiler/source/unused_macros.hpp"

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

/// Each group's definitions start with those of the first.
void keep_used_values(SourceOptions& program, const SourceOptions& group) {
  for (std::size_t i = 0; i < program.macros.size(); ++i) {
    if (program.macros[i].value == source::unused_value) {
      program.macros[i] = group.macros[i];
    }
  }
}

LinkedGroup link_group(const AnalysedGroup& group, const std::vector<Interface>& interfaces,
                       LinkedProgram& program, std::ostream& log) {
  JoinedFiles joined = join_files(group, log);
  keep_used_values(program.options, joined.options);
  std::vector<LinkedFile> files;
  for (std::size_t i = 0; i < group.files.size(); ++i) {
    const Analysis& analysis = group.analyses[i];
    FlatSource& flat = joined.texts[i];
    program.digests += flat.digest;
    std::string checks =
        program.options.language.cpp ? "" : checks_for(interfaces[i], analysis, flat, i);
    files.push_back({std::move(flat.text), std::move(checks), {}});
    std::ranges::transform(analysis.readings, std::back_inserter(files.back().environments),
                           &Reading::environment);
  }
  if (files.size() == 1) {
    return {group, group.files[0], files[0].text + files[0].checks};
  }
  Linked linked = link(group.files[0], files, log);
  return {group, std::move(linked.input), std::move(linked.source)};
}

}  // namespace

LinkedProgram link_program(const AnalysedProgram& analysed, std::ostream& log) {
  LinkedProgram program;
  program.interface = analysed.interface;
  program.options = without_unused_values(analysed.groups[0].files[0].options, {});
  for (const AnalysedGroup& group : analysed.groups) {
    program.digests += group.vendor;
    program.groups.push_back(link_group(group, analysed.file_interfaces, program, log));
  }
  return program;
}

}  // namespace clpc::compiler
