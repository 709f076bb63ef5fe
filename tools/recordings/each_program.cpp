#include "tools/recordings/each_program.hpp"

#include <algorithm>

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"

namespace clpc::recordings {

base::Status precompile_each(const std::string& folder, unsigned jobs, const std::string& targets,
                             const Precompiler& precompile, std::ostream& log) {
  const std::vector<std::string> stems = require_programs(folder);
  process::remove_leftovers(folder);
  base::Status worst = base::Status::success;
  std::size_t ended = 0;
  std::size_t built = 0;
  std::size_t failed = 0;
  process::Pool{jobs}.run(
      stems.size(),
      [&](std::size_t task, std::ostream& child_log) {
        const layer::Recorded program = layer::read_recorded(stems[task]);
        const bool has_built = precompile(stems[task], program, child_log);
        layer::list_units(stems[task], program.recipe.unit_keys());
        return has_built ? kernels_text(program) : "";
      },
      [&](std::size_t task, process::Outcome outcome) {
        const std::string place =
            "[" + std::to_string(++ended) + "/" + std::to_string(stems.size()) + "] ";
        try {
          if (const std::string kernels = outcome.take(log, "the compiler"); !kernels.empty()) {
            ++built;
            log << place << layer::key_in(stems[task]) << ": " << kernels << '\n';
          }
        } catch (const base::Failure& failure) {
          ++failed;
          worst = std::max(worst, base::report(failure, log));
          log << place << layer::key_in(stems[task]) << " failed\n";
        }
      });
  log << "clpc: " << counted(stems.size(), "program") << " for " << targets << ": " << built
      << " built, " << stems.size() - built - failed << " up to date, " << failed << " failed\n";
  return worst;
}

std::vector<std::string> require_programs(const std::string& folder) {
  std::vector<std::string> stems = layer::stems_in(folder);
  if (stems.empty()) {
    throw base::setup_failure("the folder '" + folder +
                              "' has no recorded program; 'clpc record' makes a recording");
  }
  return stems;
}

std::string kernels_text(const layer::Recorded& program) {
  std::vector<std::string> names = program.devices[0].answers.kernel_names();
  const std::size_t hidden = names.size() > 3 ? names.size() - 2 : 0;
  names.resize(names.size() - hidden);
  return names.empty() ? "no kernel"
                       : base::join(names, ", ") +
                             (hidden != 0 ? " and " + std::to_string(hidden) + " more" : "");
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace clpc::recordings
