// Entrywise kernels on about 1 GiB per operand, beside a device-to-device copy of as many bytes.

#include "cases.hpp"

#if defined(KOKKOS_ENABLE_CUDA) && __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>
#define KEX_BENCH_CUB
#endif

namespace kex::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Half = Kokkos::Experimental::half_t;
using Right = Kokkos::LayoutRight;
using Kokkos::ALL;
using Kokkos::subview;
constexpr std::int64_t gib = std::int64_t{1} << 30;

template <class T>
struct Buffers {
  explicit Buffers(std::int64_t n) : y(noise<T>(n)), x(noise<T>(n)) {}

  Contender copy(std::size_t entries, double target) const {
    const std::pair<std::size_t, std::size_t> part(0, entries);
    return {
        "copy",
        [to = subview(y, part), from = subview(x, part)] { Kokkos::deep_copy(Exec(), to, from); },
        target};
  }

  template <class Y, class X>
  std::vector<Contender> scale(const Y& to, const X& from, double target) const {
    return {with_kex(Exec(), to, Scale{}, from), copy(to.size(), target),
            plain_loop(Exec(), to, Scale{}, from)};
  }

  Kokkos::View<T*> y;
  Kokkos::View<T*> x;
};

template <class T>
void contiguous(benchmark::State& state) {
  const Buffers<T> data(gib / sizeof(T));
  auto contenders = data.scale(data.y, data.x, 0.98);
#ifdef KEX_BENCH_CUB
  contenders.push_back({"CUB", [&] {
                          cub::DeviceTransform::Transform(data.x.data(), data.y.data(),
                                                          data.y.size(), Scale{},
                                                          Exec().cuda_stream());
                        }});
#endif
  compare(state, traffic(data.y), contenders);
}

template <class T>
auto pitched(int columns, int pitch, double target) {
  return [=](benchmark::State& state) {
    const Buffers<T> data(gib / sizeof(T));
    const auto part = [&](const auto& all) {
      return subview(Kokkos::View<T**, Right>(all.data(), all.size() / pitch, pitch), ALL,
                     std::pair(0, columns));
    };
    compare(state, traffic(part(data.y)), data.scale(part(data.y), part(data.x), target));
  };
}

auto offset(int y_first, int x_first) {
  return [=](benchmark::State& state) {
    constexpr int n = gib / sizeof(float);
    const Buffers<float> data(n + 1);
    const auto y = subview(data.y, std::pair(y_first, y_first + n));
    compare(state, traffic(y),
            data.scale(y, subview(data.x, std::pair(x_first, x_first + n)), 0.98));
  };
}

template <class T>
auto cube(int halo, double target) {
  return [=](benchmark::State& state) {
    constexpr int n = 640;
    const Buffers<T> data(std::int64_t{n} * n * n);
    const auto part = [&](const auto& all) {
      const std::pair inside(halo, n - halo);
      return subview(Kokkos::View<T***, Right>(all.data(), n, n, n), inside, inside, inside);
    };
    compare(state, traffic(part(data.y)), data.scale(part(data.y), part(data.x), target));
  };
}

constexpr int side = 16384;

void right_to_left(benchmark::State& state) {
  const Buffers<float> data(std::int64_t{side} * side);
  compare(state, traffic(data.y),
          data.scale(Kokkos::View<float**, Kokkos::LayoutLeft>(data.y.data(), side, side),
                     Kokkos::View<float**, Right>(data.x.data(), side, side), 0.92));
}

auto plus_broadcast(int rows, int columns) {
  return [=](benchmark::State& state) {
    using Matrix = Kokkos::View<float**, Right>;
    const Buffers<float> data(std::int64_t{side} * side);
    const auto line = noise<float>(side);
    compare(
        state, traffic(data.y),
        {with_kex(Exec(), Matrix(data.y.data(), side, side), ops::add,
                  Matrix(data.x.data(), side, side), broadcast(Matrix(line.data(), rows, columns))),
         data.copy(data.y.size(), 0.98)});
  };
}

void launch(benchmark::State& state) {
  const Buffers<float> data(1024);
  compare(state, 0,
          {with_kex(Exec(), data.y, Scale{}, data.x),
           plain_loop(Exec(), data.y, Scale{}, data.x, 1 / 1.1)});
}

void add_device_comparisons() {
  add("device/contiguous/half", contiguous<Half>);
  add("device/contiguous/float", contiguous<float>);
  add("device/contiguous/double", contiguous<double>);
  add("device/1000_of_1024/half", pitched<Half>(1000, 1024, 0.92));
  add("device/1000_of_1024/float", pitched<float>(1000, 1024, 0.95));
  add("device/24_of_32/float", pitched<float>(24, 32, 0.82));
  add("device/both_offset/float", offset(1, 1));
  add("device/input_offset/float", offset(0, 1));
  add("device/cube/float", cube<float>(0, 0.98));
  add("device/cube_without_halo/float", cube<float>(1, 0.94));
  add("device/cube_without_halo/half", cube<Half>(1, 0.87));
  add("device/right_to_left/float", right_to_left);
  add("device/broadcast_row/float", plus_broadcast(1, side));
  add("device/broadcast_column/float", plus_broadcast(side, 1));
  add("device/launch/float", launch);
}

}  // namespace
}  // namespace kex::bench

KEX_COMPARISONS() {
  if (kex::detail::has_device) kex::bench::add_device_comparisons();
}
