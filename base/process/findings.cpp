#include "base/process/findings.hpp"

namespace clpc::process {
namespace {

std::vector<Finding>& all_findings() {
  static std::vector<Finding> all;
  return all;
}

}  // namespace

void note(Question question, std::string answer) {
  if (answer_to(question) == nullptr) {
    all_findings().push_back({std::move(question), std::move(answer)});
  }
}

const std::vector<Finding>& findings() {
  return all_findings();
}

const std::string* answer_to(const Question& question) {
  for (const Finding& finding : all_findings()) {
    if (finding.question == question) {
      return &finding.answer;
    }
  }
  return nullptr;
}

}  // namespace clpc::process
