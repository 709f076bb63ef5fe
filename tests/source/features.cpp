// The lines that a tree's files are made of.
#include "base/text.hpp"
#include "source/plan.hpp"

namespace clpc::test::includes {
namespace {

/// The pieces in a braced list are evaluated in order, so a seed gives the same tree everywhere.
std::string lines(const Words& pieces) {
  return base::join(pieces, "");
}

std::string nested(Plan& plan, Place place) {
  return place.nesting < 2 ? write_lines(plan, {place.file, place.nesting + 1}) : plan.probe();
}

std::string any_include(Plan& plan, Place place) {
  return place.file < plan.last() ? plan.include(plan.later_than(place.file)) : plan.probe();
}

std::string branches(Plan& plan, Place place, const std::string& condition) {
  std::string text = lines({plan.directive(condition), nested(plan, place)});
  if (plan.one_in(4)) {
    text += lines({plan.directive("elif defined(FLAG_0)"), nested(plan, place)});
  }
  if (plan.one_in(2)) {
    text += lines({plan.directive("else"), nested(plan, place)});
  }
  return text + plan.directive("endif");
}

std::string either(Plan& plan, const std::string& condition, const std::string& yes,
                   const std::string& no) {
  return lines(
      {plan.directive(condition), yes, plan.directive("else"), no, plan.directive("endif")});
}

std::string test_of(Plan& plan, const Words& macros) {
  const std::string test = plan.one_of({"ifdef ", "ifndef ", "if defined ", "if !defined "});
  return test + plan.one_of(macros);
}

std::string device_branch(Plan& plan, Place place) {
  return branches(plan, place, test_of(plan, {"cl_khr_fp16", "__IMAGE_SUPPORT__"}));
}

std::string user_branch(Plan& plan, Place place) {
  return branches(plan, place, plan.one_in(3) ? "if OPTION == 1" : test_of(plan, {"USER_FLAG"}));
}

std::string flags(Plan& plan, Place place) {
  const std::string flag = plan.one_of({"FLAG_0", "FLAG_1"});
  return plan.one_in(2) ? branches(plan, place, test_of(plan, {flag}))
                        : plan.directive(plan.one_of({"define ", "undef "}) + flag);
}

std::string host_branch(Plan& plan, Place place) {
  const std::string host =
      plan.one_of({"#include <stdio.h>\n", "#include HOST_HEADER\n", "#error for the host\n",
                   "#include \"" + plan.stem() + "absent.h\"\n", "#pragma once\n#line 900\n"});
  const std::string device = nested(plan, place);
  return plan.one_in(2) ? either(plan, "ifndef __OPENCL_VERSION__", host, device)
                        : either(plan, "ifdef __OPENCL_VERSION__", device, host);
}

std::string prose(Plan& plan, Place) {
  return lines({plan.directive(plan.one_of({"if 0", "if (0)", "if 1 - 1", "ifdef NEVER"})),
                plan.one_of({"It's prose, isn't it? It's\n", "a 5\" disk /* no comment\n",
                             "don't /* look\n", "#include \"absent.h\"\n", "#include\n",
                             "#include <open\n", "# not a directive\n", "#error don't\n",
                             "#line 500 \"skipped.h\"\n", "#line nonsense\n", "#pragma once\n",
                             "_Pragma(\"once\")\n", "#if (\n#else\n#endif\n", "/*\n#endif\n*/\n",
                             "#define FLAG_0\n", "#pragma pop_macro(\"NAME_0\")\n", "@ ` \\ $\n",
                             "#if __has_include(\n#endif\n", "R\"(\n"}),
                plan.directive("endif")});
}

std::string disguises(Plan& plan, Place place) {
  return lines({plan.one_of({"/*\n#include \"absent.h\"\n*/\n", "// a \\\n#include \"absent.h\"\n",
                             "/\\\n* a \\\n */\n", "#\n", "// /*\n", "/*/ #endif */\n",
                             plan.probe("sizeof(\"/*\")"), plan.probe("'\"'"),
                             plan.probe("sizeof(\"\\\n#include <absent.h>\")"),
                             plan.probe("sizeof(\"__FILE__ \\\" __DATE__ //\")"),
                             plan.redefine("TEXT", "\"/* #include\""),
                             plan.redefine("TEXT", "\\\n#include \"absent.h\"")}),
                any_include(plan, place)});
}

/// The macro is named outright, or by a macro from the program, or by pasting.
std::string built_in(Plan& plan, const std::string& name) {
  if (plan.has("pasted_built_ins") && plan.one_in(2)) {
    return "PASTE(__" + name.substr(0, 2) + ", " + name.substr(2) + "__)";
  }
  return plan.has("built_ins_in_macros") && plan.one_in(2) ? "THE_" + name : "__" + name + "__";
}

std::string number_macro(Plan& plan, Place place, const std::string& name) {
  const std::string macro = built_in(plan, name);
  if (plan.has("built_ins_in_conditions") && plan.one_in(2)) {
    return branches(plan, place, "if " + macro + " % 2");
  }
  return plan.probe(plan.one_in(4) ? "sizeof(STRING(" + macro + "))" : macro);
}

std::string text_macro(Plan& plan, const Words& names) {
  return plan.probe("sizeof(" + built_in(plan, plan.one_of(names)) + ")");
}

std::string line_directive(Plan& plan, Place place, const Words& forms) {
  std::string text = plan.directive(plan.one_of(forms));
  if (plan.one_in(3)) {
    text = either(plan, test_of(plan, {"cl_khr_fp16", "USER_FLAG", "FLAG_0"}), text, "");
  }
  return lines({text, any_include(plan, place), plan.probe("__LINE__ + sizeof(__FILE__)")});
}

std::string computed_name(Plan& plan, unsigned header) {
  const std::string path = plan.path(header);
  const std::string folder = path.substr(0, path.size() - plan.name(header).size());
  return plan.one_of(
      {plan.operand(header), plan.operand(header), "STRING(" + path + ")",
       "STRING(" + folder + "PASTE(" + plan.stem() + ", " + std::to_string(header) + ").h)"});
}

/// Whoever defines it, it names a header that this file may include.
std::string name_macro(unsigned file) {
  return "NAME_" + std::to_string(file);
}

std::string rename(Plan& plan, unsigned file) {
  return plan.redefine(name_macro(file), computed_name(plan, plan.later_than(file)));
}

std::string computed_include(Plan& plan, Place place) {
  if (place.file == plan.last()) {
    return rename(plan, plan.below(plan.last()));
  }
  std::string use = plan.directive("include " + name_macro(place.file));
  switch (plan.below(5)) {
    case 0:
      return plan.directive("include " + computed_name(plan, plan.later_than(place.file)));
    case 1:
      return rename(plan, plan.below(plan.last())) + use;
    case 2: {
      const std::string test = test_of(plan, {"cl_khr_fp16", "__IMAGE_SUPPORT__", "USER_FLAG"});
      const std::string first = rename(plan, place.file);
      return either(plan, test, first, rename(plan, place.file)) + use;
    }
    default:
      return use;
  }
}

/// The name comes from a value that the user can define when the program loads.
std::string chosen_include(Plan& plan, Place) {
  const std::string name = "STRING(PASTE(" + plan.stem() + "choice, USER_CHOICE).h)";
  return lines({"#ifndef USER_CHOICE\n#define USER_CHOICE 0\n#endif\n",
                plan.has("has_include_of_macro") && plan.one_in(2)
                    ? either(plan, "if __has_include(" + name + ")", plan.probe("1"), "")
                    : plan.directive("include " + name)});
}

/// `ask` gives the lines that come first, and the condition.
template <typename Ask>
std::string if_present(Plan& plan, Place place, Ask ask) {
  // A bare name may be found from some folders and not from others.
  const bool may_exist = place.file < plan.last() && !plan.one_in(3);
  const std::string name =
      may_exist ? plan.name(plan.later_than(place.file)) : plan.stem() + "absent.h";
  const std::string operand = plan.one_in(2) ? '"' + name + '"' : '<' + name + '>';
  const Words asked = ask(operand);
  const std::string yes = plan.one_in(2) ? plan.directive("include " + operand) : plan.probe();
  return asked[0] + either(plan, "if " + asked[1], yes, plan.probe());
}

std::string has_include(Plan& plan, Place place) {
  return if_present(plan, place, [&](const std::string& operand) {
    return Words{
        plan.one_of({"", "#ifndef __has_include\n#define __has_include(x) 0\n#endif\n"}),
        plan.one_of({"", "defined(__has_include) && "}) + "__has_include(" + operand + ")"};
  });
}

std::string has_include_of_macro(Plan& plan, Place place) {
  return if_present(plan, place, [&](const std::string& operand) {
    return Words{plan.redefine("WANTED", operand), "__has_include(WANTED)"};
  });
}

std::string has_include_in_macro(Plan& plan, Place place) {
  return if_present(plan, place, [&](const std::string& operand) {
    return plan.one_in(2)
               ? Words{"", "HAS(" + operand + ")"}
               : Words{plan.redefine("FOUND", "__has_include(" + operand + ")"), "FOUND"};
  });
}

std::string include_next(Plan& plan, Place place) {
  if (place.file == 0 || place.nesting > 0) {
    return plan.probe();
  }
  // Only once in a file, or the copies of a header would multiply each other's text.
  const std::string operand = '<' + plan.name(place.file) + '>';
  const std::string mark = "NEXT_" + plan.fresh_number();
  return either(plan, "if !defined(" + mark + ") && __has_include_next(" + operand + ")",
                "#define " + mark + "\n" + plan.directive("include_next " + operand), "");
}

std::string with_loose_guard(Plan& plan, Place place, bool push) {
  const unsigned header = place.file < plan.last() ? plan.later_than(place.file) : 0;
  if (header == 0 || plan.headers[header].is_firm) {
    return plan.probe();
  }
  const std::string& guard = plan.headers[header].guard;
  const auto maybe_include = [&] { return plan.one_in(3) ? "" : plan.include(header); };
  return lines({maybe_include(), push ? plan.pragma("push_macro(\"" + guard + "\")") : "",
                plan.directive("undef " + guard), maybe_include(),
                push ? plan.pragma("pop_macro(\"" + guard + "\")") : "", plan.include(header)});
}

std::string pushed_name(Plan& plan, Place place) {
  if (place.file == plan.last()) {
    return plan.probe();
  }
  const std::string macro = name_macro(place.file);
  return lines({plan.pragma("push_macro(\"" + macro + "\")"), rename(plan, place.file),
                plan.one_in(2) ? plan.directive("include " + macro) : nested(plan, place),
                plan.pragma("pop_macro(\"" + macro + "\")"), plan.directive("include " + macro)});
}

std::string unpaired_push(Plan& plan, Place) {
  const std::string macro = plan.one_of({"FLAG_0", name_macro(plan.below(plan.last()))});
  return plan.pragma(plan.one_of({"push", "pop"}) + "_macro(\"" + macro + "\")");
}

std::string system_header(Plan& plan, Place place) {
  return place.file == 0 ? "" : plan.pragma(plan.one_of({"GCC", "clang"}) + " system_header");
}

/// Clang does not warn of this in a system header, so it is legal under -Werror.
std::string silenced_warning(Plan& plan, Place place) {
  return place.file == 0 ? ""
                         : lines({system_header(plan, place), "#define AGAIN 1\n#define AGAIN 2\n",
                                  plan.probe("AGAIN"), "#undef AGAIN\n"});
}

std::string diagnostic(Plan& plan, Place place) {
  const std::string start = plan.one_of({"GCC", "clang"}) + " diagnostic ";
  return lines({plan.pragma(start + "push"), plan.pragma(start + "ignored \"-Wmacro-redefined\""),
                "#define TWICE 1\n#define TWICE 2\n#undef TWICE\n", nested(plan, place),
                plan.pragma(start + "pop")});
}

std::string other_pragma(Plan& plan, Place) {
  const std::string macro = "MARKED_" + plan.fresh_number();
  if (plan.one_in(3)) {
    return lines(
        {"#ifndef " + macro + "\n#define " + macro + "\n",
         plan.pragma("clang " + plan.one_of({"final", "deprecated", "restrict_expansion"}) + "(" +
                     macro + ")"),
         "#endif\n"});
  }
  return plan.pragma(plan.one_of({"message(\"see dir/*.cl\")", "message \"a\" \"b\"", "region a",
                                  "endregion", "GCC poison poisoned_" + plan.fresh_number()}));
}

/// In a branch that is skipped the "/*" does open a comment, so there is an end for it.
std::string warning(Plan& plan, Place place) {
  return lines({plan.one_of({"#warning see kernels/*.cl\n", "#warning it's \"old\n",
                             "#pragma GCC warning \"/*\"\n", "#pragma mark a/*b\n"}),
                place.file < plan.last()
                    ? "#include " + plan.operand(plan.later_than(place.file)) + "\n"
                    : "",
                "/* end */\n"});
}

std::string dependency(Plan& plan, Place) {
  return plan.pragma("GCC dependency \"" + plan.path(plan.later_than(0)) + '"');
}

std::string guarded_recursion(Plan& plan, Place) {
  const unsigned header = plan.later_than(0);
  return plan.headers[header].is_firm ? plan.directive("include \"" + plan.path(header) + '"') : "";
}

std::string counted_recursion(Plan& plan, Place place) {
  const std::string mark = "ENTERED_" + plan.fresh_number();
  return place.file == 0
             ? ""
             : either(plan, "ifndef " + mark,
                      "#define " + mark + "\n" + plan.include(1 + plan.below(place.file)), "");
}

std::string recursion_by_level(Plan& plan, Place place) {
  return place.file == 0 || place.nesting > 0
             ? ""
             : either(plan, "if __INCLUDE_LEVEL__ < 3", plan.include(place.file), "");
}

}  // namespace

const std::vector<Feature>& all_features() {
  constexpr bool warns = true;
  static const std::vector<Feature> features{
      {"device_branches", device_branch},
      {"user_branches", user_branch},
      {"flags", flags},
      {"host_branches", host_branch},
      {"prose", prose},
      {"disguises", disguises},
      {"line", [](Plan& plan, Place place) { return number_macro(plan, place, "LINE"); }},
      {"counter", [](Plan& plan, Place place) { return number_macro(plan, place, "COUNTER"); }},
      {"include_level",
       [](Plan& plan, Place place) { return number_macro(plan, place, "INCLUDE_LEVEL"); }},
      {"file", [](Plan& plan, Place) { return text_macro(plan, {"FILE", "FILE_NAME"}); }},
      {"base_file", [](Plan& plan, Place) { return text_macro(plan, {"BASE_FILE"}); }},
      {"date", [](Plan& plan, Place) { return text_macro(plan, {"DATE", "TIME", "TIMESTAMP"}); }},
      {"line_literal",
       [](Plan& plan, Place place) { return line_directive(plan, place, {"line 300", "line 1"}); }},
      {"line_by_macro",
       [](Plan& plan, Place place) {
         return line_directive(plan, place, {"line BASE", "line __LINE__", "line BASE TITLE"});
       }},
      {"line_with_name",
       [](Plan& plan, Place place) {
         return line_directive(
             plan, place, {"line 40 \"a/b.h\"", R"(line 7 "c:\\a \"b\".h")", "33 \"marker.h\""});
       }},
      {"computed_includes", computed_include},
      {"chosen_includes", chosen_include},
      {"has_include", has_include},
      {"has_include_of_macro", has_include_of_macro},
      {"has_include_in_macro", has_include_in_macro},
      {"include_next", include_next, warns},
      {"undefined_guards",
       [](Plan& plan, Place place) { return with_loose_guard(plan, place, false); }},
      {"pushed_guards",
       [](Plan& plan, Place place) { return with_loose_guard(plan, place, true); }},
      {"pushed_names", pushed_name},
      {"unpaired_pushes", unpaired_push, warns},
      {"system_header", system_header},
      {"silenced_warnings", silenced_warning},
      {"diagnostic", diagnostic},
      {"other_pragmas", other_pragma, warns},
      {"dependency", dependency},
      {"warning", warning, warns},
      {"guarded_recursion", guarded_recursion},
      {"counted_recursion", counted_recursion},
      {"recursion_by_level", recursion_by_level},
      {"built_ins_in_macros"},
      {"built_ins_in_conditions"},
      {"pasted_built_ins"},
      {"pragma_operator"},
      {"comments_in_directives"},
      {"splices"},
      {"digraphs"},
      {"trigraphs", nullptr, warns},
      {"other_paths"},
      {"shadows"},
      {"links"},
      {"encodings"},
      {"odd_guards"},
      {"predefined_guards"},
      {"conditional_once"},
  };
  return features;
}

std::string write_lines(Plan& plan, Place place) {
  std::vector<const Feature*> usable;
  for (const Feature& feature : all_features()) {
    if (feature.write != nullptr && plan.has(feature.name)) {
      usable.push_back(&feature);
    }
  }
  std::string text;
  for (unsigned left = 1 + plan.below(place.nesting == 0 ? 3 : 2); left > 0; --left) {
    text += usable.empty() || plan.one_in(4)
                ? any_include(plan, place)
                : usable[plan.below(usable.size())]->write(plan, place);
  }
  return text;
}

}  // namespace clpc::test::includes
