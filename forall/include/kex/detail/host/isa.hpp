#pragma once

// The instruction sets that host loops are compiled for, and the choice among them at run time.

namespace kex::detail {

/// Named for x86-64's four vector calling conventions. Other processors have only `baseline`.
enum class Isa { baseline, avx, avx2, avx512 };

/// The widest set that this processor has, or a narrower one that KEX_CPU_ISA names.
extern const Isa host_isa;

/// Throws Error if KEX_CPU_ISA names no instruction set.
void require_valid_isa();

}  // namespace kex::detail

// Attributes for a function that holds a loop. It inlines all that it calls, so that the body gets
// its instruction set. It never fuses a multiply with an add, which would make a result depend on
// the loop, or the part of a loop, that computed it. Clang has no such switch, so there the loops
// do without FMA, and without AVX-512, which implies it.
#if defined(__clang__)
#define KEX_LOOP [[gnu::flatten]]
#define KEX_SCALAR_LOOP KEX_LOOP
#define KEX_AVX2_LOOP KEX_LOOP [[gnu::target("avx2")]]
#define KEX_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
// A user's functor need not be vectorisable, so Clang must not warn about one that is not.
#define KEX_BEGIN_LOOPS \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpass-failed\"")
#define KEX_END_LOOPS _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define KEX_LOOP __attribute__((flatten, optimize("fp-contract=off", "vect-cost-model=dynamic")))
#define KEX_SCALAR_LOOP \
  __attribute__((flatten, optimize("fp-contract=off", "no-tree-vectorize", "unroll-loops")))
#define KEX_AVX2_LOOP KEX_LOOP __attribute__((target("avx2,fma")))
#define KEX_AVX512_LOOP                                                    \
  KEX_LOOP                                                                 \
  __attribute__((                                                          \
      target("avx512f,avx512vl,avx512dq,avx512bw,fma,prefer-vector-width=" \
             "512")))
#define KEX_INDEPENDENT _Pragma("GCC ivdep")
#else
#define KEX_LOOP
#define KEX_SCALAR_LOOP
#define KEX_INDEPENDENT
#endif

#ifndef __clang__
#define KEX_BEGIN_LOOPS
#define KEX_END_LOOPS
#endif

#ifndef __x86_64__
#undef KEX_AVX2_LOOP
#undef KEX_AVX512_LOOP
#endif

namespace kex::detail {

KEX_BEGIN_LOOPS

/// Compiles `Loop::run(object, arguments...)` once for each instruction set.
/// Nothing that the loop writes is part of `object`.
template <class Loop, class... Argument>
struct WideLoop {
  using Function = void(const void* object, Argument...);

  /// The form for this processor. `portable` serves those that have none here.
  static Function* pick([[maybe_unused]] Function* portable) {
#ifdef KEX_AVX512_LOOP
    if (host_isa == Isa::avx512) return avx512;
#endif
#ifdef KEX_AVX2_LOOP
    return host_isa >= Isa::avx2 ? avx2 : portable;
#else
    return baseline;
#endif
  }

 private:
  KEX_LOOP static void baseline(const void* __restrict object, Argument... arguments) {
    Loop::run(object, arguments...);
  }
#ifdef KEX_AVX2_LOOP
  KEX_AVX2_LOOP static void avx2(const void* __restrict object, Argument... arguments) {
    Loop::run(object, arguments...);
  }
#endif
#ifdef KEX_AVX512_LOOP
  KEX_AVX512_LOOP static void avx512(const void* __restrict object, Argument... arguments) {
    Loop::run(object, arguments...);
  }
#endif
};

KEX_END_LOOPS

}  // namespace kex::detail
