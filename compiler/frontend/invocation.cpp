#include "compiler/frontend/invocation.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/raw_os_ostream.h>

#include "base/failure.hpp"
#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "compiler/frontend/advice.hpp"
#include "compiler/frontend/built_in.hpp"
#include "compiler/frontend/corrected_macros.hpp"
#include "compiler/frontend/file_system.hpp"
#include "compiler/frontend/macro_limits.hpp"
#include "compiler/frontend/vendor_builtins.hpp"
#include "devices/extensions.hpp"
#include "source/image_text.hpp"

namespace clpc::compiler {
namespace {

std::set<std::string> chosen_extensions(const Environment& environment,
                                        const SourceOptions& options) {
  std::set<std::string> extensions = environment.extensions;
  if (options.language.version == 200) {
    // OpenCL C 2.0 always has these, but Clang declares their functions only if they are listed.
    const std::vector<std::string> features = base::split(devices::features_of_2_0);
    extensions.insert(features.begin(), features.end());
    extensions.insert("__opencl_c_read_write_images");
  }
  for (const std::string& change : options.extension_changes) {
    devices::change_extension(extensions, change);
  }
  extensions.merge(environment.additions(options));
  return extensions;
}

/// Clang 22 does not know OpenCL C 3.1, which only requires more extensions than 3.0.
constexpr const char* version_3_1_macros =
    "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n#define CL_VERSION_3_1 310\n";

std::string environment_text(const Environment& environment, const SourceOptions& options,
                             const std::set<std::string>& extensions) {
  std::string text = "#pragma clang system_header\n";
  text += options.language.version == 310 ? version_3_1_macros : "";
  // Clang would leave out those that are newer than the language.
  const std::set<std::string> additions = environment.additions(options);
  for (const std::string& extension : additions) {
    text += source::define_directive(extension, "1");
  }
  text += "#include \"" + builtins_header() + "\"\n";
  text += vendor_builtins;
  text += extensions.contains("cl_qcom_reqd_sub_group_size") ? qualcomm_sub_group_size : "";
  text += corrected_macros;
  // Clang has macros only for the extensions that change the language, and drivers have them all.
  for (const std::string& extension : extensions) {
    if (extension.starts_with("cl") && base::is_identifier(extension)) {
      text += source::define_directive(extension, "1");
    }
  }
  for (const std::string& extension : environment.unannounced) {
    text += additions.contains(extension) ? "" : "#undef " + extension + "\n";
  }
  if (!extensions.contains("__opencl_c_images")) {
    text += "#undef __IMAGE_SUPPORT__\n";
  }
  for (const auto& [name, value] : environment.macros) {
    text += value ? source::define_directive(name, *value) : "#undef " + name + "\n";
  }
  return text;
}

std::vector<std::string> command_for(const Input& input, const Environment& environment,
                                     const std::set<std::string>& extensions) {
  const SourceOptions& options = input.options;
  const std::string language = options.language.version == 310 ? "CL3.0" : options.language.name;
  std::vector<std::string> command{"-triple",
                                   environment.triple,
                                   "-cl-std=" + language,
                                   "-fdeclare-opencl-builtins",
                                   "-nostdsysteminc",
                                   "-nobuiltininc",
                                   "-ferror-limit",
                                   "19",
                                   "-fno-threadsafe-statics"};
  // In every run, so that all see the same macros. It only shapes the IR, on which no pass runs
  // here: -O0 would drop the bodies of `inline` functions.
  command.emplace_back("-O2");
  command.insert(command.end(), {"-source-date-epoch", options.date});
  command.insert(command.end(), environment.clang_options.begin(), environment.clang_options.end());
  std::string list = "-cl-ext=-all";
  for (const std::string& extension : extensions) {
    list += ",+" + extension;
  }
  command.push_back(list);
  for (const std::string& folder : options.include_folders) {
    command.insert(command.end(), {"-I", folder});
  }
  command.insert(command.end(), {"-include", environment_file, "-include", command_line_file});
  for (const std::string& file : options.forced_includes) {
    command.insert(command.end(), {"-include", file});
  }
  for (const std::string& option : options.opencl_options) {
    // Only Clang's driver knows this one. Its front end has another name for it.
    command.push_back(option == "-cl-denorms-are-zero" ? "-fdenormal-fp-math-f32=preserve-sign"
                                                       : option);
  }
  if (options.has_opencl_option("-cl-finite-math-only")) {
    // Clang's driver would add these. Without them the option does nothing.
    command.insert(command.end(), {"-menable-no-infs", "-menable-no-nans"});
  }
  // Clang 22 makes errors of these. Some drivers accept such code, so it exists.
  for (const std::string& warning : base::split(devices::disputed_warnings)) {
    if (!options.warnings_are_errors() && !environment.errors.contains(warning)) {
      command.push_back("-Wno-error=" + warning);
    }
  }
  command.insert(command.end(), options.warning_options.begin(), options.warning_options.end());
  // Clang takes the longest that matches for a macro, and the last for debugging.
  for (const bundle::Setting& map : options.effective_maps()) {
    command.push_back("-fmacro-prefix-map=" + map.name + "=" + map.value);
    command.push_back("-fdebug-prefix-map=" + map.name + "=" + map.value);
  }
  command.insert(command.end(), {"-x", options.language.cpp ? "clcpp" : "cl"});
  command.push_back(input.path_for_clang());
  return command;
}

struct AdvisingPrinter : clang::TextDiagnosticPrinter {
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    if (const std::string text = advice_on(diagnostic); !text.empty()) {
      advice->insert("clpc: note: " + text + "\n");
    }
  }

