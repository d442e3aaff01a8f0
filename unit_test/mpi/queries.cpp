#include <sys/resource.h>

#include <kex/mpi/mem_info.hpp>

#include "support/spaces.hpp"
#include "traffic.hpp"

namespace {

using kex::Limit;
using kex::mpi::MemShare;
using kex::test::rank_in;
using kex::test::size_of;
using kex::test::throws;
using kex::test::traffic_of;

constexpr std::size_t mib = std::size_t{1} << 20;

std::size_t over_ranks(MPI_Op op, std::uint64_t value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, op, MPI_COMM_WORLD);
  return value;
}

/// The query, on ranks that report one limit each.
MemShare share_of(const kex::MemLimit& limit, MPI_Comm comm = MPI_COMM_WORLD) {
  return kex::detail::share_memory(comm, [&] {
    kex::MemInfo info;
    info.limits = {limit};
    return info;
  });
}

kex::MemLimit machine(std::size_t headroom) {
  return {Limit::machine, headroom, 2 * headroom, kex::SharedBy::node, {}};
}

/// Lowers a limit of this process for a scope.
class SoftLimit {
 public:
  SoftLimit(int resource, rlim_t value) : resource_(resource) {
    EXPECT_EQ(getrlimit(resource, &before_), 0);
    const rlimit lowered{value, before_.rlim_max};
    EXPECT_EQ(setrlimit(resource, &lowered), 0);
  }
  ~SoftLimit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

KEX_SPACE_SUITE(Shares);

TYPED_TEST(Shares, AddUpToWhatOneRankSees) {
  const MemShare share = kex::mpi::mem_info(MPI_COMM_WORLD, TypeParam());
  const kex::MemInfo whole = kex::mem_info(TypeParam());
  SCOPED_TRACE(testing::PrintToString(share));
  const auto sharers = static_cast<std::size_t>(share.sharers);
  EXPECT_EQ(share.total, whole.total / sharers);
  // Other programs on the machine come and go.
  EXPECT_GT(share.free * sharers, whole.free / 2);
  EXPECT_LT(share.free, share.total);
  EXPECT_EQ(share.least_free, over_ranks(MPI_MIN, share.free));
  EXPECT_EQ(kex::mpi::mem_info<TypeParam>(MPI_COMM_WORLD).total, share.total);
  EXPECT_EQ(kex::mpi::mem_info(MPI_COMM_SELF, TypeParam()).total, whole.total);
}

TEST(Query, RanksOfOneNodeShareItsMemory) {
  const MemShare share = kex::mpi::mem_info(MPI_COMM_WORLD, kex::AnySpace(kex::host));
  EXPECT_EQ(share.sharers, size_of());
  EXPECT_THAT(testing::PrintToString(share), testing::HasSubstr("least free: "));
}

TEST(Query, EachNodeDividesItsOwnAndAllLearnTheLeast) {
  const int node = rank_in() / 2;
  MemShare share;
  traffic_of([&] { share = share_of(machine((node == 0 ? 1008 : 208) * mib)); }, 2);
  const std::vector<std::vector<std::size_t>> expected{
      {1008}, {500, 500}, {500, 500, 208}, {500, 500, 100, 100}};
  if (size_of() > 4) GTEST_SKIP() << "the expected shares go up to 4 ranks";
  EXPECT_EQ(share.free, expected[size_of() - 1][rank_in()] * mib);
  EXPECT_EQ(share.least_free, expected[size_of() - 1].back() * mib);
  EXPECT_EQ(share.least_rank, size_of() > 2 ? 2 : 0);
}

TEST(Query, IdsMayHoldAnyTextAndDifferInLength) {
  const std::string id = rank_in() % 2 == 0 ? "a \"b\" \\\n 1 2" : "a";
  const MemShare share = share_of({Limit::gpu, 1064 * mib, 2000 * mib, kex::SharedBy::gpu, id});
  EXPECT_EQ(share.sharers, (size_of() + 1 - rank_in() % 2) / 2);
  EXPECT_EQ(share.limits.at(0).id, id);
}

TEST(Query, OneFolderIsOneCgroupWhateverItsPath) {
  const std::string folder = testing::TempDir() + (rank_in() % 2 == 0 ? "" : "/.");
  EXPECT_EQ(share_of({Limit::cgroup, 900 * mib, 900 * mib, kex::SharedBy::cgroup, folder}).sharers,
            size_of());
}

TEST(Query, TakesSixCollectivesAndHearsOnlyFromItsNode) {
  const auto query = [] { share_of(machine(1000 * mib)); };
  const kex::test::Traffic one_node = traffic_of(query);
  EXPECT_THAT(one_node.calls, testing::ElementsAre("Comm_split_type", "Barrier", "Allreduce",
                                                   "Allreduce", "Allgather", "Allreduce"));
  EXPECT_EQ(one_node.handles_kept, 0);

  const kex::test::Traffic own_nodes = traffic_of(query, 1);
  const kex::test::Traffic alone = traffic_of([] { share_of(machine(1000 * mib), MPI_COMM_SELF); });
  EXPECT_EQ(own_nodes.calls, one_node.calls);
  EXPECT_EQ(own_nodes.bytes_received, alone.bytes_received);
  EXPECT_EQ(one_node.bytes_received > alone.bytes_received, size_of() > 1);
}

TEST(Query, AnErrorOnOneRankIsRaisedOnAll) {
  const int last = size_of() - 1;
  const auto query = [&] {
    kex::detail::share_memory(MPI_COMM_WORLD, [&] {
      std::optional<SoftLimit> no_files;
      if (rank_in() == last) no_files.emplace(RLIMIT_NOFILE, 3);
      return kex::host_mem_info();
    });
  };
  for (const int ranks_per_node : {0, 1}) {
    const auto expect = [&] {
      EXPECT_THAT(query, throws<kex::Error>("on rank " + std::to_string(last), "cannot be read"));
    };
    EXPECT_EQ(traffic_of(expect, ranks_per_node).handles_kept, 0);
  }
  EXPECT_GT(kex::mpi::host_mem_info(MPI_COMM_WORLD).least_free, 0U);
}

TEST(Query, RefusesWhatIsNoIntracommunicator) {
  EXPECT_THAT([] { kex::mpi::mem_info(MPI_COMM_NULL, kex::host); },
              throws<kex::Error>("kex::mpi::mem_info", "MPI_COMM_NULL"));
  if (size_of() % 2 == 1) return;
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, rank_in() ^ 1, 0, &pair);
  EXPECT_THAT([&] { kex::mpi::mem_info(pair, kex::host); }, throws<kex::Error>("intercomm"));
  MPI_Comm_free(&pair);
}

#ifdef KEX_HAS_GPU_RUNTIME
TEST(Gpu, AllRanksAllocateAndWriteTheirShareAtOnce) {
  const MemShare share = kex::mpi::mem_info(MPI_COMM_WORLD, kex::device);
  std::cout << "rank " + std::to_string(rank_in()) + ": " + testing::PrintToString(share) + '\n';
  EXPECT_EQ(share.limited_by, Limit::gpu);
  const Kokkos::View<char*> all("all", share.free);
  Kokkos::deep_copy(all, 7);
  char last = 0;
  Kokkos::deep_copy(last, Kokkos::subview(all, all.size() - 1));
  EXPECT_EQ(last, 7);
  EXPECT_LT(kex::mpi::mem_info(MPI_COMM_WORLD, kex::device).free, 64 * mib);
}
#endif

}  // namespace
