// Entrywise kernels on all host threads, beside the plain Kokkos loop.

#include "cases.hpp"

namespace kex::bench {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;

// The tanh form of GELU. These lambdas are for the host alone, so nvcc leaves them as they are.
const auto gelu = [](float x) {
  return 0.5F * x * (1 + ops::tanh(0.7978846F * (x + 0.044715F * x * x * x)));
};

struct PlainGelu {
  KOKKOS_FUNCTION float operator()(float x) const {
    return 0.5F * x * (1 + Kokkos::tanh(0.7978846F * (x + 0.044715F * x * x * x)));
  }
};

template <class F, class Plain>
auto contiguous(std::int64_t n, F functor, Plain plain, double target) {
  return [=](benchmark::State& state) {
    const auto x = noise<float, Exec>(n);
    const auto y = noise<float, Exec>(n);
    entrywise(host, x, ops::fma, x, 10, -5);  // from -4 to 4, as activations are
    compare(state, traffic(y),
            {with_kex(Exec(), y, functor, x), plain_loop(Exec(), y, plain, x, target)});
  };
}

void cube_without_halo(benchmark::State& state) {
  constexpr int n = 64;
  const auto x = noise<float, Exec>(std::int64_t{n} * n * n);
  const auto y = noise<float, Exec>(std::int64_t{n} * n * n);
  const auto part = [&](const auto& all) {
    const std::pair inside(1, n - 1);
    return Kokkos::subview(Kokkos::View<float***, Kokkos::HostSpace>(all.data(), n, n, n), inside,
                           inside, inside);
  };
  compare(state, traffic(part(y)),
          {with_kex(Exec(), part(y), Scale{}, part(x)),
           plain_loop(Exec(), part(y), Scale{}, part(x), 4)});
}

}  // namespace
}  // namespace kex::bench

KEX_COMPARISONS() {
  using namespace kex::bench;
  add("host/gelu/16384", contiguous(16384, gelu, PlainGelu{}, 20));
  add("host/gelu/2^26", contiguous(1 << 26, gelu, PlainGelu{}, 9));
  add("host/scale/256", contiguous(256, Scale{}, Scale{}, 4));
  add("host/scale/2^26", contiguous(1 << 26, Scale{}, Scale{}, 1));
  add("host/scale/cube_without_halo", cube_without_halo);
}