  std::set<std::string>* advice = nullptr;
};

}  // namespace

const std::string& builtins_header() {
  static const std::string shipped = process::shipped_path("opencl-c-base.h");
  static const std::string path = shipped.empty() ? CLPC_CLANG_HEADERS "/opencl-c-base.h" : shipped;
  return path;
}

bool run_clang(clang::FrontendAction& action, const Input& input, const Environment& environment,
               const std::vector<std::string>& further_options, std::ostream& log) {
  if (!llvm::sys::fs::exists(builtins_header())) {
    throw base::setup_failure("Clang's header '" + builtins_header() +
                              "' is missing; on Debian, install libclang-common-22-dev");
  }
  const std::set<std::string> extensions = chosen_extensions(environment, input.options);
  std::vector<std::string> command = command_for(input, environment, extensions);
  command.insert(command.begin(), further_options.begin(), further_options.end());
  std::vector<const char*> words;
  for (const std::string& word : command) {
    words.push_back(word.c_str());
  }

  llvm::raw_os_ostream stream{log};
  stream.enable_colors(input.options.colour);
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter option_printer{stream, plain};
  option_printer.setPrefix("clpc");
  clang::DiagnosticsEngine option_errors{clang::DiagnosticIDs::create(), plain, &option_printer,
                                         false};
  auto owner = std::make_unique<clang::CompilerInstance>();
  clang::CompilerInstance& compiler = *owner;
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words, option_errors)) {
    throw base::ReportedFailure{base::Status::bad_setup};
  }
  const auto supply = [&](const char* name, const std::string& text) {
    compiler.getPreprocessorOpts().addRemappedFile(
        name, llvm::MemoryBuffer::getMemBufferCopy(text, name).release());
  };
  if (!input.text.empty()) {
    supply(command.back().c_str(), input.text);
  }
  supply(environment_file, environment_text(environment, input.options, extensions));
  supply(command_line_file, "#line 1 \"<command line>\"\n" + input.options.macro_directives());

  compiler.getDiagnosticOpts().ShowColors = input.options.colour;
  const auto files = llvm::makeIntrusiveRefCnt<SnapshotFileSystem>(input.files);
  compiler.createVirtualFileSystem(files);
  std::set<std::string> advice;
  auto printer = std::make_unique<AdvisingPrinter>(stream, compiler.getDiagnosticOpts());
  printer->advice = &advice;
  compiler.createDiagnostics(printer.release());
  compiler.setVerboseOutputStream(stream);
  limit_macros(compiler);
  try {
    const bool succeeded = compiler.ExecuteAction(action);
    files->rethrow_problem();
    stream << llvm::join(advice, "");
    return succeeded;
  } catch (const MacroLimitReached& limit) {
    stream << limit.what();
    llvm::BuryPointer(std::move(owner));
    return false;
  }
}

bool run_code_generator(clang::FrontendAction& action, Input input, const Environment& environment,
                        const std::vector<std::string>& further_options, std::ostream& log) {
  std::vector<std::string> options{"-emit-llvm-only", "-w", "-disable-llvm-passes",
                                   "-ffp-contract=on"};
  if (input.options.debug) {
    options.insert(options.end(),
                   {"-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=."});
  }
  options.insert(options.end(), further_options.begin(), further_options.end());
  std::erase(input.options.opencl_options, "-cl-opt-disable");
  return run_clang(action, input, environment, options, log);
}

}  // namespace clpc::compiler
