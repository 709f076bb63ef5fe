// Mistakes that people make in working kernels, each with its mended form. See `with_side`.
#include "compiler/checks/checking.hpp"

namespace clpc::test {
namespace {

struct EverydayBug {
  /// Null for one that only `clpc sanitize` can find.
  const char* finding;
  /// Of a kernel for groups of 64, with `tile[64]`, `lid`, `gid` and the barrier `WAIT`.
  const char* body;
};

constexpr EverydayBug everyday_bugs[] = {
    {"missing-barrier", "tile[lid] = in[gid]; ``WAIT;` out[gid] = tile[63 - lid];"},
    {"missing-barrier",
     "tile[lid] = in[gid]; WAIT;"
     "for (int s = 32; s > 0; s >>= 1) { if (lid < s) tile[lid] += tile[lid + s]; ``WAIT;` }"
     "if (lid == 0) out[get_group_id(0)] = tile[0];"},
    {"missing-barrier",
     "float sum = 0; for (int t = 0; t < n; t += 64) { tile[lid] = in[t + lid]; WAIT;"
     "for (int i = 0; i < 64; ++i) sum += tile[i]; ``WAIT;` } out[gid] = sum;"},
    {"missing-barrier",
     "local float top; if (lid == 0) top = in[0]; ``WAIT;` out[gid] = in[gid] / top;"},
    {"divergent-barrier",
     "`if (gid >= n) return;`` tile[lid] = in[gid]; WAIT; out[gid] = tile[0];"},
    {"array-bounds", "tile[lid] = in[gid]; WAIT; out[gid] = tile[`lid + 1`min(lid + 1, 63)`];"},
    {"array-bounds",
     "tile[lid] = in[gid]; WAIT; out[gid] = `tile[lid - 1]`lid > 0 ? tile[lid - 1] : 0`;"},
    {"array-bounds",
     "local float row[`32`64`]; if (gid < n) row[lid] = in[gid]; WAIT; out[gid] = row[0];"},
    {"unset-variable",
     "float sum`` = 0`; for (int i = 0; i < n; ++i) sum += in[i]; out[gid] = sum;"},
    {"unset-variable", "float4 p`` = 0`; p.xyz = vload3(gid, in); out[gid] = length(p);"},
    {"shared-write", "out[`get_group_id(0)`gid`] = in[gid];"},
    {"shared-write", "if (gid < n) `((global int*)out)[0]++`atomic_inc((global int*)out)`;"},
    {nullptr, "if (gid `<=`<` n) out[gid] = in[gid];"},
    {nullptr, "out[gid] = gid / `n`max(n, 1)`;"},
    {nullptr, "if (lid < `32`64`) tile[lid] = in[gid]; WAIT; out[gid] = tile[63 - lid];"},
};

using EverydayBugs = CheckTest;

TEST_F(EverydayBugs, TwelveOfFifteenAreFoundAndNothingInTheirMendedForms) {
  for (const auto& [finding, body] : everyday_bugs) {
    SCOPED_TRACE(body);
    const std::string source =
        "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n"
        "__attribute__((reqd_work_group_size(64, 1, 1)))\n"
        "kernel void k(global float* out, global const float* in, int n) {\n"
        "local float tile[64]; const int lid = get_local_id(0), gid = get_global_id(0);\n" +
        std::string{body} + "}";
    EXPECT_EQ(findings(with_side(source, true)),
              finding != nullptr ? Words{std::string{"warning "} + finding} : Words{});
    EXPECT_EQ(findings(with_side(source, false)), Words{});
  }
}

}  // namespace
}  // namespace clpc::test
