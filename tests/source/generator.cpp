#include "source/generator.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/plan.hpp"

namespace clpc::test::includes {
namespace {

/// The first three can make a header firm.
enum class Guard : std::uint8_t { ifndef, not_defined, once, none, odd, predefined, conditional };

void choose_features(Plan& plan, const Limits& limits) {
  const unsigned rarity = 3 + plan.below(10);
  for (const Feature& feature : all_features()) {
    if (plan.one_in(rarity) && !(feature.warns && limits.no_warnings) &&
        std::count(limits.without.begin(), limits.without.end(), feature.name) == 0) {
      plan.features.emplace_back(feature.name);
    }
  }
}

Guard choose_guard(Plan& plan) {
  for (const auto& [feature, guard] : {std::pair{"odd_guards", Guard::odd},
                                       {"predefined_guards", Guard::predefined},
                                       {"conditional_once", Guard::conditional}}) {
    if (plan.has(feature) && plan.one_in(3)) {
      return guard;
    }
  }
  return static_cast<Guard>(plan.below(4));
}

Header plan_header(Plan& plan, unsigned number, Guard guard) {
  Header header;
  const std::string home = plan.one_of(folders);
  for (const std::string& folder : folders) {
    if (folder == home || (plan.has("shadows") && plan.one_in(2))) {
      header.folders.push_back(folder);
    }
  }
  if (plan.has("links") && !plan.one_in(3)) {
    header.alias = plan.stem() + "alias" + std::to_string(number) + ".h";
  }
  header.guard = guard == Guard::predefined
                     ? plan.one_of({"M_PI_F", "FLT_MAX", "CLK_LOCAL_MEM_FENCE"})
                     : "GUARD_" + std::to_string(number);
  header.is_firm = guard <= Guard::once && plan.one_in(2);
  return header;
}

std::string oddly_guarded(Plan& plan, Place place, const std::string& body) {
  const std::string& macro = plan.headers[place.file].guard;
  const std::string test = plan.directive("ifndef " + macro);
  const std::string definition = plan.directive("define " + macro);
  const std::string end = plan.directive("endif");
  const std::string more = write_lines(plan, {place.file, 1});
  return plan.one_of({test + definition + body + end + more, more + test + definition + body + end,
                      test + definition + body + "#else\n" + more + end, test + body + end,
                      test + body + "#undef " + macro + "\n" + definition + end,
                      test + definition + body + "#undef " + macro + "\n" + end,
                      test + "#ifdef cl_khr_fp16\n" + definition + end + body + end,
                      body + "#pragma once\n"});
}

std::string guarded(Plan& plan, Place place, Guard guard, const std::string& body) {
  const std::string& macro = plan.headers[place.file].guard;
  std::string test = "ifndef " + macro;
  switch (guard) {
    case Guard::none:
      return body;
    case Guard::once:
      return (plan.has("pragma_operator") && plan.one_in(3) ? "ONCE\n" : plan.pragma("once")) +
             body;
    case Guard::conditional:
      test = "#ifdef " + plan.one_of({"cl_khr_fp16", "USER_FLAG", "FLAG_0"}) + "\n";
      return test + plan.pragma("once") + "#endif\n" + body;
    case Guard::odd:
      return oddly_guarded(plan, place, body);
    case Guard::not_defined:
      test = plan.one_of({"if !defined(" + macro + ")", "if ! defined " + macro});
      break;
    case Guard::ifndef:
    case Guard::predefined:
      break;
  }
  return base::join({plan.directive(test), plan.directive("define " + macro + " 1"), body,
                     plan.directive("endif")},
                    "");
}

std::string encoded(Plan& plan, const std::string& text) {
  if (!plan.has("encodings")) {
    return text;
  }
  std::string bytes = plan.one_in(3) ? "\xEF\xBB\xBF" : "";
  const std::string line_end = plan.one_of({"\n", "\r\n"});
  for (const char letter : text) {
    bytes += letter == '\n' ? line_end : std::string{letter};
  }
  // Without its line end, a splice would leave a stray backslash.
  if (plan.one_in(2) && !base::ends_with(text, "\\\n\n") && !base::ends_with(text, "?/\n\n")) {
    bytes.resize(bytes.size() - line_end.size());
  }
  return bytes;
}

void add_header(Plan& plan, unsigned number, Guard guard, std::vector<File>& files) {
  const Header& header = plan.headers[number];
  // A wrapper has #include_next with no test. In a file that was found beside its includer, the
  // search goes on from the includer's folder, and could find nothing.
  const bool can_wrap = plan.has("include_next") && !plan.has("other_paths") && !plan.has("links");
  for (const std::string& folder : header.folders) {
    std::string body = plan.probe();
    if (can_wrap && folder != "src" && folder != header.folders.back() && plan.one_in(2)) {
      body += plan.directive("include_next <" + plan.name(number) + ">");
    }
    body += write_lines(plan, {number});
    files.push_back({folder + "/" + plan.name(number), File::Kind::text,
                     encoded(plan, guarded(plan, {number}, guard, body))});
  }
  if (!header.alias.empty()) {
    const File original = files.back();
    const std::string path = folders[1 + plan.below(3)] + "/" + header.alias;
    const std::vector<File> aliases{{path, File::Kind::symbolic_link, original.path},
                                    {path, File::Kind::hard_link, original.path},
                                    {path, File::Kind::text, original.content}};
    files.push_back(aliases[plan.below(aliases.size())]);
  }
}

/// Only those that the tree uses, since the mere mention of some changes what clpc does.
std::string shared_macros(Plan& plan, const std::string& all_text) {
  std::string text =
      "#define STRING_(x) #x\n#define STRING(x) STRING_(x)\n"
      "#define PASTE_(a, b) a##b\n#define PASTE(a, b) PASTE_(a, b)\n";
  const auto define = [&](const std::string& name, const std::string& rest) {
    if (base::contains(all_text, name)) {
      text += "#define " + name + rest + "\n";
    }
  };
  define("PRAGMA", "(x) _Pragma(#x)");
  define("ONCE", " _Pragma(\"once\")");
  define("HAS", "(x) __has_include(x)");
  define("BASE", " 200");
  define("TITLE", " \"title.h\"");
  for (const std::string& name :
       base::split("LINE COUNTER INCLUDE_LEVEL FILE FILE_NAME BASE_FILE DATE TIME TIMESTAMP")) {
    define("THE_" + name, " __" + name + "__");
  }
  for (unsigned file = 0; file < plan.last(); ++file) {
    define("NAME_" + std::to_string(file), " " + plan.operand(plan.later_than(file)));
  }
  return text;
}

std::string without_splices(const std::vector<File>& files) {
  std::string text;
  for (const File& file : files) {
    for (const char letter : file.content) {
      if (letter != '\r') {
        text += letter;
      }
      for (const std::string_view splice : {"\\\n", "?\?/\n"}) {
        text.resize(text.size() -
                    (letter == '\n' && base::ends_with(text, splice) ? splice.size() : 0));
      }
    }
  }
  return text;
}

/// Where the probes stand: in an initialiser, among statements, or among declarations.
struct Frame {
  const char* start;
  const char* probe_start;
  const char* probe_end;
  const char* end;
};

constexpr Frame frames[]{
    {"constant int probes[] = {\n", "", ",", "};\nint value(int at) { return probes[at]; }\n"},
    {"int value(int at) {\n", "at = at * 31 + ", ";", "return at;\n}\n"},
    {"", "_Static_assert(1 + ", ", \"\");", "int value(int at) { return at; }\n"},
};

/// It has 2 KiB of local memory, so that a device's limit matters.
constexpr const char* kernel_text = R"(kernel void k(global int* out) {
  local int shared[512];
  shared[get_local_id(0)] = value(out[0]);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[1] = shared[out[2]];
}
)";

}  // namespace

