// Each math function on one host thread, in cache. peers.py adds NumPy and takes the means.

#include "cases.hpp"
#include "eigen.hpp"

namespace kex::bench {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;
constexpr int n = 16384;

template <class T>
struct MathData {
  explicit MathData(std::string_view name) {
    entrywise(exec, y, ops::subtract, 1.5, x);
    if (name == "acosh") entrywise(exec, x, ops::add, x, 1);
  }

  Exec exec =
      Kokkos::Experimental::partition_space(Exec(), std::vector(Exec().concurrency(), 1))[0];
  Kokkos::View<T*, Kokkos::HostSpace> out = noise<T, Exec>(n), x = noise<T, Exec>(n),
                                      y = noise<T, Exec>(n);
};

/// The scalar C library, which is what Kokkos's math functions call.
template <class T>
struct Plain : detail::PlatformMath<T>, detail::Formulas<T, T, detail::PlatformMath<T>> {};

template <auto Function, class T, class Op, class... Input>
void compare_math(benchmark::State& state, [[maybe_unused]] std::string_view name,
                  const MathData<T>& data, const Op& op, const Input&... inputs) {
  // On one thread, a Kokkos loop is this loop.
  const auto plain = [&] {
    for (int i = 0; i < n; ++i) data.out(i) = Function(inputs(i)...);
  };
  std::vector<Contender> contenders{with_kex(data.exec, data.out, op, inputs...),
                                    {"Kokkos", plain}};
#ifdef KEX_BENCH_EIGEN
  if (auto run = with_eigen(name, data.out.data(), data.x.data(), data.y.data(), n)) {
    contenders.push_back({"Eigen", run});
  }
#endif
  compare(state, 0, contenders);
}

template <class T>
void add_math(const std::string& type) {
#define KEX_ADD(name, arity)                                                         \
  add("math/" #name "/" + type, [](benchmark::State& state) {                        \
    const MathData<T> data(#name);                                                   \
    [[maybe_unused]] const auto &x = data.x, &y = data.y, &z = data.y;               \
    compare_math<Plain<T>::name>(state, #name, data, ops::name, KEX_ARGS_##arity()); \
  });
  KEX_MATH_FUNCTIONS(KEX_ADD)
#undef KEX_ADD
}

}  // namespace
}  // namespace kex::bench

KEX_COMPARISONS() {
  kex::bench::add_math<float>("float");
  kex::bench::add_math<double>("double");
}
