#include "recording/detours.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::recording {

std::string detour_text(const std::string& path) {
  const std::string rest = path.substr(path.rfind('/', path.find('\\')) + 1);
  if (rest[0] == '\\' || base::contains(rest, "/.") || base::contains(rest, "//")) {
    throw Error{"clpc does not follow the backslashes in '" + rest + "'"};
  }
  // Each slash after the first backslash puts the detour one folder deeper.
  std::string name;
  for (auto count = std::count(rest.begin(), rest.end(), '/'); count > 0; --count) {
    name += "../";
  }
  return "#include \"" + name + base::replaced(rest, "\\", "/") + "\"\n";
}

}  // namespace clpc::recording
