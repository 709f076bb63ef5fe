#include "base/process/inheritance.hpp"

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"

namespace clpc::process {

Inheritance::~Inheritance() {
  for (const auto& [variable, value] : earlier_) {
    value.empty() ? base::unset_environment(variable) : base::set_environment(variable, value);
  }
  forget_library();
}

std::string Inheritance::listable(const std::string& path) {
  return aliases_.emplace_back(SharedFile::listable(path)).path();
}

void Inheritance::put_first(const char* variable, const std::string& path) {
  const std::string earlier = earlier_.emplace_back(variable, base::environment(variable)).second;
  std::vector<std::string> values = base::split(earlier, base::system::list_separator);
  values.erase(std::remove(values.begin(), values.end(), path), values.end());
  values.insert(values.begin(), listable(path));
  base::set_environment(variable, base::join(values, base::system::list_separator));
}

}  // namespace clpc::process
