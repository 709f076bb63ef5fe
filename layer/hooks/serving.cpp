#include "layer/hooks/serving.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "base/log.hpp"
#include "recording/files/images.hpp"
#include "recording/files/nearest.hpp"
#include "recording/format_1/unit.hpp"
#include "recording/quotations.hpp"
#include "runtime/loading/machine_cache.hpp"

namespace clpc::layer {
namespace {

using detail::StoredCode;
using recording::Location;
using recording::StepAnswers;

std::atomic<const std::string*> reason_to_stop{nullptr};

/// As the driver would have given them in this process.
StepAnswers answers_here(const StoredCode& code, StepAnswers step, const std::vector<Unit>& units,
                         const std::string& options) {
  if (!code.about.given_options) {
    return recording::with_quotations(std::move(step), units);
  }
  return {step.log, code.about.given_options == options ? step.options : std::nullopt};
}

/// An image that no driver described must not leave the application without what it asked for.
void require_argument_names(const StoredCode& code, cl_program program, const Recipe& recipe) {
  if (!code.about.answers.has_only_names || !recipe.has_option("-cl-kernel-arg-info")) {
    return;
  }
  const std::vector<recording::KernelAnswers> kernels = detail::ask_about_kernels(program);
  if (std::all_of(kernels.begin(), kernels.end(),
                  [](const auto& kernel) { return kernel.arguments.empty(); })) {
    throw Error{"it does not tell its arguments' names, which -cl-kernel-arg-info asks for"};
  }
}

class Server {
 public:
  Server(const Request& request, const Recipe& recipe) : request_{request}, recipe_{recipe} {}

  /// Throws with the reason for a miss.
  std::shared_ptr<const Served> serve() {
    if (const std::string* reason = reason_to_stop;
        reason != nullptr || !request_.obstacle.empty()) {
      throw Error{reason != nullptr ? *reason : request_.obstacle};
    }
    for (cl_device_id device : request_.devices) {
      StoredCode code = find(device);
      StepAnswers& step = code.about.answers.step;
      step = answers_here(code, step, recipe_.units, request_.options);
      served_.parts.push_back({std::move(code), request_.options});
    }
    if (settings().tolerance) {
      served_.recipe = recipe_;
    }
    return std::make_shared<Served>(std::move(served_));
  }

  std::string key_in_format_1() const { return key_in_format_1_; }

 private:
  StoredCode find(cl_device_id device) {
    detail::require_plain_settings(detail::LiveDevice::of(device));
    // If the driver refuses an image, the next is tried.
    const detail::Acceptor accept = [&](const StoredCode& code) { load_if_last(code); };
    const auto in_format_1 = [&] {
      std::optional<Recipe> old = request_.in_format_1(recipe_);
      key_in_format_1_ = old ? old->key() : "";
      return old;
    };
    try {
      return detail::find_code(settings().folders, recipe_, in_format_1, device, accept);
    } catch (const Error&) {
      std::optional<StoredCode> cached =
          uses_cache(device) ? detail::find_cached(recipe_.key(), device, accept) : std::nullopt;
      return cached ? std::move(*cached) : throw;
    }
  }

  void load_if_last(const StoredCode& code) {
    // A folder may have only the bundles. Any file that it does have must be sound.
    if (const Location program{code.folder, code.key};
        !code.folder.empty() && program.has(".json")) {
      read_recorded(program);
    }
    if (code.device == request_.devices.back()) {
      std::vector<StoredCode> codes;
      for (const Served::Part& part : served_.parts) {
        codes.push_back(part.code);
      }
      codes.push_back(code);
      served_.binary_program = detail::load_code(request_.context, codes);
      require_argument_names(code, served_.binary_program.get(), recipe_);
    }
  }

