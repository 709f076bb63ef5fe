#include "source/comparison.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <regex>
#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "bundle/contents.hpp"
#include "source/generator.hpp"
#include "source/image_text.hpp"
#include "source/preprocessor.hpp"

namespace clpc::test::includes {
namespace {

struct MacroSet {
  Words of_device;
  /// "NAME VALUE". clpc has not seen them.
  Words of_user;
};

std::vector<MacroSet> macro_sets(unsigned round) {
  const Words one{round % 2 == 0 ? "cl_khr_fp16" : "__IMAGE_SUPPORT__"};
  const Words both{"cl_khr_fp16", "__IMAGE_SUPPORT__"};
  const std::vector<Words> users{
      {"USER_FLAG 1"}, {"USER_CHOICE 1"}, {"USER_FLAG 1", "USER_CHOICE 1"}};
  return {{}, {one, {}}, {both, {}}, {round % 4 < 2 ? both : one, users[round % users.size()]}};
}

std::string image_under(const MacroSet& macros, std::string image) {
  constexpr std::string_view last_line = "/* clpc: end of definitions */\n";
  const std::size_t mark = image.find(last_line);
  for (const std::string& macro : macros.of_user) {
    // As the runtime does it.
    image.insert(
        mark + last_line.size(),
        "#define " + macro + "\n#undef " + source::definition_marker(base::split(macro)[0]) + "\n");
  }
  for (const std::string& macro : macros.of_device) {
    image.insert(0, "#define " + macro + " 1\n");
  }
  return image;
}

Words options_for(const MacroSet& macros) {
  Words options;
  for (const std::string& macro : macros.of_device) {
    options.push_back("-D" + macro);
  }
  for (const std::string& macro : macros.of_user) {
    options.push_back("-D" + base::join(base::split(macro), "="));
  }
  return options;
}

/// Empty if they are equal. Otherwise both, around the first place where they differ.
std::string first_difference(const Words& left, const std::string& left_name, const Words& right,
                             const std::string& right_name, std::ptrdiff_t context) {
  if (left == right) {
    return "";
  }
  const std::ptrdiff_t at =
      std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin();
  const auto excerpt = [&](const Words& words) {
    const auto end = std::min(at + context + 1, static_cast<std::ptrdiff_t>(words.size()));
    return base::join(
        {words.begin() + std::max<std::ptrdiff_t>(at - context, 0), words.begin() + end}, " ");
  };
  return "\n    " + left_name + ": " + excerpt(left) + "\n    " + right_name + ": " +
         excerpt(right);
}

/// What no ordinary code has, and clpc may refuse at its line: `__FILE__` in a file that is entered
/// by two paths, `#line __LINE__` after one under a condition, and
/// `_Pragma("GCC dependency")`.
bool is_allowed(const std::string& message) {
  static const std::regex forms{
      R"(:\d+: (fatal )?error: (the files give '"|'[^']*' file not found|.*did not give a line))"};
  return !base::contains(message, "error: ") || std::regex_search(message, forms) ||
         base::contains(message, "compiles, but not when its files are joined");
}

/// Clang names what a header includes after the path by which it first entered that header. The
/// image takes the path of each entry, as GCC does, so `__FILE__` can be another name of the file.
Words without_header_names(Words tokens) {
  const auto is_header = [](const std::string& token) {
    return base::ends_with(token, ".h\"") && base::contains(token, "/h");
  };
  std::replace_if(tokens.begin(), tokens.end(), is_header, "a header");
  return tokens;
}

struct Result {
  std::string status;
  /// Without the log's lines about the cache, which are in `cache_log`.
  Words messages;
  std::string cache_log;
  std::map<std::string, std::string> outputs;
};

class Batch {
 public:
  Batch(std::string compiler, const std::vector<unsigned>& seeds, const Words& without,
        std::string folder)
      : compiler_{std::move(compiler)},
        folder_{std::move(folder)},
        commands_{commands_for(seeds.front())} {
    create_folders(folder_);
    steps_.open(folder_ + "/steps.txt");
    for (const File& file : commands_.before.files) {
      put_file(folder_, file);
    }
    for (const unsigned seed : seeds) {
      trees_.push_back(generate(seed, {commands_.before.has_werror, without}));
      for (const File& file : trees_.back().files) {
        put_file(folder_, file);
      }
    }
  }

