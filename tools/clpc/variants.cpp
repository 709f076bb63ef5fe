#include "tools/clpc/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "devices/vendors.hpp"

namespace clpc::tools {
namespace {

using base::setup_failure;
using bundle::Setting;

/// Splits outside brackets and quotes, so that `(int2)(1,2)` stays one value.
std::vector<std::string> split_values(const std::string& text, char separator) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == separator && depth == 0 && quote == 0) {
      values.emplace_back();
      continue;
    }
    values.back() += letter;
    if (quote != 0 && letter == '\\' && i + 1 < text.size()) {
      values.back() += text[++i];
    } else if (quote != 0) {
      if (letter == quote) {
        quote = '\0';
      }
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else {
      depth += base::contains("([{", {&letter, 1}) ? 1 : 0;
      depth -= base::contains(")]}", {&letter, 1}) ? 1 : 0;
    }
  }
  std::ranges::transform(values, values.begin(), base::trimmed);
  return values;
}

std::vector<Definitions> parse_alternatives(const std::string& option) {
  const auto refuse = [&](const std::string& why) {
    return setup_failure(fmt::format("'--variant {}' {}", option, why));
  };
  const std::size_t equals = option.find('=');
  if (equals == std::string::npos) {
    throw refuse("is not NAME=A,B or NAME:OTHER=A:X,B:Y");
  }
  const std::vector<std::string> names = split_values(option.substr(0, equals), ':');
  std::vector<Definitions> alternatives;
  std::set<std::vector<std::string>> seen;
  for (const std::string& text : split_values(option.substr(equals + 1), ',')) {
    const std::vector<std::string> values =
        names.size() == 1 ? std::vector{text} : split_values(text, ':');
    if (values.size() != names.size() || std::ranges::count(values, "") != 0) {
      throw refuse(text.empty() ? "has an empty value"
                                : fmt::format("needs a value for each name in '{}'", text));
    }
    if (!seen.insert(values).second) {
      throw refuse("has '" + text + "' twice");
    }
    Definitions& definitions = alternatives.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) {
      definitions.push_back(bundle::checked_definition(names[i], values[i]));
    }
  }
  return alternatives;
}

base::Failure too_many_variants() {
  return setup_failure(
      fmt::format("--variant gives more than the limit of {} variants", max_variants));
}

/// Empty if the option is for all.
std::string target_of(const std::string& option) {
  const std::size_t at = option.find('@');
  return at < option.find('=') ? option.substr(0, at) : "";
}

std::vector<std::string> options_for(const std::vector<std::string>& options,
                                     const std::string& target) {
  std::vector<std::string> chosen = options;
  std::erase_if(chosen, [](const std::string& each) { return !target_of(each).empty(); });
  for (const std::string& option : options) {
    const std::string own = target_of(option);
    if (own.empty()) {
      continue;
    }
    if (!base::has_word("nvidia amd intel", own.substr(0, own.find(':')))) {
      throw setup_failure("'--variant " + option +
                          "' names no GPU target; use one like nvidia or amd:gfx1030");
    }
    const std::string values = option.substr(own.size() + 1);
    parse_alternatives(values);
    const std::string names = values.substr(0, values.find('=') + 1);
    const auto general = std::ranges::find_if(
        chosen, [&](const std::string& each) { return each.starts_with(names); });
    if (general == chosen.end()) {
      throw setup_failure(fmt::format(
          "'--variant {}' needs a '--variant {}...' for all other devices", option, names));
    }
    if (compiler::is_named_under(target, own)) {
      *general = values;
    }
  }
  return chosen;
}

compiler::LocalSize parse_local_size(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string size = equals == std::string::npos ? "" : text.substr(equals + 1);
  const std::vector<std::string> sides = base::split(size, "x");
  compiler::LocalSize result{text.substr(0, equals), {1, 1, 1}};
  bool valid = !sides.empty() && sides.size() <= 3 && base::join(sides, "x") == size;
  for (std::size_t i = 0; valid && i < sides.size(); ++i) {
    std::uint16_t side = 0;
    const char* end = sides[i].data() + sides[i].size();
    valid = std::from_chars(sides[i].data(), end, side).ptr == end && side != 0;
    result.size[i] = side;
  }
  if (!valid) {
    throw base::setup_failure("--local-size takes KERNEL=64, KERNEL=16x16 or KERNEL=8x8x4, not '" +
                              text + "'");
  }
  return result;
}

}  // namespace

std::vector<compiler::LocalSize> parse_local_sizes(const std::vector<std::string>& options) {
  std::vector<compiler::LocalSize> sizes;
  std::ranges::transform(options, std::back_inserter(sizes), parse_local_size);
  return sizes;
}

std::vector<Definitions> parse_variants(const std::vector<std::string>& options,
                                        const std::string& target) {
  std::vector<Definitions> variants(1);
  std::set<std::string> names;
  for (const std::string& option : options_for(options, target)) {
    const std::vector<Definitions> alternatives = parse_alternatives(option);
    for (const Setting& definition : alternatives[0]) {
      if (!names.insert(definition.name).second) {
        throw setup_failure("--variant names '" + definition.name + "' twice");
      }
    }
    if (variants.size() * alternatives.size() > max_variants) {
      throw too_many_variants();
    }
    std::vector<Definitions> product;
    for (const Definitions& earlier : variants) {
      for (const Definitions& alternative : alternatives) {
        Definitions& both = product.emplace_back(earlier);
        both.insert(both.end(), alternative.begin(), alternative.end());
      }
    }
    variants = std::move(product);
  }
  return variants;
}

std::vector<std::string> targets_with_own_values(const std::vector<std::string>& options) {
  std::vector<std::string> targets;
  std::ranges::transform(options, std::back_inserter(targets), target_of);
  std::erase(targets, "");
  return targets;
}

void plan_variants(compiler::Plan& plan, const std::vector<std::string>& options) {
  const std::vector<Definitions> general = plan.variants = parse_variants(options);
  for (compiler::PlannedTarget& planned : plan.targets) {
    if (!planned.target->vendor().empty()) {
      // That of a device's file has more words.
      planned.variants = parse_variants(options, base::split(planned.target->name())[0]);
      planned.has_own_default = planned.variants != general;
    }
    for (const Definitions& definitions : planned.variants) {
      if (std::ranges::count(plan.variants, definitions) == 0) {
        plan.variants.push_back(definitions);
      }
    }
  }
  if (plan.variants.size() > max_variants) {
    throw too_many_variants();
  }
}

VendorDefinitions parse_vendor_macros(const std::vector<std::string>& options,
                                      const Definitions& variant) {
  std::vector<std::string> known;
  for (const devices::Vendor& vendor : devices::vendors) {
    known.emplace_back(vendor.name);
  }
  VendorDefinitions result;
  for (const std::string& option : options) {
    const std::size_t colon = option.find(':');
    const std::string vendor = base::lower_case(option.substr(0, colon));
    if (colon == std::string::npos || std::ranges::count(known, vendor) == 0) {
      throw setup_failure(
          fmt::format("--vendor-define takes VENDOR:NAME[=VALUE], not '{}'; the vendors are {}",
                      option, base::join(known, ", ")));
    }
    const Setting definition = bundle::parse_definition(option.substr(colon + 1));
    if (std::ranges::count(variant, definition.name, &Setting::name) != 0) {
      throw setup_failure("both --variant and --vendor-define define '" + definition.name + "'");
    }
    result[vendor].push_back(definition);
  }
  return result;
}

}  // namespace clpc::tools
