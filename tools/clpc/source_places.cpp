#include "tools/clpc/source_places.hpp"

#include <filesystem>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compiler/checks/syntax/suppressions.hpp"
#include "source/reading.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using compiler::checks::Suppression;
using Lines = std::map<unsigned, std::string>;

struct SourceFile {
  std::string name;
  Lines lines = {};
  std::vector<Suppression> suppressions = {};
};

template <class Visit>
void for_each_line(const std::string& text, Visit visit) {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    visit(text.substr(start, end - start));
    start = end + 1;
  }
}

SourceFile read_source(std::string name, const std::string& bytes) {
  const std::string text = source::normalised(bytes);
  SourceFile file{std::move(name), {}, compiler::checks::find_suppressions(text)};
  for_each_line(
      text, [&](std::string line) { file.lines.emplace(file.lines.size() + 1, std::move(line)); });
  return file;
}

/// What a text has of a file that it names by `#line`, as a bundle's source image does.
Lines quoted_lines(const std::string& text, const std::string& name) {
  constexpr std::string_view directive = "#line ";
  Lines lines;
  bool is_within = false;
  unsigned number = 0;
  for_each_line(text, [&](std::string line) {
    if (line.starts_with(directive)) {
      number = static_cast<unsigned>(std::strtoul(&line[directive.size()], nullptr, 10));
      if (base::contains(line, "\"")) {
        is_within = base::contains(line, '"' + name + '"');
      }
    } else if (const unsigned own = number++; is_within && lines[own].empty()) {
      lines[own] = std::move(line);
    }
  });
  return lines;
}

SourceFile find_source(const std::string& path, const sanitizer::Request& request) {
  for (std::size_t i = 0; i < request.units.size(); ++i) {
    const std::string folder = laid_out_units + ("/" + std::to_string(i) + "/");
    std::vector<sanitizer::NamedText> texts = request.units[i].headers;
    texts.push_back({sanitizer::unnamed_source, request.units[i].text});
    for (const auto& [name, text] : texts) {
      if (fs::path{path}.lexically_normal() == fs::path{folder + name}.lexically_normal()) {
        return read_source(name, text);
      }
    }
  }
  std::vector<std::string> folders = request.settings.source_folders;
  folders.emplace(folders.begin(), "");
  for (const fs::path folder : folders) {
    if (std::error_code ignored; fs::is_regular_file(folder / path, ignored)) {
      return read_source((folder / path).lexically_normal(), base::read_file(folder / path));
    }
  }
  SourceFile file{path};
  for (const sanitizer::Unit& unit : request.units) {
    file.lines.merge(quoted_lines(unit.text, path));
  }
  return file;
}

}  // namespace

void complete_places(sanitizer::Plan& plan, const sanitizer::Request& request) {
  constexpr std::size_t longest_line = 4096;
  std::map<std::string, SourceFile> files;
  const auto complete = [&](sanitizer::Place& place) {
    if (!files.contains(place.file)) {
      files[place.file] = find_source(place.file, request);
    }
    SourceFile& file = files[place.file];
    place.file = file.name;
    place.text = file.lines[place.line].substr(0, longest_line);
    for (const sanitizer::FaultKind& kind : sanitizer::fault_kinds()) {
      place.ignored.set(kind.fault,
                        std::ranges::any_of(file.suppressions, [&](const Suppression& comment) {
                          return comment.covers(place.line, kind.name);
                        }));
    }
  };
  complete(plan.place);
  for (sanitizer::Site& site : plan.sites) {
    complete(site.place);
  }
}

}  // namespace clpc::tools
