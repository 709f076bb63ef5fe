// Processes as each system has them. Only this folder uses these.
#pragma once

#include <cstdint>
#include <optional>

#include "base/files.hpp"
#include "base/process/job.hpp"

namespace clpc::process {

/// Zero is none.
using ProcessId = std::intptr_t;

/// It has no name that outlasts this process.
base::File temporary_file();
std::string contents_of(std::FILE* file);

/// These two start a process that is killed if this one ends first. A program is looked for on
/// `PATH`, and without `output` it writes to this process's streams.
ProcessId start_program(const std::vector<std::string>& command, std::FILE* output);
ProcessId start_job(const Job& job, std::FILE* result, std::FILE* output);

/// In the child: does the work, writes its result, and gives the exit status.
int do_job(const Job& job, std::FILE* result);

struct Ending {
  int exit_code = 0;
  /// As in `Outcome`.
  std::string accident = {};
};

/// Nothing if the process still runs, and this was not to block.
std::optional<Ending> wait_for(ProcessId process, bool blocks, bool is_job);

/// Blocks until a child has ended, and leaves it to be waited for. It may be none of these.
ProcessId await_any(const std::vector<ProcessId>& processes);

/// Kills it, and waits for it.
void stop(ProcessId process);

}  // namespace clpc::process
