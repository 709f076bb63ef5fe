#include "base/process/child.hpp"

#include <algorithm>
#include <iostream>
#include <list>
#include <thread>

#include "base/text.hpp"

namespace clpc::process {
namespace {

/// One of these ends the result. Without it, something called `exit` in the middle of the work.
constexpr char plain_mark = '.';
constexpr char reported_mark = '!';

}  // namespace

std::string contents_of(std::FILE* file) {
  std::fseek(file, 0, SEEK_END);
  std::string bytes(static_cast<std::size_t>(std::max(std::ftell(file), 0L)), '\0');
  std::fseek(file, 0, SEEK_SET);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  return bytes;
}

int do_job(const Job& job, std::FILE* result_file) {
  std::string result;
  char end_mark = plain_mark;
  base::Status status = base::Status::success;
  try {
    result = job.work(std::cerr);
  } catch (const std::exception& error) {
    result = error.what();
    status = base::status_of(error);
    end_mark = base::is_reported(error) ? reported_mark : plain_mark;
  }
  if (std::fwrite(result.data(), 1, result.size(), result_file) == result.size() &&
      std::fflush(result_file) == 0) {
    std::fputc(end_mark, result_file);
  } else {
    std::perror("clpc: error: cannot write a temporary file");
    std::abort();
  }
  std::fflush(nullptr);
  return static_cast<int>(status);
}

std::string Outcome::failure_text(const std::string& program) const {
  return program + " " + (accident.empty() ? "failed" : accident) + ":\n" + base::trimmed(output);
}

std::string Outcome::take(std::ostream& log, const std::string& subject) {
  log << output;
  if (!accident.empty()) {
    throw base::kernel_failure(subject + " " + accident);
  }
  if (exit_code != 0) {
    const base::Status status =
        exit_code == 1 ? base::Status::bad_kernels : base::Status::bad_setup;
    if (is_reported) {
      throw base::ReportedFailure{status};
    }
    throw base::Failure{status, result};
  }
  return std::move(result);
}

Child::Child(const Job& job)
    : result_{temporary_file()},
      output_{temporary_file()},
      id_{start_job(job, result_.get(), output_.get())} {}

Child::Child(const std::vector<std::string>& command)
    : output_{temporary_file()}, id_{start_program(command, output_.get())} {}

Child::~Child() {
  if (id_ != 0) {
    stop(id_);
  }
}

Outcome Child::wait(TimeLimit limit) {
  Outcome outcome;
  std::optional<Ending> ending;
  while (!(ending = wait_for(id_, !limit, result_ != nullptr))) {
    if (limit && std::chrono::steady_clock::now() - start_ > *limit) {
      outcome.accident = "did not finish in " + std::to_string(limit->count()) + " s";
      outcome.output = contents_of(output_.get());
      return outcome;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  id_ = 0;
  outcome.output = contents_of(output_.get());
  outcome.result = result_ ? contents_of(result_.get()) : "";
  outcome.exit_code = ending->exit_code;
  if (!ending->accident.empty()) {
    outcome.accident = ending->accident;
  } else if (!result_) {
    outcome.is_reported = true;
  } else if (outcome.result.empty()) {
    outcome.accident = "stopped with exit status " + std::to_string(outcome.exit_code);
  } else {
    outcome.is_reported = outcome.result.back() == reported_mark;
    outcome.result.pop_back();
  }
  return outcome;
}

void Pool::run(std::size_t count, const std::function<Job(std::size_t)>& job_of,
               const std::function<void(std::size_t, Outcome)>& ended) const {
  std::list<std::pair<std::size_t, Child>> running;
  for (std::size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < at_once) {
      running.emplace_back(next, job_of(next));
      ++next;
      continue;
    }
    if (before_waiting) {
      before_waiting(running.front().first);
    }
    std::vector<ProcessId> ids;
    for (const auto& [task, child] : running) {
      ids.push_back(child.id());
    }
    // The oldest reaches a time limit first. It also stands in for a child that was inherited.
    const ProcessId id = limit ? 0 : await_any(ids);
    auto chosen = std::find_if(running.begin(), running.end(),
                               [&](const auto& each) { return each.second.id() == id; });
    if (chosen == running.end()) {
      chosen = running.begin();
    }
    ended(chosen->first, chosen->second.wait(limit));
    running.erase(chosen);
  }
}

}  // namespace clpc::process
