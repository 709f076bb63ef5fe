#include "recording/files/nearest.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bundle/option_words.hpp"
#include "recording/capture/kernel_names.hpp"
#include "recording/files/folder.hpp"

namespace clpc::recording {
namespace {

using Words = std::vector<std::string>;

Words option_words(const Recipe& recipe) {
  Words words;
  for (const Unit& unit : recipe.units) {
    for (const bundle::BuildOption& option : bundle::parse_options(unit.options)) {
      words.push_back(option.written);
    }
  }
  const Words linking = base::split(recipe.link_options.value_or(""));
  words.insert(words.end(), linking.begin(), linking.end());
  return words;
}

Words only_in(Words first, const Words& second) {
  const auto is_shared = [&](const std::string& word) {
    return std::count(second.begin(), second.end(), word) != 0;
  };
  first.erase(std::remove_if(first.begin(), first.end(), is_shared), first.end());
  return first;
}

std::size_t shared_start(const std::string& left, const std::string& right) {
  return static_cast<std::size_t>(
      std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin());
}

/// From 0 to 1: how much of the longer text the two share at their starts and their ends.
double likeness(const std::string& left, const std::string& right) {
  const auto shared_end = static_cast<std::size_t>(
      std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first -
      left.rbegin());
  const std::size_t longer = std::max({left.size(), right.size(), std::size_t{1}});
  return static_cast<double>(std::min(shared_start(left, right) + shared_end, longer)) /
         static_cast<double>(longer);
}

std::string line_difference(const std::string& name, const std::string& wanted,
                            const std::string& recorded) {
  const std::string before = wanted.substr(0, shared_start(wanted, recorded));
  const std::size_t begin = before.rfind('\n') + 1;
  const auto line_of = [&](const std::string& text) {
    return "'" + base::trimmed(text.substr(begin, text.find('\n', begin) - begin)).substr(0, 200) +
           "'";
  };
  return "line " + std::to_string(std::count(before.begin(), before.end(), '\n') + 1) + " of " +
         name + " is " + line_of(wanted) + ", and was " + line_of(recorded);
}

std::string text_difference(const Unit& wanted, const Unit& recorded) {
  if (wanted.text != recorded.text) {
    return wanted.is_spirv ? "this build's SPIR-V differs"
                           : line_difference("this build's source", wanted.text, recorded.text);
  }
  for (std::size_t i = 0; i < std::min(wanted.headers.size(), recorded.headers.size()); ++i) {
    if (const Header& header = wanted.headers[i]; header.text != recorded.headers[i].text) {
      return line_difference("'" + header.name + "'", header.text, recorded.headers[i].text);
    }
  }
  for (const auto& [path, file] : wanted.files) {
    const std::string name = "'" + wanted.with_paths(path) + "'";
    const auto other = recorded.files.find(path);
    if (other == recorded.files.end()) {
      return "this build can include " + name + ", which was not there";
    }
    if (file.text != other->second.text) {
      return line_difference(name, file.text, other->second.text);
    }
  }
  for (const auto& [path, file] : recorded.files) {
    if (wanted.files.count(path) == 0) {
      return "'" + wanted.with_paths(path) + "' is gone";
    }
  }
  return wanted.constants != recorded.constants ? "this build's specialisation constants differ"
                                                : "";
}

std::string difference(const Recipe& wanted, const Recipe& recorded) {
  const Words added = only_in(option_words(wanted), option_words(recorded));
  const Words dropped = only_in(option_words(recorded), option_words(wanted));
  const auto listed = [&](const Words& words) {
    return "'" + wanted.units[0].with_paths(base::join(words, " ")) + "'";
  };
  if (!added.empty() || !dropped.empty()) {
    return dropped.empty() ? "this build also has " + listed(added)
           : added.empty()
               ? "this build lacks " + listed(dropped)
               : "this build has " + listed(added) + " in the place of " + listed(dropped);
  }
  for (std::size_t i = 0; i < std::min(wanted.units.size(), recorded.units.size()); ++i) {
    if (std::string found = text_difference(wanted.units[i], recorded.units[i]); !found.empty()) {
      return found;
    }
  }
  return "this build has other headers or units, or its options in another order or spacing";
}

}  // namespace

std::vector<Recorded> read_all(const std::vector<std::string>& folders) {
  std::vector<Recorded> all;
  for (const std::string& folder : folders) {
    try {
      for (const Location& program : programs_in(folder)) {
        all.push_back(read_recorded(program));
      }
    } catch (const Error&) {
      continue;
    }
  }
  return all;
}

Nearest find_nearest(const std::vector<Recorded>& recorded, const Recipe& wanted) {
  Nearest nearest{"", "", guess_kernel_names(wanted.units)};
  const Words options = option_words(wanted);
  const Recorded* best = nullptr;
  double best_score = 0.5;
  for (const Recorded& each : recorded) {
    const Words kernels = each.kernel_names();
    const bool shares_kernel = only_in(kernels, nearest.kernels).size() < kernels.size();
    const Words others = option_words(each.recipe);
    const std::size_t changes = only_in(options, others).size() + only_in(others, options).size();
    const double score = likeness(wanted.units[0].text, each.recipe.units[0].text) +
                         (shares_kernel ? 0.6 : 0) - static_cast<double>(changes) / 1000;
    if (each.recipe.key() == wanted.key()) {
      return {"", "", kernels};
    }
    if (score > best_score) {
      best = &each;
      best_score = score;
    }
  }
  if (best != nullptr) {
    nearest.key = best->recipe.key();
    nearest.difference = difference(wanted, best->recipe);
  }
  return nearest;
}

}  // namespace clpc::recording
