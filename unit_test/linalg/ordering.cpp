// What moves, what is allocated, and when the host waits.

#include <thread>

#include "common/late.hpp"
#include "fixtures.hpp"
#include "support/tools_log.hpp"

namespace kex::test {
namespace {

using namespace linalg;
using testing::Each;
using testing::Field;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr int n = 64;
constexpr std::size_t vector_bytes = n * sizeof(double);

class Ordering : public testing::Test {
 protected:
  void SetUp() override {
    const ManagedArray<int> probe("probe");
    probe.allocate(device);
    two_copies = statistics().device.current > 0;
    reset_statistics();
  }

  void TearDown() override { set_device_budget(std::nullopt); }

  /// With zeros stored up to `width` entries in the first row. Long rows go to cuSPARSE.
  static CsrMatrix<double> identity(const std::string& label, int width) {
    std::vector<int> offsets{0}, indices(width, 0);
    std::vector<double> values(width - 1, 0);
    for (int i = 0; i < n; ++i) {
      if (i > 0) indices.push_back(i);
      values.push_back(1);
      offsets.push_back(static_cast<int>(values.size()));
    }
    return {label, n, n, values, offsets, indices};
  }

  /// Calls that have no result for the host.
  void enqueue_chain() const {
    gemv(stream, "N", 1, a, x, 0, y);
    gemm(stream, "T", "N", 1, a, a, 0, c);
    spmv(stream, "N", 1, sparse, x, 1, y);
    spmv(stream, "T", 1, wide, x, 1, y);
    axpby(stream, -2, x, 1, y);
    nrm2(stream, result, y);
    dot(stream, result, y, x);
  }

  bool two_copies = false;
  Kokkos::DefaultExecutionSpace stream = new_instance();
  Dense dense = tabulate(n, n, [](int i, int j) { return i == j ? n + 1 : 1; });
  AnyMatrix<> a = matrix(dense, Form::left, "a"), c = matrix(dense, Form::left, "c");
  AnyVector<> x = vector(Dense(n, 1, 1), Form::left, "x");
  AnyVector<> y = vector(Dense(n, 1, nan), Form::left, "y");
  ManagedArray<double> result{"result"};
  CsrMatrix<double> sparse = identity("I", 1), wide = identity("W", 2 * n);
};

TEST_F(Ordering, InputsGoUpOnceAndOnlyTheResultComesDown) {
  if (!two_copies) GTEST_SKIP() << "needs a GPU or KEX_SIMULATE_DEVICE=1";
  spmv(stream, "N", 1, wide, ManagedArray<double*>("zeros", n), 0, y);
  reset_statistics();
  Cholesky cholesky(Precision::mixed);
  QR qr;
  const ToolsLog log = record_tools([&] {
    for (int round = 0; round < 3; ++round) {
      enqueue_chain();
      ASSERT_EQ(cholesky.factor(stream, a), Status::ok);
      ASSERT_EQ(cholesky.solve(stream, y, y), Status::ok);
      ASSERT_EQ(qr.factor(stream, c), Status::ok);
      ASSERT_EQ(qr.solve(stream, y, x), Status::ok);
    }
    EXPECT_EQ(contents(result)(0), 2 * n * n);
  });
  EXPECT_THAT(log.copies, UnorderedElementsAre("a", "x", "I::values", "I::row_offsets",
                                               "I::column_indices", "result"));
  EXPECT_THAT(log.global_fences, IsEmpty());
  EXPECT_EQ(statistics().bytes_to_device, (n + 2) * vector_bytes + (2 * n + 1) * sizeof(int));
  EXPECT_EQ(statistics().bytes_to_host, sizeof(double));

  reset_statistics();
  sparse.values().read_write(host)(0) = 2;
  enqueue_chain();
  EXPECT_EQ(statistics().bytes_to_device, vector_bytes);
}

TEST_F(Ordering, CallsWithoutAResultDoNotWait) {
  enqueue_chain();  // loads the kernels, and makes the handles
  stream.fence();
  const ToolsLog log = record_tools([&] { enqueue_chain(); });
  EXPECT_THAT(log.global_fences, IsEmpty());
  EXPECT_THAT(log.kernels, testing::Not(IsEmpty()));
  EXPECT_THAT(log.kernels, Each(Field(&ToolsLog::Event::instance,
                                      Kokkos::Tools::Experimental::device_id(stream))));
#ifdef KEX_HAS_GPU_RUNTIME
  EXPECT_THAT(log.fences, IsEmpty());
  // Kokkos fences around each kernel while a tool listens, so this round has none.
  stall(stream, 1'000'000'000);
  enqueue_chain();
  EXPECT_FALSE(kex::detail::Queue(kex::detail::place_of("", stream)).record()->done());
#endif
  EXPECT_EQ(contents(result)(0), 2 * n * n);
}

TEST_F(Ordering, WorkspacesAreReused) {
  Cholesky cholesky(Precision::mixed);
  QR qr;
  for (int round = 0; round < 3; ++round) {
    reset_statistics();
    enqueue_chain();
    ASSERT_EQ(cholesky.factor(stream, a), Status::ok);
    ASSERT_EQ(cholesky.solve(stream, y, x), Status::ok);
    ASSERT_EQ(qr.factor(stream, a), Status::ok);
    ASSERT_EQ(qr.solve(stream, y, x), Status::ok);
  }
  EXPECT_EQ(statistics().host.allocations + statistics().device.allocations, 0U);
}

TEST_F(Ordering, AProductBeyondTheBudgetIsRefusedWhole) {
  if (!two_copies) GTEST_SKIP() << "needs a GPU or KEX_SIMULATE_DEVICE=1";
  set_device_budget(n * vector_bytes);
  EXPECT_THROW(gemm(stream, "N", "N", 1, a, a, 0, c), OutOfMemory);
  EXPECT_EQ(contents(c), dense);
}

// A call that strayed onto another thread's stream would overtake the upload of its input.
TEST_F(Ordering, ThreadsKeepToTheirOwnStreamsAndShareSolvers) {
  Cholesky cholesky;
  QR qr;
  ASSERT_EQ(cholesky.factor(stream, a), Status::ok);
  ASSERT_EQ(qr.factor(stream, a), Status::ok);
  const auto work = [&](const Kokkos::DefaultExecutionSpace& own, int thread) {
    for (int round = 0; round < 50; ++round) {
#ifdef KEX_HAS_GPU_RUNTIME
      stall(own, 200'000);
#endif
      const Dense exact(n, 1, 100 * thread + round);
      const auto u = vector(exact), v = vector(Dense(n, 1, nan));
      for (int repeat = 0; repeat < 5; ++repeat) gemv(own, "N", 1, a, u, 0, v);
      spmv(own, "T", 1, wide, v, 0, u);
      ASSERT_EQ(contents(u), product(dense, exact));
      ASSERT_EQ(round % 2 == 0 ? cholesky.solve(own, u, v) : qr.solve(own, u, v), Status::ok);
      ASSERT_THAT(contents(u).entries, Each(testing::DoubleNear(exact(0), 1e-10)));
    }
  };
  const std::array streams{new_instance(), new_instance(), new_instance(), new_instance()};
  std::array<std::jthread, streams.size()> threads;
  for (int t = 0; t < std::ssize(threads); ++t) {
    threads[t] = std::jthread([&, t] { work(streams[t], t); });
  }
}

}  // namespace
}  // namespace kex::test
