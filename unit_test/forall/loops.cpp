#include <kex/forall.hpp>

#include "support/spaces.hpp"
#include "support/tools_log.hpp"
#include "support/views.hpp"

namespace {

using kex::test::to_vector;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

template <class Exec, class Data>
using View = Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::memory_space>;

KEX_SPACE_SUITE(Forall);

template <class Exec>
struct Count {
  View<Exec, int*> hits;
  std::int64_t first = 0;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { hits(i - first) += 1; }
};

TYPED_TEST(Forall, VisitsEachIndexOnce) {
  for (const int n : {0, 1, 63, 1000, 9000001}) {
    const Count<TypeParam> count{View<TypeParam, int*>("hits", n + 1)};
    kex::forall(TypeParam(), n, count);
    std::vector expected(n + 1, 1);
    expected.back() = 0;
    EXPECT_TRUE(to_vector(count.hits) == expected) << n;
  }
}

TYPED_TEST(Forall, TakesIndicesBeyondInt) {
  for (const std::int64_t first :
       {std::int64_t{-5}, std::int64_t{INT32_MAX} - 50, INT64_MIN, INT64_MAX - 100}) {
    const Count<TypeParam> count{View<TypeParam, int*>("hits", 100), first};
    kex::forall(TypeParam(), kex::bounds({first}, {first + 100}), count);
    EXPECT_THAT(to_vector(count.hits), Each(1)) << first;
  }
}

/// Too wide for an atomic instruction.
struct Triple {
  double a, b, c;
  KOKKOS_FUNCTION Triple operator+(const Triple& o) const { return {a + o.a, b + o.b, c + o.c}; }
};

template <class Exec, int Weights>
struct Accumulate {
  View<Exec, Triple> total;
  double weights[Weights];
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Kokkos::atomic_add(&total(), Triple{1, weights[i % Weights], static_cast<double>(i)});
  }
};

TYPED_TEST(Forall, AllowsAtomicsOnWideTypesInSmallAndHugeBodies) {
  const View<TypeParam, Triple> total("total");
  kex::forall(TypeParam(), 1000, Accumulate<TypeParam, 1>{total, {2}});
  kex::forall(TypeParam(), 1000, Accumulate<TypeParam, 1000>{total, {5}});
  EXPECT_THAT(to_vector(total), ElementsAre(testing::FieldsAre(2000, 2005, 999000)));
}

template <class Exec>
struct Reflect {
  View<Exec, int*> to, from;
  KOKKOS_FUNCTION void operator()(int i) const { to(i) = from(to.extent_int(0) - 1 - i) + 1; }
};

TYPED_TEST(Forall, SeesAllThatThePreviousLaunchWrote) {
  for (const int n : {1000, 1000000}) {
    Reflect<TypeParam> step{View<TypeParam, int*>("a", n), View<TypeParam, int*>("b", n)};
    for (int round = 0; round < 100; ++round) {
      kex::forall(TypeParam(), n, step);
      std::swap(step.to, step.from);
    }
    EXPECT_TRUE(to_vector(step.from) == std::vector(n, 100)) << n;
  }
}

template <class Exec, class Order>
void check_interior() {
  const View<Exec, int***> u("u", 5, 70, 131);
  kex::forall(
      "interior", Exec(), kex::bounds<Order>({1, 2, 3}, {u.extent(0) - 1, 69, 130L}),
      KOKKOS_LAMBDA(int i, int j, int k) { u(i, j, k) += 1; });
  const auto hits = to_vector(u);
  for (int n = 0; n < 5 * 70 * 131; ++n) {
    const int i = n / (70 * 131);
    const int j = n / 131 % 70;
    const int k = n % 131;
    ASSERT_EQ(hits[n], i >= 1 && i < 4 && j >= 2 && j < 69 && k >= 3 && k < 130) << n;
  }
}

TYPED_TEST(Forall, CoversBoundsInEitherOrder) {
  check_interior<TypeParam, Kokkos::LayoutLeft>();
  check_interior<TypeParam, Kokkos::LayoutRight>();
}

