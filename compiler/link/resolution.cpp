#include "compiler/link/resolution.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"

namespace clpc::compiler {
namespace {

struct Occurrence {
  std::size_t file;
  const Symbol* symbol;
};

/// For each file, the keys that mean the same as in other files.
using Kept = std::vector<std::set<std::string>>;

/// Files can reach one header by different paths.
bool is_same_place(const Symbol& left, const Symbol& right) {
  const auto tail = [](const std::string& place) { return place.substr(place.rfind('/') + 1); };
  return tail(left.location) == tail(right.location);
}

/// The occurrences that are one function or variable. Those left out are copies, such as a header's
/// `inline` functions and constants, and each file goes on using its own.
std::vector<Occurrence> join(std::vector<Occurrence> all, std::ostream& log) {
  const auto defines = [](const Occurrence& each) { return each.symbol->defined; };
  if (std::ranges::count_if(all, defines) < 2) {
    return all;
  }
  const bool is_imported = !std::ranges::all_of(all, defines);
  const Symbol& chosen = *std::ranges::min(all, {}, [](const Occurrence& each) {
                            const Symbol& symbol = *each.symbol;
                            return std::tuple{!symbol.defined, !symbol.is_kernel, symbol.is_inline,
                                              symbol.conditional};
                          }).symbol;
  const auto is_copy = [&](const Occurrence& each) {
    const Symbol& symbol = *each.symbol;
    return symbol.defined && &symbol != &chosen && !symbol.is_kernel && !symbol.is_writable &&
           (symbol.is_inline || is_same_place(symbol, chosen) ||
            (symbol.is_constant && !is_imported));
  };
  std::erase_if(all, is_copy);
  for (const Occurrence& each : all) {
    // Conditional ones may exclude each other. Where they do not, the compiler says so.
    if (each.symbol->defined && each.symbol != &chosen && !each.symbol->conditional &&
        !chosen.conditional) {
      report_clash(fmt::format("'{}' is defined in two files; make it static, or define it in one",
                               chosen.name),
                   chosen.location, each.symbol->location, log);
    }
  }
  return all.size() > 1 || chosen.is_kernel ? all : std::vector<Occurrence>{};
}

Kept find_kept(const std::vector<Symbols>& files, std::ostream& log) {
  std::map<std::string, std::vector<Occurrence>> externals;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const auto& [key, symbol] : files[file].table) {
      if (symbol.external) {
        externals[key].push_back({file, &symbol});
      }
    }
  }
  Kept kept(files.size());
  for (const auto& [key, all] : externals) {
    const std::vector<Occurrence> joined = join(all, log);
    for (const auto& [file, symbol] : joined) {
      kept[file].insert(key);
      if (joined.size() > 1) {
        kept[file].insert(symbol->types.begin(), symbol->types.end());
      }
    }
  }
  return kept;
}

}  // namespace

std::vector<Resolution> resolve(const std::vector<Symbols>& files, std::ostream& log) {
  const Kept kept = find_kept(files, log);
  std::vector<Resolution> resolutions(files.size());
  std::map<std::string, const Symbol*> types;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const auto& [key, symbol] : files[file].table) {
      if (!kept[file].contains(key)) {
        if (symbol.owner.empty() || !kept[file].contains(symbol.owner)) {
          resolutions[file].own.insert(key);
        }
      } else if (!symbol.layout.empty() && !types.emplace(key, &symbol).second) {
        const Symbol& first = *types[key];
        if (first.layout != symbol.layout) {
          report_clash(fmt::format("'{}' differs between two files that pass it to each other",
                                   symbol.reference),
                       first.location, symbol.location, log);
        }
        resolutions[file].repeated.insert(key);
      }
    }
  }
  return resolutions;
}

void report_clash(const std::string& message, const std::string& first, const std::string& second,
                  std::ostream& log) {
  log << fmt::format("{}: error: {}\n{}: note: the other definition is here\n", second, message,
                     first);
  throw base::ReportedFailure{};
}

}  // namespace clpc::compiler
