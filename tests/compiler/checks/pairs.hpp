// For each check, kernels that trip it, each with a mended form that does not. See `with_side`.
#pragma once

namespace clpc::test {

struct KernelPair {
  const char* finding;
  const char* options;
  const char* source;
  /// A part of the message.
  const char* message = "";
};

inline constexpr KernelPair kernel_pairs[] = {
    {"error compile-error", "", "kernel void k(global int* o) { o[0] = `x`1`; }", "undeclared"},
    {"error compile-error", "--profile nvidia",
     "#ifdef `__NVPTX__`__AMDGCN__`\n#error here\n#endif\nkernel void k() {}"},
    {"error compile-error", "--profile opencl-1.2",
     "#if __OPENCL_VERSION__ < `200`120` && !defined(cl_khr_fp64)\n#error old\n#endif\n"},
    {"error language-version", "--profile opencl-3.0 -cl-std=CL`2`3`.0", "kernel void k() {}"},
    {"warning unused-definition", "-D`TIEL`TILE`=2", "#ifdef TILE\n#endif\nkernel void k() {}",
     "did you mean 'TILE'?"},

    {"error missing-fp64", "--profile opencl-1.2",
     "kernel void k(global `double`float`* o) { `double4`float4` v = o[1]; o[0] = sqrt(v).x; }"},
    {"error missing-fp64", "--profile intel-gpu",
     "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n`#endif``\n"
     "kernel void k(global double* o) { o[0] = sin(o[1]); }\n``#endif`"},
    {"error missing-fp64", "--profile opencl-3.0 -cl-std=CL3.0",
     "kernel void k(global float4* o) { o[0] = o[1] * 2.0f * `M_PI`M_PI_F`; }"},
    {"error missing-fp16", "--profile pocl",
     "`#pragma OPENCL EXTENSION cl_khr_fp16 : enable``\n"
     "kernel void k(global half* h, global float* o) { o[0] = `h[0]`vload_half(0, h)`; }"},
    {"error missing-int64", "--profile embedded",
     "kernel void k(global int* o) { `long`size_t` i = get_global_id(0); o[i] = 1; }"},
    {"error missing-images", "--profile opencl-1.2",
     "`#if 1`#ifdef __IMAGE_SUPPORT__`\nkernel void k(write_only image2d_t i) {"
     " write_imagef(i, (int2)(0), (float4)(0)); }\n#endif"},
    {"error missing-images", "--profile opencl-3.0 -cl-std=CL3.0",
     "kernel void k(`image2d_t i,`` global int* o) { o[0] = `get_image_width(i)`1`; }"},
    {"error missing-images", "--profile nvidia -cl-std=CL3.0",
     "kernel void k(`read_write`write_only` image2d_t i) {}", "__opencl_c_read_write_images"},
    {"error missing-atomics", "--profile opencl-1.2",
     "kernel void k(global `long`int`* o) { atom_add(o, 1); }", "cl_khr_int64_base_atomics"},
    {"error missing-atomics", "--profile nvidia -cl-std=CL3.0",
     "kernel void k(global atomic_int* o) { atomic_fetch_add_explicit(o, 1,"
     " memory_order_`acq_rel`relaxed`, memory_scope_work_group); }",
     "__opencl_c_atomic_order_acq_rel"},
    {"error missing-atomics", "--profile nvidia -cl-std=CL3.0",
     "kernel void k(global atomic_int* o) { atomic_store_explicit(o, 1, memory_order_relaxed"
     "``, memory_scope_work_group`); }",
     "__opencl_c_atomic_scope_device"},
    {"error missing-generic-pointers", "--profile nvidia -cl-std=CL3.0",
     "void f(``global `int* p) { *p = 1; } kernel void k(global int* o) { f(o); }"},
    {"error missing-generic-pointers", "--profile `nvidia`intel-gpu` -cl-std=CL3.0",
     "kernel void k(global int* o) { *to_global(o) = 1; }"},
    {"error missing-feature", "--profile nvidia -cl-std=CL3.0",
     "kernel void k(`read_only pipe int p,`` global int* o) { `read_pipe(p, o)`*o = 1`; }"},
    {"error missing-feature", "--profile nvidia -cl-std=CL3.0",
     "kernel void k(global int* o) { o[0] = `work_group_reduce_add`abs`(o[1]); }"},
    {"error missing-feature", "--profile `pocl`intel-cpu` -cl-std=CL3.0",
     "kernel void k(global int* o) { o[0] = sub_group_reduce_add(1); }", "cl_khr_subgroups"},
    {"error missing-feature", "--profile nvidia -cl-std=CL3.0",
     "`global`constant` int n = 1; kernel void k(global int* o) { o[0] = n; }"},

    {"error local-memory", "--profile opencl-1.2",
     "kernel void k(global int* o) { local int a[4096], b[`4097`4096`], unused[9];"
     " a[*o] = b[*o]; }",
     "32772 bytes of local memory; the limit is 32768"},
    {"error constant-memory", "",
     "constant char t[`65537`65536`] = {1}; constant int unused[9] = {1};"
     " int f(int i) { return t[i]; } kernel void k(global int* o) { *o = f(*o); }",
     "65537 bytes of constant memory; the limit is 65536"},
    {"error constant-arguments", "--profile embedded",
     "#define C constant int*\nkernel void k(C a, C b, C c, C d, `C`global int*` e) {}",
     "5 'constant' arguments; the limit is 4"},
    {"error argument-size", "",
     "struct S { char c[`1017`1016`]; }; kernel void k(global int* o, struct S s) {}",
     "1025 bytes of arguments; the limit is 1024"},
    {"error work-group-size", "",
     "__attribute__((reqd_work_group_size(32, `64`32`, 1))) kernel void k() {}",
     "2048 work-items; the limit is 1024"},
    {"error work-group-size", "--profile nvidia",
     "__attribute__((reqd_work_group_size(`1, 1, 128`128, 1, 1`))) kernel void k() {}",
     "128 work-items in dimension 2; the limit is 64"},

    {"error undefined-function", "",
     "int f(int x)`;` { return x; }` kernel void k(global int* o) { *o = f(1); }"},
    {"error undefined-function", "",
     "int f(int); kernel void k(global int* o) { if (`*o`0`) *o = f(1); }"},
    {"error undefined-variable", "",
     "`extern constant int n`constant int n = 1`; kernel void k(global int* o) { *o = n; }"},
    {"error recursion", "",
     "int g(int); int f(int x) { return g(x); } int g(int x) { return x ? `f`abs`(x - 1) : 0; }",
     "calls"},
    {"error recursion", "-cl-std=CLC++",
     "template <int N> int f(int x) { if constexpr (N) return f<N` ` - 1`>(x); return x; }"
     " kernel void k(global int* o) { *o = f<3>(*o); }"},
    {"error kernel-parameter", "", "kernel void k(`size_t`ulong` n) {}"},
    {"error kernel-parameter", "", "kernel void k(`bool`char` n) {}"},
    {"error kernel-parameter", "", "kernel void k(``global `int* p) {}"},
    {"error kernel-parameter", "",
     "struct S { `global int*`int` p; }; kernel void k(struct S s) {}"},
    {"error builtin-name", "", "kernel void `normalize`normalise`(global int* o) {}"},
    {"warning plain-inline", "",
     "``static `inline int f(int x) { return x; } kernel void k(global int* o) { *o = f(1); }"},
    {"warning double-literal", "", "kernel void k(global float* o) { o[0] = o[1] * 0.1``f`; }"},
    {"warning double-literal", "--profile opencl-1.2",
     "kernel void k(global float* o) { o[0] `+``= 0.1; }"},
    {"warning double-literal", "",
     "kernel void k(global `float`double`* o) { o[0] = sin(o[1] * M_PI); }"},
    {"warning double-literal", "", "kernel void k(global float* o) { o[0] = o[1] < `0.1`0.5`; }"},
    {"warning double-literal", "``-cl-single-precision-constant`",
     "kernel void k(global float* o) { o[0] = 1.0 - o[1]; }"},
    {"warning wrapping-loop", "--profile `intel-cpu`pocl`",
     "kernel void k(global int* o, uint n) { for (uint i = 0; i <= n; ++i) *o++ = i; }"},
    {"warning wrapping-loop", "--profile intel-cpu",
     "kernel void k(global int* o, int n) { for (`uint`int` i = 0; i <= n; ++i) *o++ = i; }"},

    {"warning divergent-barrier", "",
     "kernel void k() { if (get_`local`group`_id(0)) barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"warning divergent-barrier", "-cl-std=CL2.0",
     "kernel void k() { if (get_sub_group_id()) `work`sub`_group_barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"warning divergent-barrier", "-cl-std=CL2.0",
     "kernel void k(global int* o) { if (``work_group_any`(get_local_id(0) > *o))"
     " *o = work_group_reduce_add(1); }"},
    {"warning divergent-barrier", "-cl-std=CLC++",
     "struct S { int n; void set(const int& v) { n = v; } void wait() { if (n) barrier(1); } };"
     " kernel void k() { S s; int v = get_`local`group`_id(0); s.set(v); s.wait(); }"},
    {"warning array-bounds", "",
     "kernel void k(global int* o) { local int a[4][8]; const int i = `8`7`; *o = a[0][i]; }"},
    {"warning array-bounds", "",
     "kernel void k(global int* o) { int a[2] = {0}; *o = a[`-1`1`]; }"},
    {"warning array-bounds", "", "kernel void k(global int4* o) { o[0][`4`3`] = 1; }"},
    {"warning array-bounds", "--local-size k=`16x17`16x16`",
     "kernel void k() { local int a[16][16]; a[get_local_id(1)][get_local_id(0)] = 1; }",
     "in a work-group of 16x17, work-item (0, 16, 0) writes at byte 1024 of 'a', which has 1024"},
    {"warning missing-barrier", "",
     "kernel void k(global int* o, local int* t) { int i = get_local_id(0); t[i] = o[i];"
     " ``barrier(CLK_LOCAL_MEM_FENCE);` o[i] = t[i ^ 1]; }",
     "reads an element of 't'"},
    {"warning shared-write", "",
     "kernel void k(global int* o, int n) { if (`n`get_local_id(0)` == 0) o[n] = get_global_id(0); "
     "}"},
    {"warning shared-write", "",
     "kernel void k(local int* t) { t[get_local_id(`2`1`)] = get_global_id(0) + get_local_id(1); "
     "}"},
    {"warning unset-variable", "",
     "kernel void k(global float4* o) { float4 v; v.xy = 1; v.`z`zw` = 2; *o = sin(v) * 2; }",
     ".w comes from a part of 'v'"},
    {"warning divergent-barrier", "--local-size k=`9`8`",
     "kernel void k(int n) { const int first = get_group_id(0) * 32 + 4 * get_local_id(0);"
     " if (first < n / 32 * 32) barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"warning divergent-barrier", "--local-size k=`8x2`16x1`",
     "kernel void k(int n) { if (get_global_id(1) < n) barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"error compile-error", "--profile `nvidia`amd`",
     "#define ALL(...) __VA_ARGS__\nkernel void k() {}", "'...'"},
};

/// `body` is that of `kernel void k(global int* o, int n)`, with `lid` and `gid` declared. `o`
/// counts up from 0, `n` is 6, and there are two groups of 4. `WAIT` is a barrier.
struct BarrierPair {
  const char* name;
  const char* body;
  const char* helpers = "";
};

inline constexpr BarrierPair barrier_pairs[] = {
    {"Condition", "if (`lid < 2`n > 2`) WAIT;"},
    {"GroupId", "if (get_`local`group`_id(0) == 0) WAIT;"},
    {"AfterTheBranch", "if (lid == 0) { o[gid] = 1; `WAIT; }`} WAIT;`"},
    {"BothBranches", "if (`lid < 2`n < 2`) { WAIT; } else { o[gid] = 1; WAIT; }"},
    {"EarlyReturn", "if (`gid`get_group_id(0) * 8` >= n) return; WAIT;"},
    {"ReturnAfterwards", "`if (gid >= n) return; WAIT;`WAIT; if (gid >= n) return;` o[gid] = 1;"},
    {"LoopStart", "for (int i = `lid`0`; i < n; i += 4) WAIT;"},
    {"Reduction", "for (int s = 2; `s > lid`s > 0`; s /= 2) { if (lid < s) o[gid] += 1; WAIT; }"},
    {"Break", "for (int i = 0; i < n; ++i) { if (i == lid) break; `WAIT; }`} WAIT;`"},
    {"BreakAfterwards", "for (int i = 0; i < n; ++i) { WAIT; if (i == `lid`3`) break; }"},
    {"Continue", "for (int i = 0; i < n; ++i) { if (i < `lid`3`) continue; WAIT; }"},
    {"CountFromALoop", "int c = 0; while (c < `lid`n`) ++c; if (c > 1) WAIT;"},
    {"ValueFromTheLastRound",
     "int a = 0, b = 0; for (int i = 0; i < n; ++i) {"
     " if (a) WAIT; a = b; b = `lid`i`; }"},
    {"Switch", "switch (`lid`n`) { case 0: break; default: WAIT; }"},
    {"Goto", "if (`lid`n` == 0) goto end; WAIT; end:;"},
    {"ShortCircuit", "if (n > 0 && `lid`n` > 1) WAIT;"},
    {"Choice", "int x = (n && `lid`n`) ? 1 : 0; if (x) WAIT;"},
    {"Flag", "int flag = 0; if (`lid`n` > 1) flag = 1; if (flag) WAIT;"},
    {"Reassigned", "int i = lid; o[gid] = i; ``i = n;` if (i) WAIT;"},
    {"Memory", "if (o[`gid`get_group_id(0)`] & 1) WAIT;"},
    {"SharedFlag", "`int flag = 0`local int flag`; if (lid == 0) flag = n; WAIT; if (flag) WAIT;"},
    {"Atomic", "if (`atomic_inc(o)`*o` == 0) WAIT;"},
    {"Member", "struct { int a, b; } s = {lid, n}, t = s; if (t.`a`b`) WAIT;"},
    {"Component", "int2 v = (int2)(lid, n); if (v.`x`y`) WAIT;"},
    {"PrivateArray", "int a[2] = {0, 0}; a[`lid & 1`n & 1`] = 1; if (a[0]) WAIT;"},
    {"Pointer", "int x = n, y = n; int* p = &`x`y`; *p = lid; if (x) WAIT;"},
    {"GroupStart", "if (gid - `1`lid` < n) WAIT;"},
    {"GroupNumber", "if (gid / `2`get_local_size(0)` == 0) WAIT;"},
    {"Helper", "if (`lid`n`) outer();", "void inner() { WAIT; } void outer() { inner(); }"},
    {"HelperArgument", "f(n); f(`lid`1`);", "void f(int x) { if (x) WAIT; }"},
    {"HelperResult", "o[gid] = twice(lid); if (twice(`lid`n`)) WAIT;",
     "int twice(int x) { return 2 * x; }"},
    {"HelperDecides", "if (first()) WAIT;",
     "int first() { if (get_`local`group`_id(0)) return 0; return 1; }"},
    {"HelperReturnsEarly", "f(lid); WAIT;", "void f(int x) { if (x) return; `WAIT;`` }"},
    {"HelperWrites", "int a, b; f(&a, &b); if (`a`b`) WAIT;",
     "void f(int* a, int* b) { *a = get_local_id(0); *b = get_group_id(0); }"},
    {"HelperWritesOneMember", "S s = {0, n}; if (lid) f(&s); if (s.`a`b`) WAIT;",
     "typedef struct { int a, b; } S; void g(int* a) { *a = 1; } void f(S* s) { g(&s->a); }"},
    {"EndlessLoop", "for (int i = 0;; ++i) { WAIT; if (i > `lid`n`) return; }"},
    {"HelperWritesForSome", "int a = 0; if (`lid`n`) f(&a); if (a) WAIT;",
     "void f(int* a) { *a = 1; }"},
};

}  // namespace clpc::test
