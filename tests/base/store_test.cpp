#include "base/store/store.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include <csignal>
#include <list>
#include <random>

#include "base/hash.hpp"
#include "base/process/child.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

using testing::IsEmpty;
using testing::Optional;

class Store : public CommandTest {
 protected:
  static std::string entry(const std::string& key) {
    return "cache/a/" + base::digest(key) + ".entry";
  }

  void set_age(const std::string& name, long seconds) const {
    const utimbuf times{time(nullptr) - seconds, time(nullptr) - seconds};
    ASSERT_EQ(utime(path(name).c_str(), &times), 0);
  }

  /// For work that changes its process.
  static std::string in_child(const std::function<std::string()>& work) {
    const process::Outcome outcome =
        process::Child{process::forked([&](std::ostream&) { return work(); })}.wait();
    return outcome.result + outcome.accident;
  }

  const base::Store store{path("cache/a"), 4000};
};

TEST_F(Store, KeepsValuesInAPrivateFolder) {
  EXPECT_FALSE(store.find("key").value);
  EXPECT_THAT(files(), IsEmpty());
  EXPECT_EQ(store.insert("key", "old"), "");
  EXPECT_EQ(store.insert("key", "new") + store.insert("", ""), "");
  EXPECT_THAT(store.find("key").value, Optional(std::string{"new"}));
  EXPECT_THAT(store.find("").value, Optional(std::string{}));
  EXPECT_EQ(run({"stat", "-c%a", "cache", "cache/a"}).out, "700\n700\n");

  write("cache/a/notes.txt", "not the store's");
  EXPECT_EQ(store.usage().entries, 2);
  EXPECT_EQ(store.usage().bytes, read(entry("key")).size() + read(entry("")).size());
  store.clear();
  EXPECT_THAT(files(), testing::ElementsAre("cache/a/notes.txt"));
}

TEST_F(Store, EveryCutAndEveryFlippedBitIsAMiss) {
  ASSERT_EQ(store.insert("key", std::string(40, 'v')), "");
  const std::string whole = read(entry("key"));
  Words damaged{whole + '\0'};
  for (std::size_t size = 0; size < whole.size(); ++size) {
    damaged.push_back(whole.substr(0, size));
  }
  for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
    char& byte = damaged.emplace_back(whole)[bit / 8];
    byte = static_cast<char>(byte ^ (1 << bit % 8));
  }
  for (const std::string& bytes : damaged) {
    write(entry("key"), bytes);
    const base::Lookup lookup = store.find("key");
    ASSERT_FALSE(lookup.value) << testing::PrintToString(bytes);
    ASSERT_THAT(lookup.problem, HasSubstr("is damaged"));
  }
}

TEST_F(Store, ForeignEntriesAreMisses) {
  ASSERT_EQ(store.insert("key", "value"), "");
  write(entry("renamed"), read(entry("key")));
  write(entry("huge"), std::string(5000, 'x'));
  ASSERT_EQ(mkfifo(path(entry("pipe")).c_str(), 0600), 0);
  ASSERT_EQ(mkdir(path(entry("folder")).c_str(), 0700), 0);
  ASSERT_EQ(symlink("/dev/zero", path(entry("link")).c_str()), 0);
  for (const char* key : {"renamed", "huge", "pipe", "folder", "link"}) {
    EXPECT_FALSE(store.find(key).value) << key;
    EXPECT_THAT(store.find(key).problem, HasSubstr(entry(key)));
  }
}

TEST_F(Store, FolderThatOthersCanWriteIsNotTrusted) {
  ASSERT_EQ(store.insert("key", "value"), "");
  chmod(path("cache/a").c_str(), 0777);
  EXPECT_FALSE(store.find("key").value);
  EXPECT_THAT(store.insert("other", "value"), HasSubstr("only this user can write to"));
  chmod(path("cache/a").c_str(), 0755);
  EXPECT_EQ(store.insert("other", "value"), "");
  EXPECT_EQ(run({"stat", "-c%a", "cache/a"}).out, "700\n");
}

TEST_F(Store, DropsWhatWasUsedLongestAgo) {
  const std::string value(1200, 'v');
  long age = 300;
  for (const char* key : {"a", "b", "c"}) {
    ASSERT_EQ(store.insert(key, value), "");
    set_age(entry(key), age -= 50);
  }
  write("cache/a/.clpc-1-1-1.tmp", "abandoned");
  set_age("cache/a/.clpc-1-1-1.tmp", 4000);
  ASSERT_TRUE(store.find("a").value);
  ASSERT_EQ(store.insert("d", value), "");
  EXPECT_THAT(files(), testing::UnorderedElementsAre(entry("a"), entry("c"), entry("d")));
  EXPECT_THAT(store.insert("e", std::string(4000, 'v')), HasSubstr("over the limit"));
  EXPECT_EQ(store.usage().entries, 3);
}

