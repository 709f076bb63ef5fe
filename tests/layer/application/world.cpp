#include "world.hpp"

#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::size_t name_count = 4;

/// A file includes only later names, so that there is no cycle.
std::string name_from(Dice& dice, std::size_t first) {
  return "h" + std::to_string(first + dice.below(name_count - first)) + ".h";
}

std::string term(Dice& dice) {
  return "v = v * 31 + " + std::to_string(dice.below(1000)) + " + __LINE__;\n";
}

std::string inclusion(Dice& dice, std::size_t first) {
  const std::string name = name_from(dice, first);
  const Words forms{"#include \"" + name + "\"\n",
                    "#include <" + name + ">\n",
                    "#include \"sub/../" + name + "\"\n",
                    "#ifdef FOLDER\n#include TEXT(FOLDER/" + name + ")\n#endif\n",
                    "#undef NAME\n#define NAME \"" + name +
                        "\"\n#pragma push_macro(\"NAME\")\n#undef NAME\n" +
                        "#define NAME <absent.h>\n#pragma pop_macro(\"NAME\")\n#include NAME\n",
                    "#undef NAME\n#define NAME \"sub/" + name +
                        "\"\n#if __has_include(NAME)\n#include NAME\n#endif\n",
                    "#if __has_include(<opencl-c-base.h>)\nv += 5;\n#endif\n",
                    "#warning see one/*.h\n#include \"" + name + "\"\n/* */\n",
                    "#define BASE 700\n#line BASE\n#include \"" + name + "\"\n"};
  return dice.pick(forms);
}

std::string header(Dice& dice, std::size_t number) {
  std::string body = term(dice);
  if (number + 1 < name_count) {
    body += inclusion(dice, number + 1) + term(dice);
  }
  const std::string guard = "GUARD_" + std::to_string(dice.below(1000));
  const Words forms{body,
                    "#pragma once\n" + body,
                    "_Pragma(\"once\")\n" + body,
                    "#ifndef " + guard + "\n#define " + guard + "\n" + body + "#endif\n",
                    "#ifndef M_PI_F\n#define M_PI_F 3\n" + body + "#endif\n",
                    "\xEF\xBB\xBF" + body + "// no final newline"};
  return dice.pick(forms);
}

void write_files(Dice& dice) {
  for (const fs::path folder : {".", "one", "two words", "one/sub"}) {
    fs::create_directories(folder / "sub");
    for (std::size_t number = 0; number < name_count; ++number) {
      const fs::path path = folder / ("h" + std::to_string(number) + ".h");
      const std::string text = header(dice, number);
      const std::size_t choice = dice.below(6);
      std::error_code if_there;
      if (folder == "one" || choice < 2) {
        std::ofstream{path} << text;
      } else if (choice == 2 && folder != ".") {
        fs::create_symlink(fs::absolute("one") / path.filename(), path, if_there);
      }
    }
  }
}

std::string options(Dice& dice) {
  const std::string here = fs::current_path();
  const Words first{"-Ione", "-I one", "-I" + here + "/one", "-I./one/ -I.",
                    "-I\"one\" -Ione/sub/.."};
  const Words others{"",
                     "-I \"" + here + "/two words\"",
                     "-I one/sub",
                     "-DFOLDER=" + here + "/one",
                     "-D FOLDER=./one",
                     "-DSTART=7  -w",
                     "-D START=2/1",
                     "-cl-kernel-arg-info",
                     "-cl-denorms-are-zero -cl-mad-enable"};
  std::string text = dice.pick(others);
  text += " " + dice.pick(first);
  return text + " " + dice.pick(others);
}

}  // namespace

World make_world(unsigned seed) {
  Dice dice{seed};
  write_files(dice);
  World world;
  for (int i = 0; i < 3; ++i) {
    std::string source =
        "#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n#ifndef START\n#define START 1\n#endif\n"
        "kernel void k(global uint* out) {\nuint v = START;\n";
    for (int j = 0; j < 3; ++j) {
      source += inclusion(dice, 0);
    }
    world.sources.push_back(source + "*out = v;\n}\n" +
                            (i == 0 ? "kernel void other(float f) {}\n" : ""));
    world.options.push_back(options(dice));
    const std::string name = name_from(dice, name_count - 2);
    world.headers.emplace_back(name, term(dice));
  }
  world.sources.emplace_back("kernel void k(global uint* out) { *out = undeclared; }");
  return world;
}
