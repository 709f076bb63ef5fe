#include "base/process/job.hpp"

namespace clpc::process {
namespace {

std::vector<JobFunction>& job_functions() {
  static std::vector<JobFunction> all;
  return all;
}

}  // namespace

std::size_t enlist(JobFunction function) {
  job_functions().push_back(function);
  return job_functions().size() - 1;
}

Job job_from(std::string message) {
  Job::Work work = [message](std::ostream& log) {
    std::string_view bytes = message;
    const JobFunction function = job_functions().at(base::packing::take_number(bytes));
    return function(bytes, log);
  };
  return {std::move(work), std::move(message)};
}

}  // namespace clpc::process
