// `-E` and `-S`.
#include <iostream>

#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/text.hpp"
#include "compiler/pipeline/build.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/planning.hpp"
#include "tools/command_line/compile_command.hpp"

namespace clpc::tools {
namespace {

/// Each has a title and a text.
using Listings = std::vector<bundle::Setting>;

Listings preprocessed(const std::vector<Input>& inputs, const Plan& plan, std::ostream& log) {
  const PlannedTarget& planned = plan.targets[0];
  const Definitions own = plan.vendor_definitions_of(planned);
  Listings listings;
  for (const Definitions& variant : plan.variants_of(planned)) {
    for (const Input& input : inputs) {
      listings.push_back(
          {input.path + " " + definitions_text(variant),
           preprocessed_text(input.with(variant).with(own), planned.environment, log)});
    }
  }
  return listings;
}

/// A cubin has its PTX, and one version of SPIR-V says all that another does.
Listings assembly(const bundle::Contents& contents, const TargetTable& table) {
  Listings listings;
  for (const bundle::Variant& variant : contents.variants) {
    bool has_spirv = false;
    for (const bundle::Image& image : variant.images) {
      const bool is_repeated =
          image.kind == bundle::ImageKind::spirv && std::exchange(has_spirv, true);
      if (image.kind != bundle::ImageKind::source && !image.name.ends_with(":cubin") &&
          !is_repeated) {
        listings.push_back({image.name + " " + definitions_text(own_definitions(variant, contents)),
                            image_text(table, image)});
      }
    }
  }
  if (listings.empty()) {
    throw base::setup_failure("no target gave assembly; give -S one such as -t nvidia:sm_90");
  }
  return listings;
}

std::string text_of(const Output& output, const Arguments& arguments, const Plan& plan,
                    std::ostream& log) {
  const std::vector<Input> inputs = arguments.inputs_for(arguments.inputs);
  const std::string name = program_name(output, arguments);
  const Listings listings =
      arguments.listing == ListingKind::preprocessed
          ? preprocessed(read_sources(name, inputs, plan).inputs, plan, log)
          : assembly(build_program(name, inputs, plan, log).contents, arguments.target_table);
  std::string text;
  for (const auto& [title, listing] : listings) {
    text += (listings.size() > 1 ? "==== " + base::trimmed(title) + "\n" : "") + listing;
  }
  return text;
}

}  // namespace

base::Status print_text(const Arguments& given, std::ostream& log) {
  if (!given.output_folder.empty() || !given.data_file.empty() || given.depfile.wanted) {
    throw base::setup_failure(
        "-E and -S print one text; --out-dir, --data and -MD do not go with them");
  }
  if (std::ranges::any_of(given.inputs, is_bundle)) {
    throw base::setup_failure(
        "-E and -S take sources; 'clpc inspect --disassemble' shows a bundle's images");
  }
  Arguments arguments = given;
  arguments.tools.wants_assembly = true;
  const Output output{{"clpb"}, arguments.output, arguments.inputs, {}};
  check_outputs(output, arguments);
  Plan plan = make_plan(arguments, output.kind, log);
  for (PlannedTarget& planned : plan.targets) {
    planned.is_default = false;
  }
  // In a child process, so that a crash inside Clang becomes an error.
  process::Child child{process::forked(
      [&](std::ostream& own_log) { return text_of(output, arguments, plan, own_log); })};
  const std::string text = child.wait().take(log, "Clang");
  if (arguments.output.empty()) {
    std::cout << text;
  } else {
    base::write_file(arguments.output, text);
  }
  return base::Status::success;
}

}  // namespace clpc::tools
