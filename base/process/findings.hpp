// What this process has found out about the machine: its variables, tools and libraries. Whatever
// is made from those can be used again for as long as each question gets the same answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/packing.hpp"

namespace clpc::process {

struct Question {
  std::string kind;
  std::vector<std::string> subject;

  bool operator==(const Question& other) const {
    return kind == other.kind && subject == other.subject;
  }

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.kind, self.subject);
  }
};

struct Finding {
  Question question;
  std::string answer;
};

/// Adds a finding, unless the question has one already.
void note(Question question, std::string answer);

/// Notes the answer in its packed form, and hands it on.
template <class Answer>
Answer noted(const char* kind, std::vector<std::string> subject, Answer answer) {
  note({kind, std::move(subject)}, base::pack(answer));
  return answer;
}

const std::vector<Finding>& findings();

/// Null if the question was never noted.
const std::string* answer_to(const Question& question);

}  // namespace clpc::process
