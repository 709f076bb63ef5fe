// The layers of docs/development.md: no include points upward, and no folders form a cycle.
#include <filesystem>
#include <regex>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using Graph = std::map<std::string, std::set<std::string>>;

/// What each layer may include: other layers, and the libraries that not every layer may use.
const std::map<std::string, std::string> layers{
    {"base", ""},
    {"source", "base"},
    {"bundle", "base"},
    {"interface", "base bundle"},
    {"devices", "base bundle nlohmann"},
    {"sanitizer", "devices"},
    {"recording", "base source bundle devices nlohmann"},
    {"runtime", "base source bundle interface devices recording CL"},
    {"compiler", "base source bundle interface devices sanitizer clang llvm llvm-c spirv-tools"},
    {"layer", "base source bundle devices recording sanitizer runtime CL nlohmann"},
    {"tools",
     "base source bundle interface devices recording sanitizer runtime compiler layer CLI "
     "nlohmann"},
    {"compat", "base source bundle interface devices runtime compiler tools CL llvm"},
};
constexpr const char* restricted_libraries = "CL CLI clang llvm llvm-c nlohmann spirv-tools";

/// From the root. For a header that is not the project's, the name as it is.
fs::path resolve(const fs::path& root, const fs::path& from, const std::string& name) {
  for (const fs::path& folder :
       {from.parent_path(), fs::path{}, fs::path{"base/include"}, fs::path{"runtime/include"}}) {
    if (fs::exists(root / folder / name)) {
      return (folder / name).lexically_normal();
    }
  }
  return name;
}

/// Links the two folders in which the paths part. A folder's own files count as one more folder.
void add_edge(Graph& graph, const fs::path& from, const fs::path& to) {
  const fs::path source = from.parent_path() / ".";
  const fs::path target = to.parent_path() / ".";
  fs::path shared;
  for (auto left = source.begin(), right = target.begin(); left != source.end(); ++left, ++right) {
    if (*left != *right) {
      graph[shared / *left].insert(shared / *right);
      return;
    }
    shared /= *left;
  }
}

bool leads_to(const Graph& graph, const std::string& from, const std::string& goal,
              std::set<std::string>& seen) {
  const auto edges = graph.find(from);
  return edges != graph.end() && seen.insert(from).second &&
         std::any_of(edges->second.begin(), edges->second.end(), [&](const std::string& next) {
           return next == goal || leads_to(graph, next, goal, seen);
         });
}

struct Layout {
  Words faults;
  Graph graph;
};

Layout read_layout(const fs::path& root) {
  const std::regex directive{R"(#\s*include\s*["<]([^">]+)[">].*)"};
  Layout layout;
  for (const auto& [layer, allowed] : layers) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator{root / layer, absent}) {
      const fs::path file = entry.path().lexically_relative(root);
      if (!base::has_word(".c .cpp .h .hpp", file.extension().string()) ||
          !entry.is_regular_file()) {
        continue;
      }
      bool is_generated_code = false;
      for (const std::string& line : base::split(base::read_file(entry.path()), "\n")) {
        is_generated_code =
            (is_generated_code || base::contains(line, "R\"(")) && !base::contains(line, ")\"");
        std::smatch match;
        if (is_generated_code || line[0] != '#' || !std::regex_match(line, match, directive)) {
          continue;
        }
        const fs::path header = resolve(root, file, match[1]);
        const std::string owner = *header.begin();
        const bool is_own = fs::exists(root / header);
        if (is_own) {
          add_edge(layout.graph, file, header);
        }
        if ((is_own || base::has_word(restricted_libraries, owner)) && owner != layer &&
            !base::has_word(allowed, owner)) {
          layout.faults.push_back(file.string() + " may not include " + header.string());
        }
      }
    }
  }
  for (const auto& [folder, edges] : layout.graph) {
    if (std::set<std::string> seen; leads_to(layout.graph, folder, folder, seen)) {
      layout.faults.push_back(folder + " is in a cycle");
    }
  }
  return layout;
}

class Layers : public CommandTest {};

