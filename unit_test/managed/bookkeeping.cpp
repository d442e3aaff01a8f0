// The decisions, over plain values.

#include <gmock/gmock.h>

#include "pool.hpp"
#include "transfer.hpp"

namespace {

using namespace kex::detail;

constexpr std::size_t mib = 1 << 20;

TEST(Validity, MergesNeighboursIntoOneRegion) {
  const Box whole{2, {}, {8, 8}};
  Validity validity(whole, on_device);
  for (std::int64_t j = 0; j < 8; ++j) {
    for (std::int64_t i = 0; i < 8; ++i) {
      validity.assign({2, {i, j}, {i + 1, j + 1}}, on_host);
      EXPECT_LE(validity.regions().size(), 4U);
    }
  }
  EXPECT_EQ(validity.regions().size(), 1U);
  EXPECT_TRUE(validity.missing(whole, on_host).empty());
}

TEST(Transfer, UsesAsFewLoopsAsItCan) {
  const Box whole{3, {}, {4, 5, 6}};
  std::array<std::byte, 960> memory{};
  const auto shape = [&](const Box& box) {
    const Transfer plan = plan_fill(box, 8, {memory.data(), whole}, 0);
    return std::array<std::int64_t, 4>{plan.to - memory.data(), plan.row_bytes, plan.loops,
                                       plan.rows()};
  };
  EXPECT_THAT(shape({3, {0, 0, 2}, {4, 5, 4}}), testing::ElementsAre(320, 320, 0, 1));
  EXPECT_THAT(shape({3, {0, 1, 0}, {4, 2, 6}}), testing::ElementsAre(32, 32, 1, 6));
  EXPECT_THAT(shape({3, {3, 0, 0}, {4, 5, 6}}), testing::ElementsAre(24, 8, 1, 30));
  EXPECT_THAT(shape({3, {1, 1, 1}, {3, 4, 5}}), testing::ElementsAre(200, 16, 2, 12));
}

struct Work final : Event {
  using Event::Event;
  bool query() const override { return finished; }
  void synchronize() const override { finished = true; }
  mutable bool finished = false;
};

TEST(Hazards, StayFewUnderAnyNumberOfReaders) {
  struct : Backend {
    EventPtr record(const WorkStream& stream) const override {
      return std::make_shared<Work>(stream.id);
    }
    void wait(const WorkStream&, const Event&) const override {}
  } const backend;
  Hazards hazards;
  for (std::uint64_t id = 0; id < 1000; ++id) {
    const WorkStream stream{.backend = &backend, .id = id % 2 * id};
    const auto ticket = hazards.await(stream, {.reads = on_device});
    hazards.add(stream.record(), {.reads = on_device}, ticket);
    ASSERT_LE(hazards.size(), 32U);
  }
}

class PoolTest : public testing::Test, public Source {
 protected:
  std::byte* allocate(std::size_t bytes) override {
    if (taken + bytes > 8 * mib) return nullptr;
    taken += bytes;
    return new std::byte[bytes];
  }

  void deallocate(const Segment& segment) override {
    taken -= segment.bytes;
    delete[] segment.data;
  }

  void TearDown() override {
    pool.trim(0, true);
    EXPECT_EQ(taken + pool.held() + pool.cached(), 0U);
  }

  Block grow(std::size_t bytes) { return pool.grow(bytes, 8 * mib); }

  std::size_t taken = 0;
  Pool pool{*this, 6 * mib, true};
  Events pending;
  std::shared_ptr<Work> first = std::make_shared<Work>(1), second = std::make_shared<Work>(2);
};

TEST_F(PoolTest, GivesABusyBlockToItsOwnStreamOrWithItsEvent) {
  const Block block = grow(2 * mib);
  pool.put(block, {first});
  EXPECT_FALSE(pool.reuse(2 * mib, 2, Pool::Reuse::ready, pending));
  EXPECT_EQ(pool.reuse(2 * mib, 1, Pool::Reuse::ready, pending).data, block.data);
  pool.put(block, pending);
  EXPECT_EQ(pool.reuse(2 * mib, 2, Pool::Reuse::fitting, pending).data, block.data);
  EXPECT_THAT(pending, testing::ElementsAre(first));
  EXPECT_FALSE(first->finished);
  pool.put(block, {});
}

TEST_F(PoolTest, FragmentsOfTwoStreamsAreWaitedForAndMerged) {
  std::vector<Block> blocks;
  while (const Block block = grow(mib)) {
    blocks.push_back(block);
    blocks.push_back(pool.reuse(mib, 0, Pool::Reuse::ready, pending));
  }
  ASSERT_EQ(blocks.size(), 8U);
  for (std::size_t i = 0; i < 8; ++i) pool.put(blocks[i], {i % 2 ? first : second});
  EXPECT_FALSE(grow(8 * mib));
  pool.trim(0, true);
  EXPECT_TRUE(first->finished && second->finished);
  const Block whole = grow(8 * mib);
  ASSERT_TRUE(whole);
  pool.put(whole, {});
}

TEST_F(PoolTest, ShrinksToItsLimitOnceTheWorkIsDone) {
  const Block a = grow(4 * mib), b = grow(4 * mib);
  pool.put(a, {first});
  pool.put(b, {});
  EXPECT_EQ(taken, 8 * mib);
  first->finished = true;
  pool.collect();
  EXPECT_EQ(taken, 4 * mib);
}

}  // namespace
