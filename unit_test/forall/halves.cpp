#include <kex/entrywise.hpp>

#include "accuracy.hpp"
#include "support/spaces.hpp"
#include "support/views.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using kex::test::to_vector;
using kex::test::to_view;
using Kokkos::Experimental::bhalf_t;
using Kokkos::Experimental::half_t;

class Halves : public testing::Test {
  void SetUp() override {
    if (!kex::detail::Half<half_t>) GTEST_SKIP() << "without a GPU, Kokkos's half types are float";
  }
};

/// Rounding a float result once adds little to half a unit in the last place.
template <class T>
void check_every_value(const kex::test::Format& format) {
  std::array<std::vector<T>, 3> in;
  for (std::uint32_t bits = 0; bits < 65536; ++bits) {
    for (std::uint32_t k = 0; k < 3; ++k) {
      const std::uint32_t shuffled = bits * (1 + 7918 * k) % 65536;
      std::memcpy(static_cast<void*>(&in[k].emplace_back()), &shuffled, sizeof(T));
    }
  }
  const auto out = to_view<Exec>(in[0]);
  for (const kex::test::MathCase& math : kex::test::math_cases()) {
    kex::entrywise(Exec(), out, kex::test::AnyFunction{math.function}, to_view<Exec>(in[0]),
                   to_view<Exec>(in[1]), to_view<Exec>(in[2]));
    const std::vector<T> values = to_vector(out);
    long double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const kex::test::Arguments arguments{float(in[0][i]), float(in[1][i]), float(in[2][i])};
      worst = std::max(worst, error_of(math, format, arguments, float(values[i])));
    }
    std::cout << "worst ULP of " << math.name << ": " << worst << '\n';
    EXPECT_LE(worst, 0.501) << math.name;
  }
}

TEST_F(Halves, EveryHalf) { check_every_value<half_t>({11, -13, 16}); }
TEST_F(Halves, EveryBfloat16) { check_every_value<bhalf_t>({8, -125, 128}); }

TEST_F(Halves, RoundOnce) {
  const Kokkos::View<half_t*> y("y", 1);
  kex::entrywise(Exec(), y, kex::ops::identity,
                 to_view<Exec, float>({std::nextafter(0x1p-25F, 1.0F)}));
  EXPECT_EQ(float(to_vector(y)[0]), 0x1p-24F);
  kex::entrywise(Exec(), y, kex::ops::identity, to_view<Exec, double>({1 + 0x1p-11 + 0x1p-30}));
  EXPECT_EQ(float(to_vector(y)[0]), 1 + 0x1p-10F);
}

TEST_F(Halves, AccumulateInFloat) {
  const auto ones = to_view<Exec>(std::vector(100001, half_t(1.0F)));
  EXPECT_EQ(kex::entrywise_reduce(Exec(), kex::ops::add, half_t(0.0F), kex::ops::identity, ones),
            100001.0F);
}

}  // namespace
