// Runs of random include trees. includes/comparison.hpp says what must hold.
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "source/comparison.hpp"
#include "source/generator.hpp"

namespace clpc::test::includes {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage = R"(usage: random_includes FIRST_SEED COUNT [LEFT_OUT...]
Tests the clpc that CLPC_TEST_COMPILER names, or else this build's. Each tree that fails is kept in
./include-trees/SEED. These features and changes can be left out:
)";

class Run {
 public:
  explicit Run(Words without) : without_{std::move(without)} {
    const std::string chosen = base::environment("CLPC_TEST_COMPILER");
    compiler_ = chosen.empty() ? CLPC : fs::absolute(chosen).string();
  }

  /// The trees that fail in a batch are tried again alone, for a small folder and a sure cause.
  void test(const std::vector<unsigned>& seeds) {
    const std::string name = std::to_string(seeds.front()) +
                             (seeds.size() == 1 ? "" : "-" + std::to_string(seeds.back()));
    const Findings findings = compare_in(name, seeds);
    unchanged_ += findings.unchanged;
    hits_ += findings.hits;
    declined_ += findings.declined;
    refused_ += findings.refused;
    const unsigned earlier = failures_;
    if (seeds.size() > 1) {
      for (const unsigned seed : seeds) {
        // A difference in the messages names no tree.
        if (findings.faults.count(seed) != 0 ||
            (!findings.command_fault.empty() && findings.faults.empty() && failures_ == earlier)) {
          conclude(std::to_string(seed), compare_in(std::to_string(seed), {seed}));
        }
      }
    }
    conclude(name, failures_ == earlier ? findings : Findings{});
  }

  int finish(unsigned count) const {
    std::error_code if_not_empty;
    fs::remove(root_, if_not_empty);
    std::cout << count << " trees, " << failures_ << " failures, " << refused_
              << " odd trees refused, " << declined_ << " images that declined the user's macros, "
              << hits_ << " cache hits for " << unchanged_ << " unchanged trees\n";
    // A cache that keeps nothing is never stale.
    const bool cache_works = 2 * hits_ >= unchanged_ || unchanged_ < 10;
    const bool few_are_refused = refused_ <= 1 + count / 12;
    return failures_ == 0 && cache_works && few_are_refused ? 0 : 1;
  }

 private:
  Findings compare_in(const std::string& name, const std::vector<unsigned>& seeds) const {
    fs::remove_all(root_ / name);
    return compare(compiler_, seeds, without_, root_ / name);
  }

  void conclude(const std::string& name, const Findings& findings) {
    const std::string fault =
        findings.faults.empty() ? findings.command_fault : findings.faults.begin()->second;
    if (fault.empty()) {
      fs::remove_all(root_ / name);
    } else {
      std::cout << "seed " << name << ": " << fault << '\n' << std::flush;
      ++failures_;
    }
  }

  Words without_;
  std::string compiler_;
  fs::path root_ = fs::absolute("include-trees");
  unsigned failures_ = 0;
  unsigned unchanged_ = 0;
  unsigned hits_ = 0;
  unsigned declined_ = 0;
  unsigned refused_ = 0;
};

int run(const Words& words) {
  const Words known = feature_names();
  const auto is_known = [&](const std::string& word) {
    return std::count(known.begin(), known.end(), word) != 0;
  };
  if (words.size() < 2 || !std::all_of(words.begin() + 2, words.end(), is_known)) {
    throw std::runtime_error{usage + base::join(known, " ")};
  }
  const unsigned first = std::stoul(words[0]);
  const unsigned count = std::stoul(words[1]);
  Run trees{{words.begin() + 2, words.end()}};
  std::vector<unsigned> batch;
  for (unsigned seed = first; seed < first + count; ++seed) {
    batch.push_back(seed);
    if ((seed + 1) % seeds_per_round <= 1 || seed + 1 == first + count) {
      trees.test(batch);
      batch.clear();
    }
  }
  return trees.finish(count);
}

}  // namespace
}  // namespace clpc::test::includes

int main(int argc, char** argv) try {
  return clpc::test::includes::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
