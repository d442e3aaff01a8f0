// Resources, running out, the budget and eviction.

#include <latch>
#include <thread>

#include <kex/mem_info.hpp>

#include "fixtures.hpp"

namespace {

using namespace kex::test;
using kex::OutOfMemory;
using Bytes = kex::ManagedArray<char*>;

using Memory = ManagedTest;

class Budget : public ManagedTest {
 protected:
  static constexpr int n = 1024;
  static constexpr std::size_t bytes = n * sizeof(int);

  void SetUp() override {
    KEX_NEEDS_TWO_COPIES();
    ManagedTest::SetUp();
    kex::set_device_budget(2 * bytes);
  }
};

TEST_F(Memory, ComesFromEachSidesResourceWhichTheArrayKeepsAlive) {
  auto on_host = std::make_shared<Arena<Kokkos::HostSpace>>(1);
  const auto on_device = std::make_shared<Arena<DeviceMemory>>(1);
  const std::weak_ptr watched = on_host;
  Ints a = counting("a", 2, {.host = std::move(on_host), .device = on_device});
  add(kex::device, a, 1);
  EXPECT_THAT(contents(a), ElementsAre(1, 2));
  EXPECT_EQ(watched.lock()->used(), 1U);
  EXPECT_EQ(on_device->used(), two_copies() ? 1U : 0U);
  a = {};
  kex::release_cached_memory();
  EXPECT_TRUE(watched.expired());
  EXPECT_EQ(on_device->used(), 0U);
}

TEST_F(Memory, OfTheWrongSideIsRefused) {
  if (!kex::detail::has_device) GTEST_SKIP() << "needs a GPU";
  const auto on_host = std::make_shared<Arena<Kokkos::HostSpace>>(1);
  const Ints a({.host = std::make_shared<Arena<DeviceMemory>>(1), .device = on_host}, "a", 2);
  EXPECT_THAT([&] { a.allocate(kex::host); }, throws<kex::AccessError>("not the host's"));
  EXPECT_THAT([&] { a.allocate(kex::device); }, throws<kex::AccessError>("not the device's"));
  EXPECT_EQ(on_host->used(), 0U);
}

TEST_F(Memory, IsCountedAndCachedUntilReleased) {
  constexpr std::size_t size = 4 << 20;
  Bytes("a", size).allocate(kex::host);
  const Bytes b("b", size);
  EXPECT_EQ(kex::statistics().host.cached, size);
  b.allocate(kex::host);
  Bytes("c", size).allocate(kex::host);
  const kex::MemoryUse use = kex::statistics().host;
  EXPECT_THAT((std::array{use.current, use.cached, use.peak, use.allocations}),
              ElementsAre(size, size, 2 * size, 2));
  kex::release_cached_memory();
  EXPECT_EQ(kex::statistics().host.cached, 0U);
}

TEST_F(Memory, ThatIsNotThereIsRefusedWithAReportAfterTheCacheHasGone) {
  for (const kex::AnySpace& where : {kex::AnySpace(kex::host), kex::AnySpace(kex::device)}) {
    Bytes("cached", 4 << 20).allocate(where);
    const Bytes huge("huge", kex::mem_info(where).total + 1);
    EXPECT_THAT([&] { huge.allocate(where); },
                throws<OutOfMemory>("allocate", "\"huge\" needs",
                                    kex::format_bytes(kex::mem_info(where).total)));
    EXPECT_EQ(kex::statistics().host.cached + kex::statistics().device.cached, 0U);
  }
}

TEST_F(Memory, ThatIsCachedMakesWayForTheCopyOfAnOverlappingInput) {
  if (!kex::detail::has_device) GTEST_SKIP() << "needs a GPU to fill";
  constexpr int n = 1 << 26;
  const Ints a = counting("a", n);
  a.prefetch(kex::device);
  Ints("cached", 2 * n).allocate(kex::device);
  ASSERT_GT(kex::statistics().device.cached, n * sizeof(int));
  const Kokkos::View<char*> rest(Kokkos::view_alloc("rest", Kokkos::WithoutInitializing),
                                 kex::mem_info(kex::device).free);
  kex::entrywise(kex::device, a.slice(pair(1, n)), kex::ops::identity, a.slice(pair(0, n - 1)));
  EXPECT_EQ(kex::statistics().device.cached, 0U);
  EXPECT_THAT(contents(a.slice(pair(n - 2, n))), ElementsAre(n - 3, n - 2));
}

TEST_F(Memory, IsPinnedByTheFirstTransfer) {
#ifdef KOKKOS_ENABLE_CUDA
  const Ints a = counting("a", 1 << 20);
  const auto pinned = [&] {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, a.read(kex::host).data());
    return attributes.type == cudaMemoryTypeHost;
  };
  EXPECT_FALSE(pinned());
  a.prefetch(kex::device);
  EXPECT_TRUE(pinned());
#else
  GTEST_SKIP() << "needs CUDA";
#endif
}

