#include "bindings/languages.hpp"

namespace clpc::test {
namespace {

class Java : public BindingsTest {};

TEST_F(Java, LaunchersCheckTheirArgumentsAndShareHandles) {
  REQUIRE_JAVA();
  generate(".java");
  ASSERT_THAT(javac({checked_in("tests/bindings/Launchers.java"), "Typed.java", "Pictures.java",
                     "Names.java", "Sized.java"}),
              Succeeds());
  EXPECT_THAT(java("Launchers", Driver::named("pocl").alone()), Prints("passed"));
}

TEST_F(Java, TheSampleRunsOnTwoDrivers) {
  REQUIRE_JAVA();
  REQUIRE_DRIVER("intel");
  install("prefix");
  std::filesystem::copy(checked_in("kernels/saxpy"), path(project));
  for (const char* driver : {"pocl", "intel"}) {
    for (const std::string image : {"native:binary", "source"}) {
      Variables variables = with_its_cxx_library(driver);
      variables.insert({{"CLPC_IMAGE", image}, {"PATH", jdk() + ":/usr/bin:/bin"}});
      EXPECT_THAT(
          run({"make", "-sC", project, "java", "PREFIX=" + path("prefix"), "TARGETS=native"},
              variables),
          Prints(image + ": [12.0, 24.0, 36.0, 48.0] 2.5 1\n"))
          << driver;
    }
    std::filesystem::remove(path(project + "/Saxpy.java"));
  }
}

TEST_F(Java, ALargeBundleFitsInAClassAndBadNamesAreRefused) {
  REQUIRE_JAVA();
  std::string table;
  for (unsigned i = 0; i < 20'000; ++i) {
    table += std::to_string(i * 2654435761U >> 1) + ",";
  }
  write("k.cl", "kernel void k(global int* out) {\n  const int table[] = {" + table +
                    "};\n  out[0] = table[19999] == (19999 * 2654435761U) >> 1;\n}\n");
  write("Main.java", R"(public class Main {
    public static void main(String[] arguments) {
      var queue = new clpc.Queue();
      var out = clpc.Buffer.of(queue, new int[1]);
      new org.example.Large(queue).k(queue, clpc.Range.of(1), out);
      System.out.print(out.read(queue));
    }
  })");
  ASSERT_THAT(clpc({"k.cl", "--namespace", "org::example", "-o", "Large.java"}), Succeeds());
  ASSERT_GT(read("Large.java").size(), 200'000);
  ASSERT_THAT(javac({"Main.java", "Large.java"}), Succeeds());
  EXPECT_THAT(java("Main", Driver::named("pocl").alone()), Prints("[1]"));

  EXPECT_THAT(clpc({"k.cl", "-o", "my-k.java"}), FailsWith(2, "'my-k' cannot be the Java class"));
  EXPECT_THAT(clpc({"k.cl", "--namespace", "a.final", "-o", "K.java"}), FailsWith(2, "'final'"));
}

}  // namespace
}  // namespace clpc::test
