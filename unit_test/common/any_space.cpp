#include <kex/any_space.hpp>

#include "support/spaces.hpp"
#include "support/tools_log.hpp"

namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using DeviceExec = Kokkos::DefaultExecutionSpace;

std::string name_of(const kex::AnySpace& where) {
  return where.visit([](const auto& exec) { return std::string(exec.name()); });
}

TEST(AnySpace, VisitsTheSpaceThatItHolds) {
  EXPECT_EQ(name_of(kex::host), HostExec::name());
  EXPECT_EQ(name_of(HostExec()), HostExec::name());
  EXPECT_EQ(name_of(kex::device), DeviceExec::name());
  EXPECT_EQ(name_of(DeviceExec()), DeviceExec::name());
  EXPECT_EQ(name_of({}), DeviceExec::name());
}

TEST(AnySpace, FencesItsOwnInstanceOnly) {
  const DeviceExec exec = Kokkos::Experimental::partition_space(DeviceExec(), std::vector{1})[0];
  const auto log = kex::test::record_tools([&] { kex::AnySpace(exec).fence(); });
  ASSERT_EQ(log.fences.size(), 1U);
  EXPECT_EQ(log.fences[0].instance, Kokkos::Tools::Experimental::device_id(exec));
  EXPECT_THAT(log.global_fences, testing::IsEmpty());
}

TEST(ToolsLog, SeesGlobalFences) {
  EXPECT_THAT(kex::test::record_tools([] { Kokkos::fence("all"); }).global_fences,
              testing::Contains("all"));
}

}  // namespace