Tree generate(unsigned seed, const Limits& limits) {
  Plan plan{seed};
  choose_features(plan, limits);
  const Frame& frame = frames[plan.below(std::size(frames))];
  plan.probe_start = frame.probe_start;
  plan.probe_end = frame.probe_end;
  std::vector<Guard> guards(2 + plan.below(4));
  for (unsigned number = 0; number < guards.size(); ++number) {
    guards[number] = choose_guard(plan);
    plan.headers.push_back(plan_header(plan, number, guards[number]));
  }

  std::vector<File> files;
  for (unsigned number = 1; number <= plan.last(); ++number) {
    add_header(plan, number, guards[number], files);
  }
  if (plan.has("chosen_includes")) {
    for (const char* name : {"choice0.h", "choice1.h"}) {
      files.push_back({"second/" + plan.stem() + name, File::Kind::text, plan.probe()});
    }
  }
  files.push_back(
      {"src/k" + std::to_string(seed) + ".cl", File::Kind::text,
       base::join({frame.start, plan.probe(), plan.include(1), write_lines(plan, {}),
                   plan.include(plan.later_than(0)), write_lines(plan, {}), frame.end, kernel_text},
                  "")});
  File& program = files.back();
  program.content = encoded(plan, shared_macros(plan, without_splices(files)) + program.content);
  return {seed, program.path, files, plan.features, choose_change(plan, files, limits.without)};
}

Words feature_names() {
  Words names = change_names();
  for (const Feature& feature : all_features()) {
    names.emplace_back(feature.name);
  }
  return names;
}

}  // namespace clpc::test::includes
