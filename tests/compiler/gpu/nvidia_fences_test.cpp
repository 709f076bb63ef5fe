// A fence that is too narrow seldom shows in values, and one that is too wide never does.
#include <regex>

#include "base/text.hpp"
#include "compiler/gpu/gpu_kernels.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class NvidiaFences : public CommandTest {
 protected:
  /// The statement's fences, with a star for each atomic access or barrier between them.
  std::string fences_of(const std::string& statement) const {
    write("k.cl", "kernel void k(global atomic_int* g, local atomic_int* l) { int seen = 0; " +
                      statement + "; }");
    EXPECT_THAT(
        clpc({"k.cl", "-w", "-cl-std=CL2.0", "-t", "nvidia:sm_90", "-o", "k.ptx"}, without_cuda),
        Succeeds());
    const std::string ptx = read("k.ptx");
    const std::regex wanted{R"(membar\.(\w+)|atom\.|\.volatile|bar\.sync)"};
    Words found;
    for (std::sregex_iterator each{ptx.begin(), ptx.end(), wanted}, end; each != end; ++each) {
      found.push_back((*each)[1].matched ? each->str(1) : "*");
    }
    return base::join(found, " ");
  }
};

TEST_F(NvidiaFences, ThoseOfOpenCL1AreTheDrivers) {
  EXPECT_EQ(fences_of("mem_fence(CLK_GLOBAL_MEM_FENCE)"), "cta");
  EXPECT_EQ(fences_of("read_mem_fence(CLK_GLOBAL_MEM_FENCE)"), "gl");
  EXPECT_EQ(fences_of("write_mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"), "gl");
  EXPECT_EQ(fences_of("write_mem_fence(CLK_LOCAL_MEM_FENCE)"), "cta");
  EXPECT_EQ(fences_of("barrier(CLK_GLOBAL_MEM_FENCE)"), "*");
}

TEST_F(NvidiaFences, EachReachesAsFarAsItsScope) {
  for (const auto& [name, level] : std::map<std::string, std::string>{
           {"work_group", "cta"}, {"device", "gl"}, {"all_svm_devices", "sys"}}) {
    SCOPED_TRACE(name);
    const std::string scope = ", memory_scope_" + name + ")";
    EXPECT_EQ(fences_of("atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acquire" + scope),
              level);
    EXPECT_EQ(fences_of("atomic_load_explicit(g, memory_order_acquire" + scope), "* " + level);
    EXPECT_EQ(fences_of("atomic_store_explicit(g, 1, memory_order_release" + scope), level + " *");
    EXPECT_EQ(fences_of("atomic_compare_exchange_weak_explicit(g, &seen, 1, memory_order_release, "
                        "memory_order_acquire" +
                        scope),
              base::join({level, "*", level}, " "));
    EXPECT_EQ(fences_of("work_group_barrier(CLK_GLOBAL_MEM_FENCE" + scope),
              level == "cta" ? "*" : level + " *");
  }
}

TEST_F(NvidiaFences, WithNoScopeAnAtomicReachesAllWhoShareItsMemory) {
  EXPECT_EQ(fences_of("atomic_fetch_add(g, 1)"), "gl * gl");
  EXPECT_EQ(fences_of("atomic_fetch_add(l, 1)"), "cta * cta");
  EXPECT_EQ(fences_of("atomic_fetch_add_explicit(g, 1, memory_order_acq_rel)"), "gl * gl");
}

TEST_F(NvidiaFences, AnAtomicThatTakesAGenericPointerNamesItsMemory) {
  EXPECT_EQ(fences_of("atomic_exchange(l, 1); atomic_compare_exchange_strong(g, &seen, 1)"),
            "cta * cta gl * gl");
  EXPECT_THAT(read("k.ptx"), AllOf(HasSubstr("shared.exch"), HasSubstr("global.cas")));
}

TEST_F(NvidiaFences, ARelaxedOrderHasNone) {
  EXPECT_EQ(fences_of("atomic_fetch_add_explicit(g, 1, memory_order_relaxed)"), "*");
  EXPECT_EQ(fences_of("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_relaxed, "
                      "memory_scope_device)"),
            "");
}

}  // namespace
}  // namespace clpc::test