  const Request& request_;
  const Recipe& recipe_;
  Served served_{Served::Kind::executable, request_.kept};
  std::string key_in_format_1_;
};

Event hit_event(const Served& served, std::chrono::steady_clock::time_point start) {
  const StoredCode& code = served.parts.back().code;
  const auto time = std::chrono::steady_clock::now() - start;
  return {EventKind::served,
          code.key,
          code.image,
          code.about.answers.kernel_names(),
          name_of(code.device),
          code.folder,
          static_cast<std::uint64_t>(time / std::chrono::microseconds{1})};
}

Event miss_event(const Request& request, const Recipe* recipe, const std::string& reason) {
  Event miss{EventKind::missed, recipe != nullptr ? recipe->key() : "", reason};
  miss.device = name_of(request.devices[0]);
  if (recipe != nullptr &&
      (settings().is_strict || !settings().events.empty() || base::is_logging())) {
    static const auto& recorded = *new std::vector{recording::read_all(settings().folders)};
    recording::Nearest nearest = find_nearest(recorded, *recipe);
    miss.kernels = std::move(nearest.kernels);
    miss.nearest = std::move(nearest.key);
    miss.difference = std::move(nearest.difference);
  }
  return miss;
}

/// What a miss gives in strict mode.
std::shared_ptr<const Served> refusal(const Event& miss, const Request& request) {
  const std::string reason = miss.detail + (miss.difference.empty() ? "" : "; " + miss.difference);
  std::fprintf(stderr, "clpc: error: the recording cannot serve a build: %s\n", reason.c_str());
  auto served = std::make_shared<Served>(Served{Served::Kind::refused, {}});
  for (cl_device_id device : request.devices) {
    StoredCode& code = served->parts.emplace_back(Served::Part{{}, request.options}).code;
    code.device = device;
    code.about.answers.step.log = "clpc: the recording cannot serve this build: " + reason + "\n";
  }
  return served;
}

bool is_known_to_fail(const std::string& key) {
  return std::any_of(
      settings().folders.begin(), settings().folders.end(),
      [&](const std::string& folder) { return recording::is_known_to_fail({folder, key}); });
}

/// The stored program that has the unit, and the unit's place in it.
std::optional<std::pair<StoredCode, std::size_t>> program_with(const Unit& unit,
                                                               cl_device_id device) {
  const std::string key = unit.key();
  const detail::Acceptor has_unit = [&](const StoredCode& code) {
    const std::vector<std::string>& keys = code.about.unit_keys;
    if (std::count(keys.begin(), keys.end(), key) == 0) {
      throw Error{"it does not have the unit"};
    }
  };
  std::optional<StoredCode> code;
  for (const std::string& folder : settings().folders) {
    for (const Location& program : recording::programs_with_unit(folder, key)) {
      try {
        if (!code) {
          code = detail::find_code({folder}, program.key, device, has_unit);
        }
      } catch (const Error&) {
        continue;
      }
    }
  }
  if (!code && uses_cache(device)) {
    code = detail::find_cached(key, device, has_unit);
  }
  if (!code) {
    return std::nullopt;
  }
  const std::vector<std::string>& keys = code->about.unit_keys;
  return std::pair{
      *code, static_cast<std::size_t>(std::find(keys.begin(), keys.end(), key) - keys.begin())};
}

}  // namespace

Decision decide(const Request& request) {
  const auto start = std::chrono::steady_clock::now();
  std::shared_ptr<const Recipe> recipe;
  std::optional<Server> server;
  std::optional<Event> miss;
  try {
    recipe = std::make_shared<Recipe>(request.capture());
    if (settings().replays) {
      const std::shared_ptr<const Served> served = server.emplace(request, *recipe).serve();
      report(hit_event(*served, start));
      return {served};
    }
  } catch (const std::exception& error) {
    if (!recipe && !settings().record.empty()) {
      report({EventKind::not_recorded, "", error.what()});
    }
    if (settings().replays) {
      miss = miss_event(request, recipe.get(), error.what());
      miss->key_in_format_1 = server ? server->key_in_format_1() : "";
    }
  }
  const bool may_fail = miss && recipe && is_known_to_fail(miss->key);
  if (miss && !may_fail) {
    report(*miss);
    if (settings().is_strict) {
      return {refusal(*miss, request)};
    }
  }
  Decision decision;
  for (cl_device_id device : recipe ? request.devices : DeviceList{}) {
    decision.builds.push_back({device, recipe->key(), recipe, request.options});
  }
  if (may_fail) {
    decision.builds[0].miss_if_built = miss;
  }
  return decision;
}

std::shared_ptr<const Served> serve_object(Compiled& compiled, const std::string& options) {
  auto served = std::make_shared<Served>(Served{Served::Kind::object, {}});
  for (cl_device_id device : compiled.devices) {
    auto found = settings().replays && reason_to_stop == nullptr
                     ? program_with(compiled.units[0], device)
                     : std::nullopt;
    if (!found && !settings().folders.empty() && reason_to_stop == nullptr) {
      if (const std::optional<Unit> old = format_1::unit_for(compiled.units[0])) {
        found = program_with(*old, device);
        compiled.in_format_1 = {*old};
      }
    }
    if (!found) {
      return nullptr;
    }
    const auto& [code, place] = *found;
    const std::vector<StepAnswers>& steps = code.about.answers.units;
    StoredCode& part = served->parts.emplace_back(Served::Part{{}, options}).code;
    part.device = device;
    part.about.answers.step = answers_here(
        code, place < steps.size() ? steps[place] : StepAnswers{}, compiled.units, options);
  }
  return served;
}

void stop_serving(const std::string& reason) {
  if (reason_to_stop == nullptr) {
    reason_to_stop = new std::string{reason};
  }
}

bool uses_cache(cl_device_id device) {
  // What the cache served would not be recorded.
  return settings().replays && !settings().is_strict && settings().record.empty() &&
         reason_to_stop == nullptr &&
         detail::MachineCache::objection(detail::LiveDevice::of(device)).empty();
}

std::string name_of(cl_device_id device) {
  return detail::LiveDevice::of(device).name;
}

}  // namespace clpc::layer