  Findings run() {
    check_images(compile(commands_.before, true));
    change_inputs();
    const Result cached = compile(commands_.after, true);
    check_cache(cached, compile(commands_.after, false));
    return findings_;
  }

 private:
  Result compile(const Command& command, bool with_cache) {
    std::filesystem::remove_all(folder_ + "/out");
    std::filesystem::create_directory(folder_ + "/out");
    Words words = command_line(command, compiler_, trees_);
    words.insert(words.begin(), {"env", "-C", folder_, "CLPC_CACHE_DIR=" + folder_ + "/cache"});
    if (!with_cache) {
      words.emplace_back("--no-cache");
    }
    const process::Outcome outcome = process::run_program(words, std::chrono::seconds{300});
    Result result;
    result.status = outcome.accident.empty() ? std::to_string(outcome.exit_code) : outcome.accident;
    steps_ << "$ " << base::join(words, " ") << '\n'
           << outcome.output << "status " << result.status << "\n\n";
    for (const std::string& line : base::split(outcome.output, "\n")) {
      if (base::starts_with(line, "clpc: ") && base::contains(line, "compile cache")) {
        result.cache_log += line + "\n";
      } else {
        result.messages.push_back(line);
      }
    }
    for (const auto& entry : std::filesystem::directory_iterator{folder_ + "/out"}) {
      result.outputs["out/" + entry.path().filename().string()] = base::read_file(entry.path());
    }
    return result;
  }

  /// Only a tree's first fault is kept.
  void report(const Tree& tree, const std::string& fault) {
    findings_.faults.emplace(tree.seed,
                             fault + "\n    features: " + base::join(tree.features, " "));
  }

  /// Empty if the tree has no bundle.
  static std::string source_image(const Result& result, const Tree& tree) {
    const auto bytes = result.outputs.find(output_of(tree, ".clpb"));
    if (bytes == result.outputs.end()) {
      return "";
    }
    const bundle::Contents contents =
        bundle::read_contents(bundle::Storage::borrowing(bytes->second));
    return contents.variants.front().images.back().payload.copy();
  }

  std::vector<Preprocessed> preprocess_files(const MacroSet& macros) const {
    const Command& command = commands_.before;
    Words options = options_for(macros);
    options.insert(options.end(), command.options.begin(), command.options.end());
    options.insert(options.end(),
                   {"-source-date-epoch", command.epoch.empty() ? "0" : command.epoch});
    Words programs;
    for (const Tree& tree : trees_) {
      programs.push_back(tree.program);
    }
    return preprocess(folder_, programs, options);
  }

  /// By set, then by tree. They are far from the trees, so that no path can lead back.
  std::vector<Preprocessed> preprocess_images(const Words& images,
                                              const std::vector<MacroSet>& sets) const {
    const process::ScratchFolder empty;
    Words names;
    for (const MacroSet& macros : sets) {
      for (const std::string& image : images) {
        names.push_back(std::to_string(names.size()) + ".cl");
        put_file(empty.path(),
                 {names.back(), File::Kind::text, image.empty() ? "" : image_under(macros, image)});
      }
    }
    // One file's pragmas about warnings can linger into the next that Clang reads.
    return preprocess(
        empty.path(), names,
        {images.size() == 1 ? "-Wbuiltin-macro-redefined" : "-Wno-builtin-macro-redefined",
         std::string{"-D"} + bundle::no_launchers_macro, "-source-date-epoch", "1500000000",
         commands_.before.has_werror ? "-Werror" : "-w"});
  }

