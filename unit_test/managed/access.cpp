// Handles, scoped accesses, slices and resizing.

#include <cmath>

#include "fixtures.hpp"

namespace {

using namespace kex::test;
using kex::AccessError;
using kex::ManagedArray;
using kex::ShapeError;
using Kokkos::ALL;

using Handle = ManagedTest;
using Access = ManagedTest;
using Slice = ManagedTest;
using Resize = ManagedTest;

TEST_F(Handle, ReadsAsZerosWithoutMovingThem) {
  for (int round = 0; round < 2; ++round) {  // the second one gets used blocks
    const Ints a("a", 5), b("b", 5);
    EXPECT_EQ(kex::statistics().host.current + kex::statistics().device.current, 0U);
    a.read(kex::device).release();
    EXPECT_THAT(contents(a), Each(0));
    EXPECT_EQ(moved(), moves(0, 0));
    add(kex::device, b, 3);
    EXPECT_THAT(contents(b), Each(3));
    EXPECT_EQ(moved(), moves(0, 20));
  }
}

TEST_F(Handle, HasViewsShape) {
  const ManagedArray<double** [3], Kokkos::LayoutRight> right("right", 4, 5);
  const ManagedArray<double** [3], Kokkos::LayoutLeft> left("left", 4, 5, 3);
  EXPECT_EQ(right.label(), "right");
  EXPECT_EQ(right.size(), 60U);
  EXPECT_THAT((std::array{right.extent(0), right.extent(2), right.extent(3)}),
              ElementsAre(4, 3, 1));
  EXPECT_THAT((std::array{right.stride(0), right.stride(1), right.stride(2)}),
              ElementsAre(15, 3, 1));
  EXPECT_THAT((std::array{left.stride(0), left.stride(1), left.stride(2)}), ElementsAre(1, 4, 20));
  const auto [r, l] = kex::acquire(kex::host, kex::read_write(right), kex::read(left));
  static_assert(std::same_as<decltype(r.view()), decltype(right)::host_view_type>);
  EXPECT_EQ(&r(3, 2, 1), &r.view()(3, 2, 1));
  EXPECT_EQ(&l(3, 2, 1), &l.view()(3, 2, 1));
}

TEST_F(Handle, MayHaveRankZeroOrNoEntries) {
  const ManagedArray<int> scalar("scalar");
  scalar.overwrite(kex::host)() = 4;
  scalar.read_write(kex::device).release();
  EXPECT_EQ(scalar.read(kex::host)(), 4);
  const ManagedArray<int**> none("none", 0, 7);
  EXPECT_EQ(none.read_write(kex::device).size(), 0U);
  EXPECT_EQ(none.slice(ALL, 3).read(kex::host).size(), 0U);
}

TEST_F(Handle, SharesOneArrayUntilTheLastGoes) {
  Ints kept;
  EXPECT_EQ(kept.size(), 0U);
  EXPECT_THAT([&] { (void)kept.read(kex::host); }, throws<AccessError>("read", "has no array"));
  auto access = counting("a", 3).read(kex::host);
  EXPECT_EQ(access(2), 2);
  {
    std::vector<Ints> handles(20, counting("b", 2));
    kept = std::move(handles[7]);
    add(kex::device, handles[3], 1);
  }
  EXPECT_THAT(contents(kept), ElementsAre(1, 2));
}

TEST_F(Handle, RefusesImpossibleExtents) {
  EXPECT_THAT([] { Ints("a", -1); }, throws<ShapeError>("\"a\"", "-1", "negative"));
  EXPECT_THAT([] { ManagedArray<int**>("a", 1LL << 32, 1LL << 32); },
              throws<kex::OutOfMemory>("\"a\"", "overflows"));
  EXPECT_THAT([] { ManagedArray<int* [3]>("a", 2, 4); }, throws<ShapeError>("is 4", "at 3"));
}

TEST_F(Access, MovesOnlyWhatIsStale) {
  const Ints a = counting("a", 4);
  a.read(kex::device).release();
  a.read(kex::device).release();
  a.read(kex::host).release();
  EXPECT_EQ(moved(), moves(16, 0));
  a.read_write(kex::device).release();
  EXPECT_THAT(contents(a), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(moved(), moves(0, 16));
  a.overwrite(kex::device).release();
  a.overwrite(kex::host).release();
  EXPECT_EQ(moved(), moves(0, 0));
}

TEST_F(Access, NamesTheAccessThatItConflictsWith) {
  const Ints a = counting("a", 4);
  const auto reading = a.read(kex::host);
  const std::string taken = "access.cpp:" + std::to_string(__LINE__ - 1);
  EXPECT_NO_THROW(a.read(kex::device).release());
  EXPECT_THAT([&] { (void)a.overwrite(kex::device); }, throws<AccessError>("\"a\"[0:4]", taken));
  EXPECT_THAT([&] { add(kex::host, a, 1); }, throws<AccessError>("kex::forall", taken));
  EXPECT_THAT([&] { a.evict(); }, throws<AccessError>("evict", taken));
}

TEST_F(Access, EndsOnceWhereverItIsMoved) {
  const Ints a("a", 1);
  auto first = a.read_write(kex::host);
  auto second = std::move(first);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_THAT([&] { first.view(); }, throws<AccessError>("released"));
  EXPECT_THROW((void)a.read(kex::host), AccessError);
  second(0) = 8;
  second.release();
  second.release();
  EXPECT_THAT(contents(a), ElementsAre(8));
}

TEST_F(Access, AcquiresAllOrNone) {
  const auto full = std::make_shared<Arena<DeviceMemory>>(0);
  const Ints a = counting("a", 2), b = counting("b", 2), c({.host = full, .device = full}, "c", 2);
  EXPECT_THAT(
      [&] { (void)kex::acquire(kex::device, kex::overwrite(a), kex::overwrite(b), kex::read(c)); },
      throws<kex::OutOfMemory>("kex::acquire", "\"c\"", "8 B"));
  EXPECT_THAT(contents(a), ElementsAre(0, 1));
  EXPECT_THAT(contents(b), ElementsAre(0, 1));
  EXPECT_EQ(moved(), moves(0, 0));
  const auto [from, to] = kex::acquire(kex::host, kex::read(a), kex::overwrite(a));
  EXPECT_EQ(from.data(), to.data());
  EXPECT_EQ(from(1), 1);
}

TEST_F(Access, PoisonsStaleAndOverwrittenEntriesInASimulation) {
  if (kex::detail::has_device || !two_copies()) GTEST_SKIP() << "needs KEX_SIMULATE_DEVICE=1";
  const ManagedArray<double*> a("a", 2);
  const double* kept_too_long = a.read(kex::host).data();
  a.slice(pair(0, 1)).read_write(kex::device).release();
  EXPECT_TRUE(std::isnan(kept_too_long[0]));
  EXPECT_EQ(kept_too_long[1], 0);
  EXPECT_TRUE(std::isnan(a.overwrite(kex::host)(1)));
}

TEST_F(Slice, KeepsItsLayoutWhereItIsDense) {
  const ManagedArray<int***, Kokkos::LayoutRight> a("a", 4, 5, 6);
  const auto dense = a.slice(1, Kokkos::pair(1, 3), ALL);
  const auto strided = a.slice(ALL, pair(1, 4), 2);
  static_assert(std::same_as<decltype(dense), const ManagedArray<int**, Kokkos::LayoutRight>>);
  static_assert(std::same_as<decltype(strided), const ManagedArray<int**, Kokkos::LayoutStride>>);
  const auto whole = a.read(kex::host);
  const auto part = strided.read(kex::host);
  EXPECT_EQ(&dense.read(kex::host)(1, 4), &whole(1, 2, 4));
  EXPECT_EQ(&part.view()(3, 2), &whole(3, 3, 2));
  EXPECT_EQ(&strided.slice(2, pair(1, 3)).slice(1).read(kex::host)(), &whole(2, 3, 2));
  EXPECT_THAT([&] { strided.slice(0, 3); }, throws<ShapeError>("index 3", "extent is 3"));
  EXPECT_THAT([&] { a.slice(0, 0, pair(-1, 2)); }, throws<ShapeError>("[-1, 2)", "\"a\""));
}

TEST_F(Slice, SiblingsChangeOnDifferentSides) {
  const Ints a = counting("a", 4);
  add(kex::device, a.slice(pair(0, 2)), 10);
  add(kex::host, a.slice(pair(2, 4)), 20);
  EXPECT_THAT(contents(a), ElementsAre(10, 11, 22, 23));
  EXPECT_EQ(moved(), moves(8, 8));
}

TEST_F(Slice, OverwritingABlockKeepsTheRest) {
  const ManagedArray<int**> a("a", 10, 10);
  kex::deep_copy(kex::host, a, 1);
  kex::deep_copy(kex::device, a.slice(pair(2, 7), pair(3, 8)), 2);
  const auto h = a.read(kex::host);
  for (int i = 0; i < 10; ++i) {
    for (int j = 0; j < 10; ++j) EXPECT_EQ(h(i, j), i >= 2 && i < 7 && j >= 3 && j < 8 ? 2 : 1);
  }
  EXPECT_EQ(moved(), moves(0, 100));
}

TEST_F(Slice, SixFacesAreOpenAtOnceAndAloneMove) {
  constexpr int n = 70;  // rows on both sides of the width at which a GPU changes its method
  const ManagedArray<int***> a("a", n, n, n);
  kex::deep_copy(kex::device, a, 1);
  const pair all(0, n), inner(1, n - 1);
  std::vector<kex::Access<int***, Kokkos::LayoutStride, Kokkos::HostSpace>> faces;
  for (const pair<int, int>& end : {pair(0, 1), pair(n - 1, n)}) {
    faces.push_back(a.slice(end, all, all).overwrite(kex::host));
    faces.push_back(a.slice(inner, end, all).overwrite(kex::host));
    faces.push_back(a.slice(inner, inner, end).overwrite(kex::host));
  }
  EXPECT_THROW((void)a.slice(0, 5, 5).read(kex::device), AccessError);
  for (const auto& face : faces) Kokkos::deep_copy(face.view(), 2);
  faces.clear();
  constexpr int halo = n * n * n - (n - 2) * (n - 2) * (n - 2);
  EXPECT_EQ(kex::entrywise_reduce(kex::device, kex::ops::add, 0, kex::ops::identity, a),
            n * n * n + halo);
  EXPECT_EQ(moved(), moves(halo * sizeof(int), 0));
}

TEST_F(Slice, ManyAreSettledWithoutMovingTheRest) {
  constexpr int n = 4000;
  const Ints a = counting("a", n);
  a.prefetch(kex::device);
  auto held = a.slice(1).read_write(kex::device);
  moved();
  for (int i = 0; i < n; i += 4) a.slice(i).overwrite(kex::host)() = -i;
  held.release();
  const Ints b("b", n);
  copy(kex::device, b, a);
  EXPECT_EQ(moved(), moves(n / 4 * sizeof(int), 0));
  const std::vector<int> values = contents(b);
  for (int i = 0; i < n; ++i) ASSERT_EQ(values[i], i % 4 == 0 ? -i : i);
}

TEST_F(Resize, KeepsBothSidesEntriesForEveryHandle) {
  const Ints a = counting("a", 4), all = a.slice(ALL), tail = a.slice(pair(2, 4));
  add(kex::device, tail, 10);
  moved();
  kex::resize(Ints(a), 6);
  EXPECT_EQ(moved(), moves(0, 0));
  EXPECT_THAT(contents(all), ElementsAre(0, 1, 12, 13, 0, 0));
  a.resize(3);
  EXPECT_THAT(contents(a), ElementsAre(0, 1, 12));
  EXPECT_THAT([&] { contents(tail); }, throws<ShapeError>("[2:4]", "resized", "[0:3]"));
  kex::realloc(a, 3);
  EXPECT_THAT(contents(a), ElementsAre(0, 0, 0));
}

TEST_F(Resize, ChangesNothingWhenItFails) {
  const Ints a = counting("a", 2, {.host = std::make_shared<Arena<Kokkos::HostSpace>>(1)});
  EXPECT_THROW(a.resize(3), kex::OutOfMemory);
  EXPECT_THAT([&] { a.slice(ALL).resize(3); }, throws<AccessError>("is a slice"));
  const auto reading = a.slice(0).read(kex::host);
  EXPECT_THAT([&] { a.realloc(3); }, throws<AccessError>("kex::realloc", "access.cpp"));
  EXPECT_THAT(contents(a), ElementsAre(0, 1));
}

}  // namespace
