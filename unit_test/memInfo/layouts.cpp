#include "fixture.hpp"
#include "support/spaces.hpp"

namespace {

using namespace kex;
using namespace kex::test;
using detail::NodeSet;
using detail::touchable;
using testing::HasSubstr;

class Layout : public testing::Test {
 protected:
  /// The answer, and the one note that holds `note`, or none.
  void expect(Limit kind, std::size_t free, std::size_t total, const char* note = nullptr) const {
    const MemInfo info = tree.query();
    SCOPED_TRACE(testing::PrintToString(info));
    EXPECT_EQ(info.limited_by, kind);
    EXPECT_EQ(info.free, free);
    EXPECT_EQ(info.total, total);
    EXPECT_EQ(info.notes.size(), note == nullptr ? 0U : 1U);
    EXPECT_THAT(info.notes, testing::Each(HasSubstr(note == nullptr ? "" : note)));
  }

  Tree tree;
};

TEST_F(Layout, BareMachineIgnoresMemFreeSwapAndKernelAndDirtyCaches) {
  expect(Limit::machine, 59 * gib - 118 * mib - 8 * mib, 64 * gib);
}

TEST_F(Layout, SlurmLimitsAParentAndCleanCacheIsFree) {
  slurm_v2(tree);
  expect(Limit::cgroup, touchable(4194304000 - 105639936), 4194304000);
  EXPECT_EQ(tree.query().limits.at(1).id, slurm_job);
}

TEST_F(Layout, SharedMemoryAndDirtyCacheAreUsed) {
  slurm_v2(tree);
  tree.v2(slurm_job, {4 * gib, 3 * gib, gib, 256 * mib});
  expect(Limit::cgroup, touchable(gib + 768 * mib), 4 * gib);
}

TEST_F(Layout, UsageAboveTheLimitLeavesNothing) {
  slurm_v2(tree);
  tree.v2(slurm_job, {gib, 2 * gib});
  expect(Limit::cgroup, 0, gib);
}

TEST_F(Layout, KubernetesSiblingsFillThePod) {
  kubernetes(tree);
  expect(Limit::cgroup, touchable(100 * mib), 500 * mib);
  EXPECT_THAT(testing::PrintToString(tree.query()),
              testing::ContainsRegex(
                  "\\* cgroup +91.80 MiB free of 1000.00 MiB  /sys/fs/cgroup/kubepods/pod1\n"));
}

TEST_F(Layout, SystemdsMemoryHighBinds) {
  systemd(tree);
  expect(Limit::cgroup, touchable(gib), 2 * gib);
}

TEST_F(Layout, HybridUsesV1AndItsSwapLimit) {
  hybrid(tree);
  expect(Limit::cgroup, touchable(gib + 384 * mib), 2 * gib);
  tree.put(top + "/memory/slurm/job_7/memory.memsw.limit_in_bytes", line("", 2 * gib));
  tree.put(top + "/memory/slurm/job_7/memory.memsw.usage_in_bytes", line("", 2 * gib));
  expect(Limit::cgroup, touchable(384 * mib), 2 * gib);
}

TEST_F(Layout, DockerV1ReadsTheMountPoint) {
  docker_v1(tree);
  expect(Limit::cgroup, touchable(768 * mib), gib);
  for (const char* moved : {"4:memory:/elsewhere\n", "4:memory:/docker/abc\n"}) {
    tree.put("/proc/self/cgroup", moved);
    expect(Limit::cgroup, touchable(768 * mib), gib, "may be hidden");
  }
}

TEST_F(Layout, DockerV1LearnsOfAHiddenAncestor) {
  docker_v1(tree);
  tree.v1(top + "/memory", {0, 256 * mib}, 512 * mib);
  expect(Limit::cgroup, touchable(256 * mib), 512 * mib, "a cgroup above");
}

TEST_F(Layout, DockerV2SaysThatAncestorsAreHidden) {
  docker_v2(tree);
  expect(Limit::cgroup, touchable(768 * mib), gib, "cannot be seen");
  tree.put("/proc/self/cgroup", "0::/../other\n");
  EXPECT_EQ(tree.query().total, gib);
  EXPECT_THAT(tree.query().notes, testing::Contains(HasSubstr("is not below")));
}

TEST_F(Layout, TheMountWithTheMostAncestorsWinsAndIsUnescaped) {
  tree.join("0::/a b/c\n",
            "40 23 0:26 / /my\\040groups rw - cgroup2 none rw\n"
            "41 23 0:26 /a\\040b/c /own rw - cgroup2 none rw\n");
  tree.v2("/own");
  tree.v2("/my groups/a b/c");
  tree.v2("/my groups/a b", {gib});
  expect(Limit::cgroup, touchable(gib), gib);
}

TEST_F(Layout, ANodesCacheIsFree) {
  bound_to_a_node(tree);
  expect(Limit::numa, touchable(480 * gib + 2300 * mib - 48 * mib), 504 * gib);
  tree.process.nodes = NodeSet(0b1010);
  EXPECT_EQ(tree.query().limits.at(1).id, "1,3");
}

TEST_F(Layout, MemoryThatNoZoneHasYetIsFree) {
  tree.zone(0, gib, 0, 2 * gib);
  tree.put("/sys/devices/system/node/node0/meminfo", "\nNode 0 MemTotal:    8388608 kB\n");
  tree.process.nodes = NodeSet(1);
  expect(Limit::numa, touchable(7 * gib - 48 * mib), 8 * gib);
}

TEST(NodePolicy, ABindingActsWithinTheCpuset) {
  EXPECT_EQ(detail::usable_nodes({0b0110, 0, false}), 0b0110);
  EXPECT_EQ(detail::usable_nodes({0b0110, 0b0011, false}), 0b0010);
  EXPECT_EQ(detail::usable_nodes({0b0110, 0b1000, false}), 0b0110);
  EXPECT_EQ(detail::usable_nodes({0b0110, 0b1000, true}), 0b0100);
}

TEST_F(Layout, StrictOvercommitKeepsBothReserves) {
  strict_overcommit(tree);
  expect(Limit::commit, touchable(8 * gib - 136 * mib), 32 * gib);
}

TEST_F(Layout, RlimitsCountWhatIsMapped) {
  tree.process.address_space_limit = gib;
  expect(Limit::address_space, 723 * mib, gib);
  tree.process.data_limit = 512 * mib;
  expect(Limit::data_segment, 411 * mib, 512 * mib);
}

TEST_F(Layout, SlurmsAllowanceIsSharedByTheStep) {
  tree.process.resident_limit = gib;
  expect(Limit::machine, touchable(59 * gib), 64 * gib, "outside Slurm");
  tree.process.slurm_step = "7.0";
  expect(Limit::resident_set, touchable(974 * mib), gib, "no slurmstepd");

  const auto task = [&](const std::string& folder, const std::string& start) {
    tree.put("/proc/" + folder + "/stat",
             start + " 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 25600 0\n");
  };
  task("self", "11 (a) b) R 10");
  task("10", "10 (slurmstepd) S 1");
  task("12", "12 (sh) S 10");
  task("13", "13 (a.out) R 12");
  task("20", "20 (slurmstepd) S 1");
  task("21", "21 (other step) R 20");
  expect(Limit::resident_set, touchable(724 * mib), gib);

  docker_v2(tree);
  EXPECT_EQ(tree.query().limits.size(), 2U) << "a cgroup enforces the allowance";
}

TEST_F(Layout, FallbacksAreStated) {
  slurm_v2(tree);
  tree.erase(slurm_job + "/memory.stat");
  expect(Limit::cgroup, touchable(4194304000 - 2048086016), 4194304000, "counts as used");
  tree.erase("/proc");
  EXPECT_GT(tree.query().total, 0U);
  EXPECT_THAT(tree.query().notes, testing::Contains(HasSubstr("sysinfo")));
}

TEST_F(Layout, ALimitThatCannotBeReadIsAnError) {
  slurm_v2(tree);
  tree.put(slurm_job + "/memory.max", "4G\n");
  EXPECT_THAT([&] { tree.query(); }, throws<Error>(slurm_job + "/memory.max is malformed"));
  tree.erase(slurm_job + "/memory.max");
  tree.put(slurm_job + "/memory.max/now a folder", "");
  EXPECT_THAT([&] { tree.query(); }, throws<Error>("/memory.max cannot be read"));
}

}  // namespace
