// Counts on both sides of what 32 bits hold.

#include <kex/entrywise.hpp>
#include <kex/forall.hpp>

#include "support/spaces.hpp"

#ifdef KEX_TEST_HAS_MEMINFO
#include <kex/mem_info.hpp>
#endif

namespace {

namespace ops = kex::ops;

struct Increment {
  std::uint8_t* data;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { ++data[i]; }
};

KEX_SPACE_SUITE(Huge);

TYPED_TEST(Huge, EveryEntryIsWrittenOnce) {
  using Space = typename TypeParam::memory_space;
  constexpr std::int64_t two31 = std::int64_t{1} << 31;
  constexpr std::int64_t size = 2 * two31 + 2;
#ifdef KEX_TEST_HAS_MEMINFO
  if (!kex::can_allocate<Space>(size)) GTEST_SKIP() << "it needs 4 GiB of memory";
#endif
  const TypeParam exec;
  const Kokkos::View<std::uint8_t*, Space> all("all", size);
  const auto count = [&](int value) {
    return kex::entrywise_reduce(exec, ops::add, std::int64_t{0}, ops::equal, all, value);
  };
  for (const std::int64_t n : {two31 - 2, two31 + 1, 2 * two31 + 1}) {
    const auto part = Kokkos::subview(all, std::pair<std::int64_t, std::int64_t>(0, n));
    kex::entrywise(exec, part, ops::add, part, 1);
  }
  EXPECT_EQ(count(3), two31 - 2);
  EXPECT_EQ(count(2), 3);
  EXPECT_EQ(count(1), two31);

  // 2^32 + 1 is 641 × 6700417.
  const Kokkos::View<std::uint8_t**, Kokkos::LayoutRight, Space> matrix(all.data(), 6700417, 641);
  const Kokkos::View<std::uint8_t*, Space> row("row", 641);
  Kokkos::deep_copy(row, 10);
  kex::entrywise(exec, matrix, ops::add, matrix, kex::broadcast(row));
  kex::forall(exec, size, Increment{all.data()});
  EXPECT_EQ(count(14), two31 - 2);
  EXPECT_EQ(count(12), two31);
  EXPECT_EQ(count(1), 1);
}

}  // namespace
