// The rules of bazel/, on a release, with nginx as the remote cache.
#include "base/text.hpp"
#include "consumers/release.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;

/// On a socket in the workspace, so that no port can be taken.
constexpr const char* cache_server = R"(user root; pid nginx.pid; events {}
http {
  access_log off; client_max_body_size 0;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server { listen unix:socket; root stored; dav_methods PUT; create_full_put_path on; }
})";

class Bazel : public ReleaseTest {
 protected:
  void TearDown() override { run({"sh", "-c", "kill $(cat nginx.pid); chmod -R u+w ."}); }

  test::Run build_in(const std::string& checkout, const Words& options) const {
    Words words{"env",           "-C",
                checkout,        prefix + "/bin/bazel",
                "--batch",       "--nohome_rc",
                "--nosystem_rc", "--output_base=" + path(checkout + ".output"),
                "build",         "--spawn_strategy=sandboxed,local"};
    for (const std::string& folder : system_toolchain()) {
      words.push_back("--sandbox_block_path=" + folder);
    }
    words.insert(words.end(), options.begin(), options.end());
    return run(words, {{"JAVA_HOME", prefix + "/lib/jvm"}});
  }

  /// With a WORKSPACE and no network: Bazel's own rules come from Debian's packages.
  test::Run bazel_build(const std::string& checkout, Words labels) const {
    labels.insert(labels.end(),
                  {"--noenable_bzlmod", "--override_repository=rules_cc=/usr/share/bazel/rules/cc",
                   "--override_repository=bazel_skylib=/usr/share/bazel/tools/skylib",
                   "--override_repository=rules_python=" + path("empty"),
                   "--remote_cache=http://localhost", "--remote_proxy=unix:" + path("socket")});
    return build_in(checkout, labels);
  }

  /// Options that put a folder in the place of each module that Bazel would download.
  Words local_modules() const {
    Words options{"--noenable_workspace", "--registry=file://" + path("modules")};
    for (const std::string& name :
         base::split("apple_support buildozer platforms protobuf rules_cc rules_java "
                     "rules_license rules_proto rules_python zlib")) {
      write("modules/" + name + "/MODULE.bazel", "module(name = '" + name + "')\n");
      options.push_back("--override_module=" + name + "=" + path("modules/" + name));
    }
    const auto all = fs::copy_options::recursive | fs::copy_options::skip_existing;
    fs::copy("/usr/share/bazel/rules/cc", path("modules/rules_cc"), all);
    fs::copy(process::matching_paths(prefix, "/share/bazel/install/*/platforms").at(0),
             path("modules/platforms"), all);
    write("modules/platforms/MODULE.bazel",
          "module(name = 'platforms')\n"
          "use_repo(use_extension('//host:extension.bzl', 'host_platform'), 'host_platform')\n");
    return options;
  }

  const std::string prefix = CLPC_BAZEL_PREFIX;
  const Words application{built("tests/layer/application"), "link", ""};
};

TEST_F(Bazel, TakesTheReleaseAsAModule) {
  copy_project("bazel");
  fs::rename(path(project), path("app"));
  write("app/recorded/.keep", "");
  Words options = local_modules();
  options.emplace_back("//:app");
  ASSERT_THAT(build_in("app", options), Succeeds());
  EXPECT_THAT(run({"app/bazel-bin/app"}), Prints("source: 30 36 42 48"));
}

TEST_F(Bazel, BuildsInItsSandboxAndThenWhollyFromARemoteCache) {
  copy_project("bazel");
  fs::rename(path(project), path("first"));
  write("empty/WORKSPACE", "");
  write("empty/python/BUILD", "");
  write("empty/python/defs.bzl",
        "py_binary = native.py_binary\npy_library = native.py_library\npy_test = native.py_test\n");
  write("nginx.conf", cache_server);
  ASSERT_THAT(run({"/usr/sbin/nginx", "-p", path("."), "-c", "nginx.conf", "-e", "nginx.log"}),
              Succeeds());
  const auto under = [&](Words words) {
    words.emplace_back("--");
    words.insert(words.end(), application.begin(), application.end());
    return clpc(words);
  };
  const test::Run recorded = under({"record", "first/recorded"});
  ASSERT_THAT(recorded, Succeeds());
  fs::copy(path("first"), path("second"), fs::copy_options::recursive);

  const test::Run first = bazel_build("first", {"//..."});
  ASSERT_THAT(first, Succeeds());
  // Only this sandbox can hide folders. Bazel takes another where it may have no namespaces.
  const bool can_hide =
      run({"unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc", "true"})
          .status == 0;
  EXPECT_THAT(first.err, ContainsRegex(std::string{"processes: [0-9]+ internal, [0-9]+ "} +
                                       (can_hide ? "linux" : "[a-z]+") + "-sandbox\\."));
  const test::Run second = bazel_build("second", {"//..."});
  ASSERT_THAT(second, Succeeds());
  EXPECT_THAT(second.err, ContainsRegex("processes: [0-9]+ remote cache hit, [0-9]+ internal\\."));

  EXPECT_THAT(run({"second/bazel-bin/app"}), Prints("source: 30 36 42 48"));
  EXPECT_THAT(
      clpc({"inspect", "second/bazel-bin/scale.clpc/scale.clpb"}).out,
      AllOf(HasSubstr("nvidia:sm_90:ptx"), HasSubstr("amd:gfx1100"), HasSubstr("spirv:1.4")));
  EXPECT_THAT(clpc({"inspect", "second/bazel-bin/kernels"}).out,
              AllOf(HasSubstr("nvidia:sm_90:ptx"), HasSubstr("amd:gfx1100")));

  ASSERT_THAT(bazel_build("second", {"//:native_kernels", "--action_env=OCL_ICD_VENDORS"}),
              Succeeds());
  EXPECT_THAT(under({"replay", "second/bazel-bin/native_kernels", "--strict"}),
              Prints(recorded.out));
}

}  // namespace
}  // namespace clpc::test