TEST_F(Memory, EvictSavesWhatOnlyTheDeviceHolds) {
  const Ints a("a", 4);
  add(kex::device, a.slice(pair(1, 3)), 7);
  a.evict();
  EXPECT_EQ(kex::statistics().device.current, 0U);
  EXPECT_EQ(moved(), moves(0, 8));
  add(kex::device, a, 1);
  EXPECT_THAT(contents(a), ElementsAre(1, 8, 8, 1));
}

TEST_F(Budget, EvictsTheLeastRecentlyUsed) {
  const Ints a("a", n), b("b", n), c("c", n);
  add(kex::device, a, 1);
  add(kex::device, b, 2);
  add(kex::device, a, 1);
  add(kex::device, c, 3);
  const kex::Statistics now = kex::statistics();
  EXPECT_EQ(now.evictions, 1U);
  EXPECT_EQ(now.device.peak, 2 * bytes);
  EXPECT_LE(now.device.current + now.device.cached, 2 * bytes);
  moved();
  EXPECT_THAT(contents(b), Each(2));
  add(kex::device, a, 1);
  EXPECT_EQ(moved(), moves(0, 0));
}

TEST_F(Budget, NeverEvictsAnArrayInUse) {
  const Ints a("a", n), b("b", n), c = counting("c", n);
  const auto open = kex::acquire(kex::device, kex::read(a), kex::read(b));
  EXPECT_THAT([&] { add(kex::device, c, 1); }, throws<OutOfMemory>("\"c\"", "budget is 8.00 KiB"));
  EXPECT_EQ(contents(c)[5], 5);
}

/// Takes a workspace while it holds its operand, as a solver does, once another thread holds one.
struct WithWorkspace final : kex::detail::Work {
  using Operands = std::span<const kex::detail::Operand>;

  explicit WithWorkspace(std::latch& latch) : both_hold(&latch) {}

  const char* call() const override { return "solve"; }
  bool divisible() const override { return false; }
  void check(Operands) override {}
  void run(Operands operands) override {
    if (both_hold) std::exchange(both_hold, nullptr)->arrive_and_wait();
    const auto workspace = Ints("workspace", operands[0].extents[0]).overwrite(kex::device);
    ++completed;
  }

  std::latch* both_hold;
  int completed = 0;
};

TEST_F(Budget, ThatHoldsOneCallWithItsWorkspaceServesTwoThreadsInTurn) {
  constexpr int count = 1 << 16;
  kex::set_device_budget(2 * sizeof(int) * count);
  std::latch both_hold(2);
  const auto solve = [&] {
    const Ints operand("operand", count);
    std::array<kex::detail::Operand, 1> operands;
    kex::detail::Operand* next = operands.data();
    kex::detail::describe(next, operand);
    WithWorkspace work(both_hold);
    kex::detail::perform(work, kex::detail::place_of("", kex::device), operands);
    EXPECT_EQ(work.completed, 1);
  };
  const std::jthread other(solve);
  solve();
}

TEST_F(Budget, EvictsNothingForALaunchThatCannotFit) {
  const Ints resident("resident", n), a("a", n), b("b", n + 1);
  add(kex::device, resident, 1);
  EXPECT_THROW(copy(kex::device, a, b), OutOfMemory);
  EXPECT_EQ(kex::statistics().evictions, 0U);
}

TEST_F(Budget, AppliesAtOnceAndAlsoWhenTheDeviceIsFull) {
  const kex::ArrayOptions one_block{.device = std::make_shared<Arena<DeviceMemory>>(1)};
  const Ints a(one_block, "a", n), b(one_block, "b", n);
  add(kex::device, a, 1);
  add(kex::device, b, 2);
  kex::set_device_budget(std::nullopt);
  EXPECT_THROW(add(kex::device, a, 1), OutOfMemory);
  kex::set_device_budget(0);
  EXPECT_EQ(kex::statistics().device.current, 0U);
  EXPECT_THAT(contents(a), Each(1));
  EXPECT_THAT(contents(b), Each(2));
}

}  // namespace
