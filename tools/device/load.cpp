#include "runtime/loading/load.hpp"

#include <chrono>

#include "base/failure.hpp"
#include "bundle/definitions.hpp"
#include "clpc/error.hpp"
#include "clpc/queue.hpp"
#include "devices/fit.hpp"
#include "tools/device/commands.hpp"
#include "tools/device/printing.hpp"

namespace clpc::device_tool {
namespace {

/// For launchers if it can, since what the cache then keeps serves every program.
detail::Loaded load_for_any_program(const std::string& name, detail::Request request) {
  try {
    return detail::load_best(name, request);
  } catch (const Error&) {
    if (request.added_definitions().empty()) {
      throw;
    }
  }
  request.has_launchers = false;
  return detail::load_best(name, request);
}

Json load_variant(const std::string& name, const bundle::Variant& variant, const Options& options,
                  const Queue& queue) {
  const auto start = std::chrono::steady_clock::now();
  detail::Loaded loaded;
  try {
    loaded = load_for_any_program(
        name, {variant, options, queue.context(), detail::LiveDevice::of(queue.device().native())});
  } catch (const Error& error) {
    throw base::kernel_failure(error.what());
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  Json report{{"device", queue.device().name()}, {"definitions", Json::object()},
              {"image", loaded.image},           {"kernels", Json::array()},
              {"milliseconds", time.count()},    {"skipped", Json::array()}};
  for (const bundle::Setting& definition : variant.definitions) {
    report["definitions"][definition.name] = definition.value;
  }
  for (const Options::Definition& definition : options.definitions()) {
    report["definitions"][definition.name] = definition.value;
  }
  for (std::size_t i = 0; i < variant.kernels.size(); ++i) {
    if (loaded.built.kernels[i].exists) {
      report["kernels"].push_back(variant.kernels[i].name);
    }
  }
  for (const detail::Skipped& skipped : loaded.skipped) {
    report["skipped"].push_back({{"image", skipped.image}, {"reason", skipped.reason}});
  }
  return report;
}

void print(const Json& report, bool with_definitions, std::ostream& out) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  if (with_definitions) {
    out << "variant";
    for (const auto& [name, value] : report["definitions"].items()) {
      out << ' ' << name << '=' << text(value);
    }
    out << '\n';
  }
  for (const Json& skipped : report["skipped"]) {
    out << "passed over " << text(skipped["image"]) << ": " << text(skipped["reason"]) << '\n';
  }
  const std::size_t count = report["kernels"].size();
  out.precision(1);
  out << "loaded " << text(report["image"]) << " on '" << text(report["device"]) << "': " << count
      << (count == 1 ? " kernel in " : " kernels in ") << std::fixed
      << report["milliseconds"].get<double>() << " ms\n";
}

}  // namespace

void load(const Arguments& arguments, std::ostream& out) {
  const bundle::Contents contents = bundle::open_contents(arguments.bundles.front());
  Options options;
  for (const std::string& definition : arguments.definitions) {
    const auto [name, value] = bundle::parse_definition(definition);
    options.define(name, value);
  }
  const Queue queue{arguments.selector};
  const bundle::Variant& chosen =
      detail::choose_variant(contents, nullptr, options, queue.device().native());

  Json reports = Json::array();
  for (const bundle::Variant& variant : contents.variants) {
    const std::string lack =
        missing_feature(variant, detail::LiveDevice::of(queue.device().native()));
    if (arguments.all_variants && &variant != &chosen && !lack.empty()) {
      out << (arguments.json ? ""
                             : "left out the variant " + definitions_text(variant.definitions) +
                                   ": " + lack + "\n");
    } else if (arguments.all_variants || &variant == &chosen) {
      reports.push_back(load_variant(contents.name, variant, options, queue));
      if (!arguments.json) {
        print(reports.back(), contents.variants.size() > 1, out);
      }
    }
  }
  if (arguments.json) {
    Json report = reports.front();
    if (arguments.all_variants) {
      report["variants"] = reports;
    }
    out << json_text(report) << '\n';
  }
}

}  // namespace clpc::device_tool
