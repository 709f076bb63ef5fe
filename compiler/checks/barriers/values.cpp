#include "compiler/checks/barriers/values.hpp"

namespace clpc::compiler::checks::barriers {
namespace {

/// Casts in a loop could make a path grow without end.
constexpr std::size_t max_path_size = 48;

}  // namespace

Fact combined(Fact first, const Fact& second) {
  if (second.spread > first.spread) {
    first.spread = second.spread;
    first.origin = second.origin;
  }
  first.identity = Identity::unknown;
  first.dimension = 0;
  first.tile.reset();
  first.targets.insert(second.targets.begin(), second.targets.end());
  return first;
}

Fact summary(const Value& value) {
  if (value.size() == 1 && value.contains("")) {
    return value.begin()->second;
  }
  Fact all;
  for (const auto& [path, fact] : value) {
    all = combined(std::move(all), fact);
  }
  return all;
}

Value whole(const Fact& fact) {
  return fact == Fact{} ? Value{} : Value{{"", fact}};
}

Value part_of(const Value& value, const Path& path) {
  Value part;
  for (const auto& [place, fact] : value) {
    if (place.starts_with(path) || path.starts_with(place)) {
      const Path rest = place.size() > path.size() ? place.substr(path.size()) : "";
      const auto [entry, fresh] = part.emplace(rest, fact);
      if (!fresh) {
        entry->second = combined(entry->second, fact);
      }
    }
  }
  return part;
}

Value depending_on(Value value, const Fact& cause, const Path& part) {
  if (cause.spread != Spread::none) {
    value[part] = combined(value[part], {cause.spread, cause.origin});
  }
  return value;
}

void merge(Value& all, const Value& other) {
  for (auto& [path, fact] : all) {
    const auto same_path = other.find(path);
    if (same_path == other.end() || same_path->second != fact) {
      const Fact theirs = same_path != other.end() ? same_path->second : Fact{};
      const Identity identity =
          fact.identity == theirs.identity && fact.dimension == theirs.dimension
              ? fact.identity
              : Identity::unknown;
      const unsigned dimension = identity != Identity::unknown ? fact.dimension : 0;
      fact = combined(fact, theirs);
      fact.identity = identity;
      fact.dimension = dimension;
    }
  }
  for (const auto& [path, fact] : other) {
    if (!all.contains(path)) {
      all[path] = combined({}, fact);
    }
  }
}

void merge(Variables& all, const Variables& other) {
  for (auto& [variable, value] : all) {
    if (!other.contains(variable)) {
      merge(value, {});
    }
  }
  for (const auto& [variable, value] : other) {
    merge(all[variable], value);
  }
}

Value address_within(const Value& address, const Path& path) {
  const Fact before = summary(address);
  if (before.targets.empty()) {
    return path.empty() ? whole(combined({}, before)) : part_of(address, path);
  }
  Fact after{before.spread, before.origin};
  for (Cell cell : before.targets) {
    cell.exact = cell.exact && !path.empty() && cell.path.size() < max_path_size;
    cell.path += cell.exact ? path : "";
    after.targets.insert(std::move(cell));
  }
  return whole(after);
}

Value load(const Variables& variables, const Value& address) {
  const Fact pointer = summary(address);
  if (pointer.targets.empty()) {
    return address;
  }
  Value result;
  for (const Cell& cell : pointer.targets) {
    const auto variable = variables.find(cell.variable);
    Value content = variable != variables.end() ? part_of(variable->second, cell.path) : Value{};
    if (!cell.exact) {
      content = whole(combined({}, summary(content)));
    }
    if (&cell == &*pointer.targets.begin()) {
      result = std::move(content);
    } else {
      merge(result, content);
    }
  }
  return depending_on(std::move(result), pointer);
}

void store(Variables& variables, const Value& address, const Value& value) {
  const Fact pointer = summary(address);
  const Value stored = depending_on(value, pointer);
  for (const Cell& cell : pointer.targets) {
    Value& content = variables[cell.variable];
    if (cell.exact && pointer.targets.size() == 1) {
      std::erase_if(content, [&](const auto& entry) { return entry.first.starts_with(cell.path); });
      for (const auto& [path, fact] : stored) {
        content[cell.path + path] = fact;
      }
    } else {
      content[cell.path] = combined(content[cell.path], summary(stored));
    }
    if (content.empty()) {
      variables.erase(cell.variable);
    }
  }
}

}  // namespace clpc::compiler::checks::barriers
