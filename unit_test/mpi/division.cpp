#include "src/division.hpp"

#include <random>

#include "src/readings.hpp"
#include "support/spaces.hpp"

namespace {

using kex::Limit;
using kex::MemLimit;
using kex::SharedBy;
using kex::detail::mib;
using kex::detail::RankLimits;
using kex::mpi::MemShare;
using testing::ElementsAre;

using Node = std::vector<RankLimits>;

// Sizes are in MiB. Each further rank under a limit costs a margin: 8 MiB, or on a GPU 64.

MemLimit machine(std::size_t room) {
  return {Limit::machine, room * mib, 2 * room * mib, SharedBy::node, {}};
}
MemLimit cgroup(const std::string& id, std::size_t room) {
  return {Limit::cgroup, room * mib, 2 * room * mib, SharedBy::cgroup, id};
}
MemLimit numa(const std::string& nodes, std::size_t room) {
  return {Limit::numa, room * mib, 2 * room * mib, SharedBy::numa_nodes, nodes};
}
MemLimit gpu(const std::string& uuid, std::size_t room) {
  return {Limit::gpu, room * mib, 2 * room * mib, SharedBy::gpu, uuid};
}
MemLimit ulimit(std::size_t room) {
  return {Limit::address_space, room * mib, 2 * room * mib, SharedBy::process, {}};
}

MemShare share_of(const Node& node, std::size_t rank) {
  kex::MemInfo own;
  own.limits = node[rank];
  own.notes = {"a note"};
  return kex::detail::divide(own, node, rank);
}

std::vector<std::size_t> shares(const Node& node, std::size_t unit = mib) {
  std::vector<std::size_t> free(node.size());
  for (std::size_t rank = 0; rank < node.size(); ++rank)
    free[rank] = share_of(node, rank).free / unit;
  return free;
}

TEST(Division, ARankAloneKeepsItsReport) {
  const RankLimits limits{machine(900), cgroup("job", 500), ulimit(700)};
  const MemShare share = share_of({limits}, 0);
  EXPECT_EQ(share.limits, limits);
  EXPECT_EQ(share.free, 500 * mib);
  EXPECT_EQ(share.total, 1000 * mib);
  EXPECT_THAT(share.notes, ElementsAre("a note"));
}

TEST(Division, RanksOfAJobShareItsCgroupAndTheLowestReadingCounts) {
  Node node(4, {machine(9000), cgroup("job", 500)});
  node[2][1].headroom = 424 * mib;
  EXPECT_THAT(shares(node), testing::Each(100));
  const MemShare share = share_of(node, 0);
  EXPECT_EQ(share.limited_by, Limit::cgroup);
  EXPECT_EQ(share.sharers, 4);
  EXPECT_EQ(share.total, 250 * mib);
  EXPECT_EQ(share.limits[0].headroom, (9000 - 24) / 4 * mib);
}

TEST(Division, WhatOneRankCannotUseGoesToTheOthers) {
  EXPECT_THAT(shares({{machine(1016), ulimit(100)}, {machine(1016), ulimit(700)}, {machine(1016)}}),
              ElementsAre(100, 450, 450));
  const RankLimits step{machine(9000), cgroup("job", 1016), cgroup("job/a", 208)};
  EXPECT_THAT(shares({step, step, {machine(9000), cgroup("job", 1016)}}),
              ElementsAre(100, 100, 800));
}

TEST(Division, GpusAreToldApartByIdentity) {
  EXPECT_THAT(shares({{gpu("A", 1064)}, {gpu("B", 1064)}, {gpu("A", 1064)}, {machine(300)}}),
              ElementsAre(500, 1064, 500, 300));
  // GPUs within the host's memory.
  EXPECT_THAT(shares({{machine(1008), gpu("A", 900)}, {machine(1008), gpu("B", 900)}}),
              ElementsAre(500, 500));
}

TEST(Division, NumaNodesAreSharedWithAllWhoMayUseThem) {
  const auto bound = [](const char* nodes, std::size_t room) {
    return RankLimits{machine(9000), numa(nodes, room)};
  };
  EXPECT_THAT(shares({bound("1", 1008), bound("1", 1008), bound("10,11", 2000), {gpu("A", 5000)}}),
              ElementsAre(500, 500, 2000, 5000));
  EXPECT_THAT(shares({bound("1", 1008), bound("0,1", 2016), bound("2", 1008)}),
              ElementsAre(500, 500, 1008));

  const Node mixed{bound("0", 1008), {machine(9000)}};
  EXPECT_THAT(shares(mixed), ElementsAre(500, 500));
  EXPECT_EQ(share_of(mixed, 1).limited_by, Limit::numa);
  EXPECT_EQ(share_of(mixed, 1).limits.back().id, "0");
}

TEST(Division, TooLittleForTheMarginsIsNothing) {
  EXPECT_THAT(shares(Node(4, {machine(20)}), 1), testing::Each(0));
}

TEST(Division, AnyLayoutIsWithinEveryLimitAndLeavesNoRankShort) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<MemLimit> limits{machine(random() % 9000)};
    for (const char* id : {"a", "b", "c", "d"}) limits.push_back(cgroup(id, random() % 3000));
    Node node(1 + random() % 9, {limits[0]});
    for (RankLimits& rank : node) {
      std::ranges::copy_if(std::span(limits).subspan(1), std::back_inserter(rank),
                           [&](const MemLimit&) { return random() % 3 == 0; });
    }

    const std::vector<std::size_t> free = shares(node, 1);
    std::vector<bool> at_its_most(node.size());
    for (const MemLimit& limit : limits) {
      std::vector<std::size_t> ranks;
      std::size_t sum = 0;
      std::size_t largest = 0;
      for (std::size_t rank = 0; rank < node.size(); ++rank) {
        if (std::ranges::count(node[rank], limit) == 0) continue;
        ranks.push_back(rank);
        sum += free[rank];
        largest = std::max(largest, free[rank]);
      }
      ASSERT_LE(sum, limit.headroom) << "trial " << trial;
      // Max-min fair: each rank has, but for rounding, the most under some limit that is used up.
      if (sum + ranks.size() * (8 * mib + 1) < limit.headroom + 8 * mib) continue;
      for (const std::size_t rank : ranks) {
        if (free[rank] + node.size() >= largest) at_its_most[rank] = true;
      }
    }
    ASSERT_THAT(at_its_most, testing::Each(true)) << "trial " << trial;
  }
}

}  // namespace
