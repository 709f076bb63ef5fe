#include <unistd.h>

#include <CLI/CLI.hpp>

#include "command/check.hpp"
#include "system/text.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* usage =
    R"(Finds what would fail on another device, with no device and no driver.

  clpc check [options] FILE.cl... [--profile P]... [--format text|json|sarif|github]

-Wno-NAME, -Werror=NAME and a comment "// clpc: ignore NAME" control each check.)";

void describe(CLI::App& app, CheckArguments& arguments) {
  Arguments& shared = arguments.shared;
  app.footer(compiler_options_help);
  app.add_option("files", shared.inputs, "Kernel sources, each a program")->type_name("FILE");
  app.add_option("--profile", arguments.profiles, "A shipped profile, or a .json file (desktop)")
      ->type_name("P")
      ->allow_extra_args(false);
  app.add_flag("--list-profiles", arguments.list_profiles, "Show the shipped profiles");
  app.add_option("--format", arguments.format, "text, json, sarif or github (text)")
      ->type_name("FORMAT")
      ->check(CLI::IsMember({"text", "json", "sarif", "github"}).description(""));
  app.add_option("-o", shared.output, "Write the findings to this file")->type_name("FILE");
  app.add_flag("--report", arguments.report, "Show each kernel's resources beside the limits");
  app.add_option("--name", shared.name, "Link the files into one program")->type_name("NAME");
  app.add_option("--variant", shared.variants, "Check for each value")
      ->type_name("NAME=A,B")
      ->allow_extra_args(false);
  app.add_option("--vendor-define", shared.vendor_macros, "A definition for one vendor's profiles")
      ->type_name("VENDOR:NAME[=VALUE]")
      ->allow_extra_args(false);
  app.add_option("--stamp", arguments.stamp, "Write this file if there is no error")
      ->type_name("FILE");
  app.add_option("-j", shared.jobs, "Check this many files at once")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));

  // So that a build can give a check the options of its compile.
  for (const char* names :
       {"-t,--target", "--namespace", "--local-size", "--ptxas", "--timeout", "--embed"}) {
    app.add_option(names)->expected(1)->take_all()->allow_extra_args(false)->group("");
  }
  app.add_flag("--no-source,--no-cache,-v,--verbose")->group("");
}

}  // namespace

std::optional<CheckArguments> parse_check_arguments(const std::vector<std::string>& words,
                                                    std::ostream& out) {
  CheckArguments arguments;
  arguments.shared.source.colour = isatty(STDERR_FILENO) != 0 &&
                                   detail::environment("NO_COLOR").empty() &&
                                   detail::environment("TERM") != "dumb";
  CLI::App app{usage, "clpc check"};
  describe(app, arguments);
  const std::vector<std::string> rest =
      take_compiler_options(expand_response_files(words), arguments.shared);
  try {
    app.allow_extras();
    app.parse(std::vector<std::string>{rest.rbegin(), rest.rend()});
    for (const std::string& word : app.remaining()) {
      if (word != "--") {
        throw CLI::ParseError{"unknown option '" + word + "'", 2};
      }
    }
  } catch (const CLI::Success& request) {
    app.exit(request, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw process::setup_failure(std::string{error.what()} + "; see clpc check --help");
  }
  return arguments;
}

}  // namespace clpc::compiler
