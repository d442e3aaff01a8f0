// Every rank runs every test, and a failure on any fails the launcher. A test must not ASSERT, or
// skip, on some ranks only: the others would wait for them.

#include <kex/mpi/distribution.hpp>
#include <kex/mpi/mem_share.hpp>

#include "support/spaces.hpp"

namespace {

void expect_refusal(const char* reason) {
  EXPECT_THAT([] { kex::mpi::host_mem_info(MPI_COMM_WORLD); },
              kex::test::throws<kex::Error>(reason));
}

}  // namespace

int main(int argc, char** argv) {
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  expect_refusal("call MPI_Init first");
  MPI_Init(&argc, &argv);
  const kex::mpi::Distribution outlives_mpi(MPI_COMM_SELF, {1}, {{0, 1}});
  int status = 0;
  {
    const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
    status = RUN_ALL_TESTS();
  }
  MPI_Finalize();
  expect_refusal("already finalized");
  return status != 0 || testing::UnitTest::GetInstance()->Failed() ? 1 : 0;
}