TEST_F(Layers, NoIncludePointsUpwardOrClosesACycle) {
  const Layout layout = read_layout(checked_in(""));
  EXPECT_THAT(layout.faults, testing::IsEmpty());
  EXPECT_THAT(layout.graph.at("runtime/launch"), testing::Contains("runtime/loading"));
}

TEST_F(Layers, EachKindOfFaultIsFound) {
  write("base/a.hpp", "#include \"../bundle/b.hpp\"\n");
  write("bundle/b.hpp", "");
  write("runtime/r.cpp", "#include <llvm/IR/Module.h>\n#include <vector>\n");
  write("compiler/x/x.hpp", "#include \"compiler/x/deep/d.hpp\"\n");
  write("compiler/x/deep/d.hpp", "#include \"compiler/x/other/o.hpp\"\n");
  write("compiler/x/other/o.hpp", "#include \"compiler/x/x.hpp\"\n");
  EXPECT_THAT(read_layout(path("")).faults,
              testing::UnorderedElementsAre(
                  "base/a.hpp may not include bundle/b.hpp",
                  "runtime/r.cpp may not include llvm/IR/Module.h", "compiler/x/. is in a cycle",
                  "compiler/x/deep is in a cycle", "compiler/x/other is in a cycle"));
}

TEST_F(Layers, TheBuildHidesHigherLayers) {
  const auto compiles = [&](const std::string& header) {
    write("use.cpp", "#include \"" + header + "\"\n");
    return run({"c++", "-E", "@" + built("tests/layout/bundle_folders"), "use.cpp"}).status == 0;
  };
  EXPECT_TRUE(compiles("base/text.hpp"));
  EXPECT_FALSE(compiles("devices/description.hpp"));
  EXPECT_FALSE(compiles("clpc/options.hpp"));
}

TEST_F(Layers, OnlyBaseAsksWhichSystemItIsOn) {
  const std::regex question{R"(\n#\s*(if|elif).*(_WIN32|__linux__|__APPLE__|__ELF__|__GLIBC__))"};
  Words askers;
  for (const auto& [layer, allowed] : layers) {
    for (const auto& entry : fs::recursive_directory_iterator{checked_in(layer)}) {
      if (layer != "base" && entry.is_regular_file() &&
          std::regex_search(base::read_file(entry.path()), question)) {
        askers.push_back(entry.path().lexically_relative(checked_in("")));
      }
    }
  }
  // These are for the user's compiler: what clpc generates, and where OpenCL's header is.
  EXPECT_THAT(askers, testing::UnorderedElementsAre("compiler/emit/embedding.cpp",
                                                    "compiler/emit/header.cpp",
                                                    "runtime/include/clpc/clpc.h"));
}

TEST_F(Layers, TargetsReadVariablesOnlyWhereTheCacheSeesIt) {
  const std::regex unseen{"base::environment|variables_starting_with|getenv"};
  Words readers;
  for (const char* folder : {"compiler", "devices/tools"}) {
    for (const auto& entry : fs::recursive_directory_iterator{checked_in(folder)}) {
      if (entry.is_regular_file() && std::regex_search(base::read_file(entry.path()), unseen)) {
        readers.push_back(entry.path().filename());
      }
    }
  }
  EXPECT_THAT(readers, testing::ElementsAre("source_options.cpp"));
}

TEST_F(Layers, TheRuntimeKeepsWhatOnlyGccKnowsInOneHeader) {
  const std::regex gnu{
      "__attribute__|__builtin_[a-z]|__asm__|__extension__|__int128|gnu::|pragma GCC"};
  Words users;
  for (const char* layer :
       {"base", "source", "bundle", "interface", "devices", "recording", "runtime"}) {
    for (const auto& entry : fs::recursive_directory_iterator{checked_in(layer)}) {
      const bool is_for_tools =
          base::starts_with(entry.path().string(), checked_in("base/process/"));
      if (entry.is_regular_file() && !is_for_tools &&
          std::regex_search(base::read_file(entry.path()), gnu)) {
        users.push_back(entry.path().filename());
      }
    }
  }
  EXPECT_THAT(users, testing::ElementsAre("attributes.h"));
}

}  // namespace
}  // namespace clpc::test
