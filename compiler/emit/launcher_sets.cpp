#include "compiler/emit/launcher_sets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "compiler/emit/names.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler {
namespace {

using Words = std::vector<std::string>;

/// `NAME=VALUE` for each of the names.
Words definitions_of(const bundle::Variant& variant, const Words& names) {
  Words found;
  for (const bundle::Setting& definition : variant.definitions) {
    if (std::ranges::count(names, definition.name) != 0) {
      found.push_back(definition.name + "=" + definition.value);
    }
  }
  return found;
}

bool settle_signatures(const bundle::Contents& contents, const Words& names) {
  std::map<Words, std::string> digests;
  return std::ranges::all_of(contents.variants, [&](const bundle::Variant& variant) {
    return digests.emplace(definitions_of(variant, names), variant.interface_digest)
               .first->second == variant.interface_digest;
  });
}

/// Names that are enough to tell the signatures, none of them spare. Earlier ones are preferred.
Words typed_names(const bundle::Contents& contents) {
  Words names;
  for (const bundle::Setting& definition : contents.variants.front().definitions) {
    names.push_back(definition.name);
  }
  for (std::size_t i = names.size(); i-- > 0;) {
    Words fewer = names;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (settle_signatures(contents, fewer)) {
      names = std::move(fewer);
    }
  }
  return names;
}

}  // namespace

std::vector<LauncherSet> launcher_sets(const bundle::Contents& contents,
                                       const std::vector<bundle::Setting>& comments) {
  const Words names = typed_names(contents);
  std::vector<LauncherSet> sets;
  std::map<Words, std::size_t> places;
  Words scopes;
  for (const bundle::Variant& variant : contents.variants) {
    Words lines = definitions_of(variant, names);
    const auto [place, fresh] = places.emplace(lines, sets.size());
    if (!fresh) {
      // The comments give a required size only if all variants have it.
      for (Signature& kernel : sets[place->second].interface.kernels) {
        const auto same_kernel =
            std::ranges::find(variant.kernels, kernel.name, &bundle::Kernel::name);
        if (same_kernel == variant.kernels.end() ||
            same_kernel->required_size != kernel.required_size) {
          kernel.required_size = {};
        }
      }
      continue;
    }
    const std::string definitions = base::join(lines, " ");
    scopes.push_back(identifier_for_stem(definitions));
    Words values;
    for (const std::string& line : lines) {
      values.push_back(line.substr(line.find('=') + 1));
    }
    lines.insert(lines.begin(), variant.interface_digest);
    sets.push_back({"", definitions, values, read_interface(variant), base::join(lines, "\n")});
    for (Signature& kernel : sets.back().interface.kernels) {
      const auto comment = std::ranges::find(comments, kernel.name, &bundle::Setting::name);
      kernel.comment = comment != comments.end() ? comment->value : "";
    }
  }
  scopes = host_names(scopes);
  for (std::size_t i = 0; sets.size() > 1 && i < sets.size(); ++i) {
    sets[i].scope = scopes[i];
  }
  return sets;
}

std::string scopes_of(const std::vector<LauncherSet>& sets) {
  std::string text;
  for (const LauncherSet& set : sets) {
    text += " " + set.scope;
  }
  return text;
}

}  // namespace clpc::compiler
