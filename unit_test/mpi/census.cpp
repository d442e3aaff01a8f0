#include "src/census.hpp"

#include <random>

#include "support/spaces.hpp"

namespace {

using kex::ShapeError;
using kex::detail::Census;
using kex::mpi::block;
using kex::mpi::cyclic;
using kex::mpi::Owned;
using kex::test::throws;

using Shape = std::vector<std::int64_t>;
using Ranks = std::vector<std::vector<Owned>>;

Census take(const Shape& shape, const Ranks& ranks) {
  Census census = kex::detail::census_of(0, 0, shape, ranks.at(0));
  for (int rank = 1; rank < std::ssize(ranks); ++rank) {
    census = merge(census, kex::detail::census_of(rank, rank, shape, ranks[rank]));
  }
  return census;
}

auto check(const Shape& shape, const Ranks& ranks) {
  return [=] { require_partition(take(shape, ranks)); };
}

TEST(Census, AcceptsExactlyThePartitionsThatCountingOwnersDoes) {
  std::mt19937 random(7);
  const auto below = [&](std::int64_t n) { return static_cast<std::int64_t>(random() % n); };
  int partitions = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Shape shape{1 + below(4), 1 + below(3)};
    Ranks ranks(1 + below(4));
    std::vector<int> owners(shape[0] * shape[1]);
    for (std::vector<Owned>& owned : ranks) {
      for (const std::int64_t extent : shape) {
        const std::int64_t first = below(extent);
        const std::int64_t step = 1 + below(2);
        owned.emplace_back(first, (extent - 1 - first) / step + 1 - below(4) / 3, step);
      }
      for (std::int64_t k = 0; k < owned[0].count * owned[1].count; ++k) {
        const std::int64_t row = owned[0].first + k / owned[1].count * owned[0].step;
        ++owners[row * shape[1] + owned[1].first + k % owned[1].count * owned[1].step];
      }
    }
    SCOPED_TRACE(trial);
    if (std::ranges::count(owners, 1) == std::ssize(owners)) {
      ++partitions;
      ASSERT_NO_THROW(check(shape, ranks)());
    } else {
      ASSERT_THROW(check(shape, ranks)(), ShapeError);
    }
  }
  EXPECT_GT(partitions, 1000);
}

TEST(Census, SeesOneMisplacedRankAmongThousandsOnAHugeShape) {
  const Shape shape{std::int64_t{1} << 40, 1 << 22};
  Ranks ranks;
  for (int rank = 0; rank < 63 * 64; ++rank) {
    ranks.push_back({block(shape[0], rank / 64, 63), cyclic(shape[1], rank % 64, 64)});
  }
  EXPECT_NO_THROW(check(shape, ranks)());
  ++ranks[1000][0].first;
  EXPECT_THAT(check(shape, ranks), throws<ShapeError>("several owners and others none"));
  // Five times 2^62 is 2^62 again in 64 bits.
  EXPECT_THAT(check(shape, Ranks(5, {{0, shape[0]}, {0, shape[1]}})),
              throws<ShapeError>("leave halos and copies out"));
}

TEST(Census, NamesWhatIsWrongWithOneRanksArguments) {
  const std::int64_t most = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT(check({}, {{}}), throws<ShapeError>("1 to 8 dimensions"));
  EXPECT_THAT(check(Shape(9, 1), {std::vector<Owned>(9)}), throws<ShapeError>("1 to 8 dimensions"));
  EXPECT_THAT(check({4, 4}, {{{0, 4}}}), throws<ShapeError>("(4, 4)", "has them for 1"));
  EXPECT_THAT(check({-4}, {{Owned()}}), throws<ShapeError>("negative extent"));
  EXPECT_THAT(check({most, 2}, {{Owned(), Owned()}}), throws<ShapeError>("2^63"));
  EXPECT_THAT(check({4}, {{{0, -1}}}), throws<ShapeError>("count cannot be negative"));
  EXPECT_THAT(check({4}, {{{0, 4, 0}}}), throws<ShapeError>("step is at least 1"));
  for (const Owned& owned : {Owned(-1, 2), Owned(4, 1), Owned(1, 4), Owned(0, most, most)}) {
    EXPECT_THAT(check({4}, {{owned}}), throws<ShapeError>("extent 4", "do not all exist"));
  }
}

TEST(Census, FingerprintsTellOwnersApartButNotSpellings) {
  const auto of = [](const Ranks& ranks) { return take({2}, ranks).fingerprint; };
  const auto plain = of({{{0, 1}}, {{1, 1}}, {Owned()}});
  EXPECT_EQ(plain, of({{{0, 1, 3}}, {{1, 1, 3}}, {{2, 0, 3}}}));
  EXPECT_NE(plain, of({{{1, 1}}, {{0, 1}}, {Owned()}}));
  EXPECT_NE(plain, of({{{0, 1}}, {Owned()}, {{1, 1}}}));
  EXPECT_NE(plain, of({{{0, 1}}, {{1, 1}}}));
}

TEST(Parts, BlocksAndCyclesAreAsEvenAsCanBe) {
  EXPECT_EQ(block(10, 1, 4), Owned(3, 3));
  EXPECT_EQ(block(10, 3, 4), Owned(8, 2));
  EXPECT_EQ(cyclic(10, 1, 4), Owned(1, 3, 4));
  EXPECT_EQ(cyclic(2, 3, 4).count, 0);
  EXPECT_THAT([] { block(10, 4, 1); }, throws<ShapeError>("(extent, part, parts)"));
}

}  // namespace