template <class Exec>
struct CountCorners {
  View<Exec, int*> hits;
  template <class... Index>
  KOKKOS_FUNCTION void operator()(Index... index) const {
    std::int64_t corner = 0;
    ((corner = 2 * corner + index), ...);
    hits(corner) += 1;
  }
};

TYPED_TEST(Forall, TakesRankEightAndRefusesOverflow) {
  const CountCorners<TypeParam> count{View<TypeParam, int*>("hits", 256)};
  kex::forall(TypeParam(), kex::bounds({0, 0, 0, 0, 0, 0, 0, 0}, {2, 2, 2, 2, 2, 2, 2, 2}), count);
  kex::forall(TypeParam(), kex::bounds({1, 0}, {0, 2}), count);
  EXPECT_THAT(
      [&] { kex::forall("huge", TypeParam(), kex::bounds({0, 0}, {1LL << 32, 1LL << 32}), count); },
      kex::test::throws<kex::Error>("\"huge\"", "2^63"));
  EXPECT_THAT(to_vector(count.hits), Each(1));
}

template <class Exec>
void check_policies_reduce_and_scan() {
  const View<Exec, int*> y("y", 4);
  using Teams = Kokkos::TeamPolicy<Exec>;
  kex::forall(
      Teams(4, 1), KOKKOS_LAMBDA(const typename Teams::member_type& team) {
        y(team.league_rank()) = team.league_rank() + 1;
      });
  int sum = 0;
  int most = 0;
  kex::forall_reduce(
      "sum and most", Kokkos::RangePolicy<Exec>(0, 4),
      KOKKOS_LAMBDA(int i, int& s, int& m) {
        s += y(i);
        m = Kokkos::max(m, y(i));
      },
      sum, Kokkos::Max<int>(most));
  EXPECT_EQ(sum, 10);
  EXPECT_EQ(most, 4);
  int total = 0;
  kex::forall_scan(
      Exec(), 4,
      KOKKOS_LAMBDA(int i, int& partial, bool final) {
        partial += y(i);
        if (final) y(i) = partial;
      },
      total);
  EXPECT_EQ(total, 10);
  KEX_FORALL("negate", Exec(), i, 1, y.size(), { y(i) = -Kokkos::max(y(i), 4); });
  EXPECT_THAT(to_vector(y), ElementsAre(1, -4, -6, -10));
}

TYPED_TEST(Forall, TakesPoliciesReducesAndScans) { check_policies_reduce_and_scan<TypeParam>(); }

TYPED_TEST(Forall, IsOneLabelledKernelOnItsInstance) {
  const auto exec = Kokkos::Experimental::partition_space(TypeParam(), std::vector{1})[0];
  const Count<TypeParam> count{View<TypeParam, int*>("hits", 1)};
  const auto log = kex::test::record_tools([&] { kex::forall("count", exec, 1, count); });
  ASSERT_EQ(log.kernels.size(), 1U);
  EXPECT_EQ(log.kernels[0].label, "count");
  EXPECT_EQ(log.kernels[0].instance, Kokkos::Tools::Experimental::device_id(exec));
  EXPECT_THAT(log.global_fences, IsEmpty());
  EXPECT_THAT(log.allocations, IsEmpty());
}

struct WhichSide {
  int* on_host;
  KOKKOS_FUNCTION void operator()(std::int64_t) const {
    KOKKOS_IF_ON_HOST((*on_host = 1;))
    KOKKOS_IF_ON_DEVICE((*on_host = 0;))
  }
};

TEST(ForallOnAnySpace, RunsOnTheSideChosen) {
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> on_host("on host");
  const std::vector<kex::AnySpace> spaces{kex::host, kex::device};
  for (const bool host : {true, false}) {
    const kex::AnySpace& where = spaces[host ? 0 : 1];
    on_host() = -1;
    kex::forall(where, 1, WhichSide{on_host.data()});
    where.fence();
    EXPECT_EQ(on_host(), host || !kex::detail::has_device);
  }
}

}  // namespace
