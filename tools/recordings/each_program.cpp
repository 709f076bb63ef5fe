#include "tools/recordings/each_program.hpp"

#include <algorithm>

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "bundle/compressor/compressor.hpp"

namespace clpc::recordings {
namespace {

/// Gives whether the mark is new.
bool mark_failure(const recording::Location& bundle, const recording::Recorded& program) {
  if (!program.has_failed() || is_known_to_fail(bundle)) {
    return false;
  }
  add_images(bundle, {{recording::failure_image()}}, bundle::Format::latest);
  return true;
}

}  // namespace

void store_images(const recording::Location& bundle, std::vector<bundle::Image> images,
                  bundle::Format format) {
  for (bundle::Image& image : images) {
    image.payload = compressed(image.payload);
  }
  add_images(bundle, {images}, format);
}

std::string precompile_one(const recording::Location& program, const recording::Location& bundle,
                           const Precompiler& precompile, std::ostream& log) {
  const recording::Recorded recorded = read_recorded(program);
  const bool is_marked = mark_failure(bundle, recorded);
  if (!recorded.has_succeeded()) {
    return is_marked ? "it is meant to fail" : "";
  }
  const bool has_built = precompile(bundle, recorded, log);
  if (bundle.has(".clpb")) {
    list_units(bundle, recorded.recipe.unit_keys());
  }
  return has_built ? kernels_text(recorded.kernel_names()) : "";
}

base::Status precompile_each(const std::string& folder, const std::string& output, unsigned jobs,
                             const std::string& targets, const JobMaker& job_for,
                             std::ostream& log) {
  const std::vector<recording::Location> programs = require_programs(folder);
  process::remove_leftovers(output);
  base::Status worst = base::Status::success;
  std::size_t ended = 0;
  std::size_t built = 0;
  std::size_t failed = 0;
  process::Pool{jobs}.run(
      programs.size(),
      [&](std::size_t task) { return job_for(programs[task], {output, programs[task].key}); },
      [&](std::size_t task, process::Outcome outcome) {
        const std::string place =
            "[" + std::to_string(++ended) + "/" + std::to_string(programs.size()) + "] ";
        try {
          if (const std::string kernels = outcome.take(log, "the compiler"); !kernels.empty()) {
            ++built;
            log << place << programs[task].key << ": " << kernels << '\n';
          }
        } catch (const base::Failure& failure) {
          ++failed;
          worst = std::max(worst, base::report(failure, log));
          log << place << programs[task].key << " failed\n";
        }
      });
  log << "clpc: " << counted(programs.size(), "program") << " for " << targets << ": " << built
      << " built, " << programs.size() - built - failed << " up to date, " << failed << " failed\n";
  return worst;
}

std::vector<recording::Location> require_programs(const std::string& folder) {
  std::vector<recording::Location> programs = recording::programs_in(folder);
  if (programs.empty()) {
    throw base::setup_failure("the folder '" + folder +
                              "' has no recorded program; 'clpc record' makes a recording");
  }
  return programs;
}

std::string kernels_text(std::vector<std::string> names) {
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
