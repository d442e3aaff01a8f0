#include <kex/managed.hpp>
#include <kex/mpi.hpp>

#include "support/spaces.hpp"
#include "support/views.hpp"
#include "traffic.hpp"

namespace {

namespace ops = kex::ops;
using kex::ShapeError;
using kex::mpi::block;
using kex::mpi::cyclic;
using kex::mpi::distributed;
using kex::mpi::Distribution;
using kex::mpi::Owned;
using kex::test::rank_in;
using kex::test::size_of;
using kex::test::throws;
using kex::test::traffic_of;
using testing::ElementsAre;
using testing::IsEmpty;

using Matrix = kex::ManagedArray<double**>;
using Vector = kex::ManagedArray<double*>;

std::string last_rank() { return "on rank " + std::to_string(size_of() - 1); }
bool is_last() { return rank_in() == size_of() - 1; }

Distribution blocks_of(std::int64_t n, MPI_Comm comm = MPI_COMM_WORLD) {
  return {comm, {n}, {block(n, rank_in(comm), size_of(comm))}};
}

kex::mpi::Distributed<Vector> zeros(const Distribution& line, const std::string& label) {
  return distributed(line, Vector(label, line.owned(0).count));
}

/// Calls `f(i, j, row, column)` with the local and the global indices of each owned entry.
template <class F>
void for_owned(const Distribution& plane, const F& f) {
  const Owned rows = plane.owned(0);
  const Owned columns = plane.owned(1);
  for (std::int64_t i = 0; i < rows.count; ++i) {
    for (std::int64_t j = 0; j < columns.count; ++j) {
      f(i, j, rows.first + i * rows.step, columns.first + j * columns.step);
    }
  }
}

/// Small integers, whose sums are exact in any order.
Matrix numbered(const Distribution& plane) {
  const Matrix x("x", plane.owned(0).count, plane.owned(1).count);
  const auto entries = x.overwrite(kex::host);
  for_owned(plane, [&](auto i, auto j, auto row, auto column) {
    entries(i, j) = static_cast<double>(1 + (row * 31 + column * 7) % 101);
  });
  return x;
}

/// Has no identity among the values that a reduction could make up.
struct Extremes {
  double low;
  double high;
};

struct Widen {
  KOKKOS_FUNCTION Extremes operator()(const Extremes& a, const Extremes& b) const {
    return {ops::fmin(a.low, b.low), ops::fmax(a.high, b.high)};
  }
  KOKKOS_FUNCTION Extremes operator()(double x) const { return {x, x}; }
};

struct AddModulo {
  double modulus;
  KOKKOS_FUNCTION double operator()(double a, double b) const {
    return a + b < modulus ? a + b : a + b - modulus;
  }
};

struct SumAndDifference {
  KOKKOS_FUNCTION Kokkos::Array<double, 2> operator()(double a, double b) const {
    return {a + b, a - b};
  }
};

/// The distributed calls, beside the local ones on the whole array.
void expect_as_on_one_rank(const Distribution& plane) {
  SCOPED_TRACE(plane.partition().description);
  const auto [rows, columns] = std::pair(plane.shape()[0], plane.shape()[1]);
  const Matrix whole_x = numbered({MPI_COMM_SELF, {rows, columns}, {{0, rows}, {0, columns}}});
  const Matrix whole_y("y", rows, columns);
  const auto x = distributed(plane, numbered(plane));
  const auto y = distributed(plane, Matrix("y", x.local().extent(0), x.local().extent(1)));

  kex::entrywise(kex::device, whole_y, ops::fma, whole_x, whole_x, 3);
  EXPECT_THAT(traffic_of([&] { kex::entrywise(kex::device, y, ops::fma, x, x, 3); }).calls,
              IsEmpty());
  const auto expected = whole_y.read(kex::host);
  const auto actual = y.local().read(kex::host);
  int wrong = 0;
  for_owned(plane, [&](auto i, auto j, auto row, auto column) {
    wrong += actual(i, j) != expected(row, column);
  });
  EXPECT_EQ(wrong, 0);

  const auto dot = [](const auto& a, const auto& b) {
    return kex::entrywise_reduce(kex::device, ops::add, 1000.0, ops::multiply, a, b);
  };
  const double whole_dot = dot(whole_x, whole_y);
  const kex::test::Traffic reduction = traffic_of([&] { EXPECT_EQ(dot(x, y), whole_dot); });
  EXPECT_THAT(reduction.calls, ElementsAre("Allreduce"));
  EXPECT_EQ(reduction.handles_kept, 0);

  const auto extremes = [](const auto& a) {
    const auto [low, high] =
        kex::entrywise_reduce(kex::host, Widen{}, Extremes{50, 50}, Widen{}, a);
    return std::pair(low, high);
  };
  EXPECT_EQ(extremes(x), extremes(whole_x));
}

TEST(Distributed, EqualsTheResultOnOneRank) {
  const int rank = rank_in();
  const int ranks = size_of();
  const int across = ranks % 2 == 0 ? 2 : 1;
  for (const auto& [rows, columns] : {std::pair(301, 67), {2, 5}, {1, 1}, {0, 3}}) {
    const Owned all(0, columns);
    const std::vector<std::vector<Owned>> ways{
        {block(rows, rank, ranks), all},
        {cyclic(rows, rank, ranks), all},
        {block(rows, rank / across, ranks / across), cyclic(columns, rank % across, across)},
        {is_last() ? Owned(0, rows) : Owned(), all}};
    const std::vector<std::int64_t> shape{rows, columns};
    for (const std::vector<Owned>& owned : ways)
      expect_as_on_one_rank({MPI_COMM_WORLD, shape, owned});
  }
}

KEX_SPACE_SUITE(Views);

TYPED_TEST(Views, TakeEveryFormOfCall) {
  using Memory = typename TypeParam::memory_space;
  const TypeParam exec;
  const Distribution line(MPI_COMM_WORLD, {10}, {cyclic(10, rank_in(), size_of())});
  const Owned own = line.owned(0);
  std::vector<double> indices(own.count);
  std::ranges::generate(indices, [&, i = 0]() mutable { return own.first + own.step * i++; });
  const auto x = distributed(line, kex::test::to_view<TypeParam>(indices));
  const auto sum = distributed(line, Kokkos::View<double*, Memory>("sum", own.count));
  const auto hundred = kex::test::to_view<TypeParam>(std::vector{100.0});

  kex::mpi::entrywise("both", exec, kex::outputs(sum, x), SumAndDifference{}, x,
                      kex::broadcast(hundred));
  const Kokkos::View<double, Memory> total("total");
  kex::entrywise_reduce(exec, kex::outputs(total), AddModulo{1000}, 7.0, ops::identity, sum);
  EXPECT_THAT(kex::test::to_vector(total), ElementsAre((7 + 1045) % 1000));
  for (double& index : indices) index -= 100;
  EXPECT_EQ(kex::test::to_vector(x.local()), indices);
}

TEST(Distributed, EveryRankGetsTheSameBits) {
  const auto x = zeros(blocks_of(size_of()), "x");
  x.local().overwrite(kex::host)(0) = rank_in() % 2 == 0 ? 1e16 / (1 - rank_in()) : 0.7;
  const double sum = kex::entrywise_reduce(kex::device, ops::add, 0.0, ops::identity, x);
  double first = sum;
  MPI_Bcast(&first, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  EXPECT_EQ(sum, first);
}

TEST(Distributed, AStreamedPartCombinesTheInitialValueOnce) {
  const auto x = zeros(blocks_of(size_of() << 18), "x");
  kex::entrywise(kex::host, x, ops::identity, 1.0);
  kex::set_device_budget(1 << 20);
  kex::reset_statistics();
  EXPECT_EQ(kex::entrywise_reduce(kex::device, ops::add, 5.0, ops::identity, x),
            5 + (size_of() << 18));
  kex::set_device_budget(std::nullopt);
  EXPECT_EQ(kex::statistics().streamed_calls, kex::statistics().bytes_to_device > 0 ? 1U : 0U);
}

TEST(Distributed, ARankThatOwnsNothingNeedsNoArray) {
  const Distribution line(MPI_COMM_WORLD, {3}, {is_last() ? Owned(0, 3) : Owned()});
  const auto x = distributed(line, is_last() ? Vector("x", 3) : Vector());
  kex::entrywise(kex::device, x, ops::identity, 2.0);
  EXPECT_EQ(kex::entrywise_reduce(kex::device, ops::add, 1.0, ops::identity, x), 7);
}

/// Both calls must throw on this rank, and send nothing.
template <class... Parts>
void expect_refused(const Distribution& a, const Distribution& b, const Parts&... parts) {
  EXPECT_NE(a, b);
  const auto y = zeros(a, "y");
  const auto x = zeros(b, "x");
  const auto refusal = throws<ShapeError>("\"x\" has", "\"y\" has", parts...);
  const auto both = [&] {
    EXPECT_THAT([&] { kex::entrywise(kex::device, y, ops::identity, x); }, refusal);
    EXPECT_THAT([&] { (void)kex::entrywise_reduce(kex::device, ops::add, 0.0, ops::add, y, x); },
                refusal);
  };
  EXPECT_THAT(traffic_of(both).calls, IsEmpty());
}

TEST(Distributed, OtherShapesAndDistributionsAreRefusedOnEveryRank) {
  const int rank = rank_in();
  const int ranks = size_of();
  expect_refused(blocks_of(12), blocks_of(13), "global shape (12)", "global shape (13)");
  if (ranks == 1) return;
  expect_refused(blocks_of(12), {MPI_COMM_WORLD, {12}, {cyclic(12, rank, ranks)}}, "as (block)",
                 "as (cyclic)", "owns [" + std::to_string(rank) + ':');
  // The last two ranks trade places, which the others cannot see.
  const int traded = rank < ranks - 2 ? rank : 2 * ranks - 3 - rank;
  expect_refused(blocks_of(12), {MPI_COMM_WORLD, {12}, {block(12, traded, ranks)}},
                 traded == rank ? "they differ on other ranks" : "owns [");
  expect_refused(blocks_of(12), blocks_of(12, MPI_COMM_SELF), "rank 0 of 1 owns [0:12]");
}

TEST(Distributed, EqualDistributionsMixAndOutliveTheirCommunicator) {
  const auto use = [] {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    const auto x = zeros({copy, {size_of()}, {cyclic(size_of(), rank_in(), size_of())}}, "x");
    MPI_Comm_free(&copy);
    kex::entrywise(kex::device, x, ops::add, zeros(blocks_of(size_of()), "y"), 1.0);
    EXPECT_EQ(kex::entrywise_reduce(kex::device, ops::add, 0.0, ops::identity, x), size_of());
  };
  EXPECT_EQ(traffic_of(use).handles_kept, 0);
}

TEST(Distributed, ALocalArrayMustFit) {
  EXPECT_THAT([] { distributed(blocks_of(4 * std::int64_t{size_of()}), Vector("halo", 6)); },
              throws<ShapeError>("\"halo\" has shape (6), but must have (4)"));
  EXPECT_THAT([] { distributed(blocks_of(0), Vector("x", 1)); }, throws<ShapeError>("nothing"));
  EXPECT_THAT([] { distributed(blocks_of(0), Matrix("x", 0, 0)); }, throws<ShapeError>("(0, 0)"));
}

TEST(Distributed, AReductionThatFailsOnOneRankThrowsOnAll) {
  const auto x = zeros(blocks_of(8), "x");
  const auto sum = [&] {
    return kex::entrywise_reduce(kex::device, ops::add, 1.0, ops::identity, x);
  };
  {
    const auto live =
        is_last() ? x.local().overwrite(kex::host) : decltype(x.local().overwrite(kex::host))();
    EXPECT_THAT(sum, throws<kex::AccessError>(last_rank(), "\"x\""));
  }
  if (is_last()) x.local().realloc(100);
  EXPECT_THAT(sum, throws<ShapeError>(last_rank(), "\"x\" has shape (100)"));
  x.local().realloc(x.distribution().owned(0).count);
  EXPECT_EQ(sum(), 1);
}

TEST(Distributed, AResultThatOneRankCannotWriteThrowsOnAll) {
  const auto x = zeros(blocks_of(8), "x");
  const kex::ManagedArray<double> total("total");
  total.overwrite(kex::host)() = 5;
  const auto sum = [&] {
    kex::entrywise_reduce(kex::device, kex::outputs(total), ops::add, 1.0, ops::identity, x);
  };
  {
    const auto live = is_last() ? total.read(kex::host) : decltype(total.read(kex::host))();
    EXPECT_THAT(sum, throws<kex::AccessError>(last_rank(), "\"total\""));
  }
  EXPECT_EQ(total.read(kex::host)(), 5);
  EXPECT_THAT(traffic_of(sum).calls, ElementsAre("Allreduce"));
  EXPECT_EQ(total.read(kex::host)(), 1);
}

TEST(Distribution, AMistakeOnOneRankIsRaisedOnAll) {
  const auto with_last = [](std::int64_t extent, Owned owned) {
    return [=] {
      const std::int64_t n = 4 * std::int64_t{size_of()};
      Distribution(MPI_COMM_WORLD, {is_last() ? n + extent : n},
                   {is_last() ? Owned(n - 4 + owned.first, owned.count) : Owned(4 * rank_in(), 4)});
    };
  };
  EXPECT_THAT(with_last(0, {0, 5}), throws<ShapeError>(last_rank(), "count 5"));
  EXPECT_THAT(with_last(0, {0, 3}), throws<ShapeError>("some have no owner"));
  if (size_of() == 1) return;
  EXPECT_THAT(with_last(1, {0, 4}), throws<ShapeError>("on rank 0", last_rank()));
  EXPECT_THAT(with_last(0, {-1, 4}), throws<ShapeError>("several owners and others none"));
}

}  // namespace