TEST_F(Store, BoundsTheNumberOfEntries) {
  ASSERT_EQ(store.insert("first", ""), "");
  for (std::size_t i = 0; i < base::Store::max_entries; ++i) {
    ASSERT_EQ(link(path(entry("first")).c_str(), path(entry(std::to_string(i))).c_str()), 0);
  }
  const base::Store roomy{store.folder(), 1 << 30};
  ASSERT_EQ(roomy.insert("last", ""), "");
  EXPECT_EQ(roomy.usage().entries, base::Store::max_entries);
  EXPECT_TRUE(roomy.find("last").value);
}

TEST_F(Store, WhatCannotBeWrittenIsOnlyAReason) {
  write("file", "");
  EXPECT_THAT(base::Store(path("file/a"), 4000).insert("key", "value"), HasSubstr("cannot create"));
  EXPECT_EQ(base::Store("", 4000).insert("key", "value"), "the cache is off");
  EXPECT_THAT(in_child([&] {
                const rlimit small{200, 200};
                setrlimit(RLIMIT_FSIZE, &small);
                return store.insert("key", std::string(1000, 'v'));
              }),
              HasSubstr("over the limit"));
  EXPECT_THAT(files(), testing::ElementsAre("file"));
}

TEST_F(Store, FolderAndLimitComeFromTheEnvironment) {
  const auto place = [](const Variables& variables) {
    return in_child([&] {
      clearenv();
      for (const auto& [name, value] : variables) {
        setenv(name.c_str(), value.c_str(), 1);
      }
      const base::Store named = base::Store::named("a");
      return named.folder() + " " + std::to_string(named.limit() >> 20);
    });
  };
  write("home/file", "");
  const std::string home = path("home");
  EXPECT_EQ(place({{"HOME", home}, {"XDG_CACHE_HOME", "relative"}}), home + "/.cache/clpc/a 512");
  EXPECT_EQ(place({{"HOME", home}, {"XDG_CACHE_HOME", "/x"}}), "/x/clpc/a 512");
  EXPECT_EQ(place({{"CLPC_CACHE_DIR", "/c"}, {"CLPC_CACHE_LIMIT", "7"}}), "/c/a 7");
  EXPECT_EQ(place({{"HOME", home}, {"CLPC_CACHE_DIR", ""}, {"CLPC_CACHE_LIMIT", "-1"}}), " 512");
  EXPECT_EQ(place({{"HOME", path("missing")}}), " 512");
  EXPECT_EQ(place({}), " 512");
}

/// The writers never rest, so most of the kills land in the middle of an insertion.
TEST_F(Store, StaysWholeWhileWritersAreKilled) {
  const base::Store shared{store.folder(), 1 << 20};
  const auto value_of = [](unsigned key) { return std::string(50'000 + key, char('a' + key)); };
  constexpr unsigned keys = 26;
  std::list<process::Child> children;
  for (unsigned id = 0; id < 16; ++id) {
    children.emplace_back(process::forked([&](std::ostream&) -> std::string {
      std::minstd_rand random{id + 1};
      for (int round = 0; round < 40 || id % 2 == 0; ++round) {
        const unsigned key = random() % keys;
        const base::Lookup lookup = shared.find(std::to_string(key));
        if (!lookup.problem.empty() || lookup.value.value_or(value_of(key)) != value_of(key)) {
          return "a bad entry: " + lookup.problem;
        }
        shared.insert(std::to_string(key), value_of(key));
      }
      return "right";
    }));
    if (id % 2 == 1) {
      usleep(5000);
      kill(static_cast<pid_t>(std::prev(children.end(), 2)->id()), SIGKILL);
    }
  }
  for (unsigned id = 0; id < 16; ++id, children.pop_front()) {
    EXPECT_EQ(children.front().wait().result, id % 2 == 0 ? "" : "right");
  }
  std::uint64_t whole = 0;
  for (unsigned key = 0; key < keys; ++key) {
    whole += shared.find(std::to_string(key)).value == value_of(key) ? 1 : 0;
  }
  EXPECT_GT(whole, 0);
  EXPECT_EQ(shared.usage().entries, whole);
}

}  // namespace
}  // namespace clpc::test
