#include "source/command.hpp"

#include <filesystem>
#include <random>

#include "base/text.hpp"

namespace clpc::test::includes {
namespace {

File device_file(const std::string& local_memory) {
  return {
      "lab.json", File::Kind::edited,
      R"({"base": "desktop", "spirv_versions": ["1.4"], "local_memory": )" + local_memory + "}"};
}

File prelude(const std::string& flag) {
  return {"prelude.h", File::Kind::edited, "#pragma once\n#define " + flag + "\n"};
}

File options_file(const Words& options) {
  return {"options.txt", File::Kind::edited, base::join(options, "\n")};
}

enum class Altered : std::uint8_t { trees, device, option, response_file, epoch, prelude, folder };

/// They take turns, so that a short run has them all. A change to the command uses up a whole
/// batch, so large batches have few.
Altered what_changes(unsigned round, bool has_one_output) {
  using A = Altered;
  constexpr A alone[]{A::device, A::trees,  A::response_file, A::epoch,   A::option,
                      A::trees,  A::folder, A::trees,         A::prelude, A::trees};
  constexpr A together[]{A::option, A::epoch, A::response_file, A::folder, A::prelude, A::option};
  if (has_one_output) {
    return alone[round % std::size(alone)];
  }
  return round % 5 == 4 ? together[round / 5 % std::size(together)] : A::trees;
}

Words with_another_option(Words options, std::mt19937& engine) {
  const Words added{"-UOPTION", "-DUSER_FLAG", "-DUSER_CHOICE=1",           "-w",
                    "-Werror",  "-Isrc",       "-ffile-prefix-map=src=new", "-cl-std=CL2.0"};
  if (engine() % 4 == 0) {
    std::swap(options[0], options[1]);
  } else {
    options.push_back(added[engine() % added.size()]);
  }
  return options;
}

}  // namespace

CommandPair commands_for(unsigned seed) {
  const unsigned round = seed / seeds_per_round;
  Command command;
  command.has_one_output = seed % seeds_per_round == 0;
  const Altered altered = what_changes(round, command.has_one_output);
  std::mt19937 engine{2 * round + (command.has_one_output ? 1 : 0)};

  command.options = {"-Ifirst", "-Isecond", "-Ithird", "-DOPTION=1"};
  command.has_werror = round % 4 == 2;
  if (command.has_werror) {
    command.options.emplace_back("-Werror");
  }
  if (engine() % 4 == 0 || altered == Altered::prelude) {
    command.options.insert(command.options.end(), {"-include", "prelude.h"});
    command.files.push_back(prelude("FLAG_1"));
  }
  if (engine() % 4 == 0 || altered == Altered::response_file) {
    command.files.push_back(options_file(command.options));
    command.response_file = command.files.back().path;
  }
  command.epoch = engine() % 4 == 0 ? "1234567890" : "";
  if (altered == Altered::device) {
    command.target = "device:lab.json";
    command.files.push_back(device_file("4096"));
  } else if (command.has_one_output && engine() % 3 == 0) {
    command.target = "spirv:1.4";
  }

  CommandPair pair{command, command};
  switch (altered) {
    case Altered::trees:
      break;
    case Altered::device:
      pair.change = {"device_file", device_file("1024")};
      break;
    case Altered::option:
      pair.before.response_file = pair.after.response_file = std::nullopt;
      pair.after.options = with_another_option(command.options, engine);
      pair.change = {"option"};
      break;
    case Altered::response_file:
      pair.change = {"response_file", options_file(with_another_option(command.options, engine))};
      break;
    case Altered::epoch:
      pair.after.epoch = "987654321";
      pair.change = {"epoch"};
      break;
    case Altered::prelude:
      pair.change = {"prelude", prelude("FLAG_0")};
      break;
    case Altered::folder:
      pair.change = {"retarget_folder", {folders.back(), File::Kind::symbolic_link, "second"}};
      break;
  }
  return pair;
}

std::string output_of(const Tree& tree, const std::string& extension) {
  return "out/" + std::filesystem::path{tree.program}.stem().string() + extension;
}

Words command_line(const Command& command, const std::string& compiler,
                   const std::vector<Tree>& trees) {
  Words words{"env", "-u", "SOURCE_DATE_EPOCH", "CLPC_LOG=1"};
  if (!command.epoch.empty()) {
    words.push_back("SOURCE_DATE_EPOCH=" + command.epoch);
  }
  words.insert(words.end(), {compiler, "-t", command.target, "-MD"});
  const Words options =
      command.response_file ? Words{"@" + *command.response_file} : command.options;
  const Words output = command.has_one_output
                           ? Words{"-o", output_of(trees.front(), ".clpb")}
                           : Words{"--out-dir", "out", "--emit", "clpb", "-j", "1"};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), output.begin(), output.end());
  for (const Tree& tree : trees) {
    words.push_back(tree.program);
  }
  return words;
}

}  // namespace clpc::test::includes
