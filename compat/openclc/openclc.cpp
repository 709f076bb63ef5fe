#include "compat/openclc/openclc.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "compat/openclc/bitcode.hpp"
#include "compat/openclc/blocks.hpp"
#include "compat/openclc/request.hpp"
#include "compiler/emit/depfile.hpp"
#include "compiler/options/response_files.hpp"
#include "tools/clpc/commands.hpp"

namespace clpc::openclc {
namespace {

namespace fs = std::filesystem;
using base::setup_failure;
using base::Status;
using compiler::Input;
using tools::Arguments;

bool takes_doubles(const Input& input) {
  process::Child child{process::forked([&](std::ostream& log) {
    const compiler::Parse parsed =
        parse(input, compiler::Environment::typical(), compiler::Depth::declarations, log);
    const bool found = std::ranges::any_of(parsed.interface.types(), [](const auto& type) {
      return type->name.starts_with("double");
    });
    return std::string{found ? "yes" : "no"};
  })};
  // Errors are left for the compilation to report.
  return child.wait().result == "yes";
}

/// The host lays out its data in doubles whatever the option says, so a program that takes any has
/// to keep them.
void use_single_precision(Input& input, std::ostream& log) {
  if (takes_doubles(input)) {
    if (input.options.shows_warnings()) {
      base::warn(log, "-cl-double-as-single is not applied to '" + input.path +
                          "', whose kernels take doubles from the host");
    }
    return;
  }
  for (const std::string width : {"", "2", "3", "4", "8", "16"}) {
    input.options.macros.push_back({"double" + width, "float" + width});
    for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
      input.options.macros.push_back(
          {"convert_double" + width + rounding, "convert_float" + width + rounding});
    }
  }
  input.options.opencl_options.emplace_back("-cl-single-precision-constant");
  // No source uses all of these.
  input.options.check_options.emplace_back("-Wno-unused-definition");
}

Input input_for(const std::string& path, const Request& request, const Arguments& arguments,
                std::ostream& log) {
  const base::InputFile readable{path};
  Input input{path, arguments.source};
  if (request.double_as_single) {
    use_single_precision(input, log);
  }
  return input;
}

void write_bitcode(const Request& request, const Arguments& arguments, std::ostream& log) {
  if (arguments.inputs.size() != 1) {
    throw setup_failure("-emit-llvm takes one input file");
  }
  if (arguments.depfile.wanted || !arguments.depfile.path.empty()) {
    throw setup_failure("a depfile goes with -emit-gcl");
  }
  const std::string& source = arguments.inputs[0];
  const bool as_text =
      arguments.listing == tools::ListingKind::assembly || arguments.output.ends_with(".ll");
  const std::string output = arguments.output.empty()
                                 ? fs::path{source}.stem().string() + (as_text ? ".ll" : ".bc")
                                 : arguments.output;
  std::error_code ignored;
  if (fs::equivalent(source, output, ignored)) {
    throw setup_failure("cannot write '" + output + "': it is also the input");
  }
  process::check_writable(output);
  base::write_file(output, bitcode(input_for(source, request, arguments, log), request.address_bits,
                                   as_text, log));
}

/// Has clpc build a bundle as for any other output.
Status write_blocks(const Input& input, const std::string& base, Arguments arguments,
                    std::ostream& log) {
  process::check_writable(base + ".h");
  process::check_writable(base + ".c");
  const process::ScratchFolder scratch;
  arguments.inputs = {input.path};
  arguments.source = input.options;
  arguments.output = scratch / "program.clpb";
  if (arguments.depfile.wanted && arguments.depfile.path.empty()) {
    arguments.depfile.path = base + ".d";
  }
  if (arguments.depfile.targets.empty()) {
    arguments.depfile.targets = {compiler::escaped_for_make(base + ".c"),
                                 compiler::escaped_for_make(base + ".h")};
  }
  if (const Status status = compile(arguments, log); status != Status::success) {
    return status;
  }
  const bundle::Contents contents = bundle::open_contents(arguments.output);
  const BlockFiles files = block_files(contents);
  base::StagedFile header{base + ".h", files.header};
  base::StagedFile source{base + ".c", files.source};
  header.commit();
  source.commit();
  return Status::success;
}

Status write_blocks(const Request& request, const Arguments& arguments, std::ostream& log) {
  if (!arguments.output.empty()) {
    throw setup_failure("-emit-gcl names its own outputs; -gcl-output-dir gives their folder");
  }
  if (arguments.inputs.size() > 1 && !arguments.depfile.path.empty()) {
    throw setup_failure("-MF takes one input file");
  }
  std::set<fs::path> names;
  for (const std::string& path : arguments.inputs) {
    if (!names.insert(fs::path{path}.filename()).second) {
      throw setup_failure("two input files are named '" + fs::path{path}.filename().string() + "'");
    }
  }
  if (!request.output_folder.empty()) {
    fs::create_directories(request.output_folder);
  }
  Status worst = Status::success;
  for (const std::string& path : arguments.inputs) {
    const std::string base = fs::path{request.output_folder} / fs::path{path}.filename();
    worst = std::max(worst,
                     write_blocks(input_for(path, request, arguments, log), base, arguments, log));
  }
  return worst;
}

}  // namespace

std::optional<Status> run_if_asked(const std::vector<std::string>& command, std::ostream& out,
                                   std::ostream& log) {
  // What follows these is another program's command line.
  if (command.empty() || (command.size() > 1 && tools::runs_application(command[1]))) {
    return std::nullopt;
  }
  const std::vector<std::string> given{command.begin() + 1, command.end()};
  // A pipe can be read only once, and may be for clpc.
  if (fs::path{command[0]}.filename() != "openclc" &&
      std::ranges::none_of(compiler::expand_response_files(given, compiler::Pipes::leave).words,
                           names_product)) {
    return std::nullopt;
  }
  const auto [words, response_files] = compiler::expand_response_files(given);
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
    out << help;
    return Status::success;
  }

  Request request = parse_request(words);
  // An option comes first, so that no file is taken for one of clpc's commands.
  request.clpc_words.insert(request.clpc_words.begin(), "-O2");
  Arguments arguments =
      tools::parse_arguments(request.clpc_words, compiler::shipped_targets(), out);
  arguments.depfile.response_files = response_files;
  if (arguments.command == tools::Command::done) {
    return Status::success;
  }
  if (request.product == Product::none) {
    throw setup_failure("give -emit-gcl or -emit-llvm; see openclc --help");
  }
  if (arguments.inputs.empty()) {
    throw setup_failure("no input file; see openclc --help");
  }
  if (!arguments.output_folder.empty() || !arguments.emit.empty() || !arguments.data_file.empty()) {
    throw setup_failure("--out-dir, --emit and --data do not go with -emit-gcl or -emit-llvm");
  }
  if (request.product == Product::blocks) {
    return write_blocks(request, arguments, log);
  }
  write_bitcode(request, arguments, log);
  return Status::success;
}

}  // namespace clpc::openclc
