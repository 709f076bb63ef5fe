// Precompiling a recording, whichever program does the compiling.
#pragma once

#include <functional>
#include <ostream>

#include "base/failure.hpp"
#include "base/process/job.hpp"
#include "recording/files/images.hpp"

namespace clpc::recordings {

/// Adds the images that a program lacks, at the location. False if it lacked none.
using Precompiler =
    std::function<bool(const recording::Location&, const recording::Recorded&, std::ostream& log)>;

/// Adds them to the bundle, compressed if the format allows it.
void store_images(const recording::Location& bundle, std::vector<bundle::Image> images,
                  bundle::Format format);

/// In a job: precompiles the program into `bundle`, and gives what `precompile_each` is to report.
std::string precompile_one(const recording::Location& program, const recording::Location& bundle,
                           const Precompiler& precompile, std::ostream& log);

/// Gives the job that calls `precompile_one` for a program and its bundle.
using JobMaker =
    std::function<process::Job(const recording::Location&, const recording::Location&)>;

/// Each program has a process of its own, and one that fails does not stop the others. Writes a
/// line for each that is built, and a summary that names `targets`. Bundles go to `output`.
base::Status precompile_each(const std::string& folder, const std::string& output, unsigned jobs,
                             const std::string& targets, const JobMaker& job_for,
                             std::ostream& log);

/// Throws if the folder has no program.
std::vector<recording::Location> require_programs(const std::string& folder);

/// "add, scale and 3 more"
std::string kernels_text(std::vector<std::string> names);

/// "1 program", "2 programs"
std::string counted(std::size_t count, const std::string& noun);

}  // namespace clpc::recordings
