#include "cache/key.hpp"

#include "cache/identity.hpp"
#include "format/hash.hpp"
#include "system/text.hpp"
#include "targets/source/flatten.hpp"

namespace clpc::compiler {
namespace {

/// Values with their lengths, so that no two runs of them give the same bytes.
class Key {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (write(values), ...);
  }

  std::string digest() const { return format::digest(bytes_); }

 private:
  void write(const std::string& text) { bytes_ += std::to_string(text.size()) + ":" + text; }
  void write(std::size_t number) { bytes_ += std::to_string(number) + ";"; }
  void write(const format::Setting& setting) { add(setting.name, setting.value); }
  void write(const Macro& macro) { add(macro.name, macro.value); }
  void write(const LocalSize& size) { add(size.kernel, size.size); }

  void write(const std::optional<std::string>& text) { add(text.has_value(), text.value_or("")); }

  template <class First, class Second>
  void write(const std::pair<First, Second>& pair) {
    add(pair.first, pair.second);
  }

  template <std::ranges::sized_range Range>
  void write(const Range& range) {
    write(range.size());
    for (const auto& element : range) {
      write(element);
    }
  }

  std::string bytes_;
};

// The bindings below stop compiling when a struct gains a member, which the key must then cover.

void add_options(Key& key, const SourceOptions& options, const FlatSource& source) {
  const auto& [language, macros, include_folders, forced_includes, opencl_options,
               extension_changes, warning_options, check_options, prefix_maps, optimisation, debug,
               colour] = options;
  key.add(language.name, macros, include_folders, forced_includes, opencl_options,
          extension_changes, warning_options, check_options, optimisation, debug, colour);
  // The text has the files' mapped names. Leaving the maps out lets build folders share entries.
  if (debug || detail::contains(source.text, "_FILE")) {
    key.add(prefix_maps);
  }
}

}  // namespace

std::string plan_key(const Plan& plan, const ToolSettings& tools) {
  const auto& [targets, with_source, variants, vendor_definitions, local_sizes, one_of_several] =
      plan;
  const std::string identity = own_identity();
  if (identity.empty()) {
    return {};
  }
  Key key;
  key.add(identity, source_date(), tools.verbose, with_source, variants, vendor_definitions,
          local_sizes, one_of_several && !local_sizes.empty());
  for (const auto& [target, environment, is_default] : targets) {
    key.add(target->name(), target->tool_identity(), is_default, environment.triple,
            environment.clang_options, environment.extensions, environment.macros);
  }
  return key.digest();
}

std::string program_key(const std::string& name, const std::vector<Input>& inputs) {
  Key key;
  key.add(name);
  for (const Input& input : inputs) {
    const FlatSource source = flatten(input, {});
    key.add(source.text, source.files);
    add_options(key, input.options, source);
  }
  return key.digest();
}

}  // namespace clpc::compiler