  void check_images(const Result& result) {
    Words images;
    for (const Tree& tree : trees_) {
      images.push_back(source_image(result, tree));
    }
    if (images.size() == 1) {
      put_file(folder_, {"image.cl", File::Kind::text, images.front()});
    }
    const std::vector<MacroSet> sets = macro_sets(trees_.front().seed / seeds_per_round);
    const std::vector<Preprocessed> joined = preprocess_images(images, sets);
    for (std::size_t set = 0; set < sets.size(); ++set) {
      const std::vector<Preprocessed> expected = preprocess_files(sets[set]);
      for (std::size_t index = 0; index < trees_.size(); ++index) {
        if (!images[index].empty() || !expected[index].first_error.empty()) {
          check_tokens(trees_[index], sets[set], expected[index],
                       joined[set * trees_.size() + index]);
        }
      }
    }
    const auto error = std::find_if(result.messages.begin(), result.messages.end(),
                                    [](const auto& line) { return base::contains(line, "error"); });
    const std::string refusal = "refused with status " + result.status + ": " +
                                (error == result.messages.end() ? "" : *error);
    if (result.status == "1" &&
        std::all_of(result.messages.begin(), result.messages.end(), is_allowed)) {
      findings_.refused = static_cast<unsigned>(std::count(images.begin(), images.end(), ""));
    }
    for (std::size_t index = 0; index < trees_.size(); ++index) {
      if (images[index].empty() && findings_.refused == 0) {
        report(trees_[index], refusal);
      }
    }
    if (result.status != "0" && findings_.faults.empty() && findings_.refused == 0) {
      findings_.command_fault = refusal;
    }
  }

  void check_tokens(const Tree& tree, const MacroSet& macros, const Preprocessed& files,
                    const Preprocessed& image) {
    const std::string under = " under {" + base::join(options_for(macros), " ") + "}";
    if (!files.first_error.empty()) {
      report(tree,
             "illegal tree, which is the generator's fault," + under + ": " + files.first_error);
    } else if (!image.first_error.empty() && !macros.of_user.empty()) {
      ++findings_.declined;
    } else if (!image.first_error.empty()) {
      report(tree, "image fails" + under + ": " + image.first_error);
    } else if (macros.of_user.empty()
                   ? files.tokens != image.tokens
                   : without_header_names(files.tokens) != without_header_names(image.tokens)) {
      report(tree, "image differs" + under +
                       first_difference(files.tokens, "files", image.tokens, "image", 8));
    }
  }

  const Change& change_of(const Tree& tree) const {
    return commands_.change.name.empty() ? tree.change : commands_.change;
  }

  /// A tree that is alone keeps a copy of its files as they were.
  void change_inputs() {
    if (trees_.size() == 1) {
      create_folders(folder_ + "/before");
      for (const auto& files : {commands_.before.files, trees_.front().files}) {
        for (const File& file : files) {
          put_file(folder_ + "/before", file);
        }
      }
    }
    for (const Tree& tree : trees_) {
      const Change& change = change_of(tree);
      steps_ << "change: " << change.name << ' ' << change.file.path << '\n';
      if (!change.file.path.empty()) {
        put_file(folder_, change.file);
      }
    }
  }

  void check_cache(Result cached, Result fresh) {
    const auto after = [&](const Tree& tree) {
      return " after the change '" +
             base::trimmed(change_of(tree).name + " " + change_of(tree).file.path) + "'";
    };
    for (const Tree& tree : trees_) {
      for (const std::string& output : {output_of(tree, ".clpb"), output_of(tree, ".d")}) {
        if (cached.outputs[output] != fresh.outputs[output]) {
          report(tree, "cache gives another " + output + after(tree));
        }
      }
      if (change_of(tree).name == Change{}.name) {
        const std::string hit = "k" + std::to_string(tree.seed) + ": taken from the compile cache";
        ++findings_.unchanged;
        findings_.hits += base::contains(cached.cache_log, hit) ? 1 : 0;
      }
    }
    cached.messages.push_back("status " + cached.status);
    fresh.messages.push_back("status " + fresh.status);
    if (cached.messages != fresh.messages) {
      findings_.command_fault =
          "cache gives other messages" + (trees_.size() == 1 ? after(trees_.front()) : "") +
          first_difference(cached.messages, "cached", fresh.messages, "fresh", 0);
    }
    if (trees_.size() == 1 && !findings_.command_fault.empty()) {
      report(trees_.front(), findings_.command_fault);
    }
  }

  std::string compiler_;
  std::string folder_;
  CommandPair commands_;
  std::vector<Tree> trees_;
  std::ofstream steps_;
  Findings findings_;
};

}  // namespace

Findings compare(const std::string& compiler, const std::vector<unsigned>& seeds,
                 const Words& without, const std::string& folder) {
  return Batch{compiler, seeds, without, folder}.run();
}

}  // namespace clpc::test::includes
