#include "fixtures.hpp"
#include "support/views.hpp"

namespace kex::test {
namespace {

using namespace linalg;
using Ints = std::vector<int>;

KEX_SUITE_ON_BOTH_SIDES(Sparse);

/// Rows of up to `longest` entries, unsorted and with repeats.
template <class T>
std::pair<CsrMatrix<T>, Dense> random_sparse(int rows, int columns, int longest) {
  Dense dense(rows, columns);
  Ints offsets{0}, indices;
  std::vector<T> values;
  for (int i = 0; i < rows; ++i) {
    for (auto left = engine()() % (longest + 1); left > 0; --left) {
      indices.push_back(static_cast<int>(engine()() % columns));
      dense(i, indices.back()) += values.emplace_back(static_cast<T>(small_integers(1, 1)(0)));
    }
    offsets.push_back(static_cast<int>(indices.size()));
  }
  return {CsrMatrix("sparse", rows, columns, values, offsets, indices), dense};
}

template <class T>
void check_spmv(const AnySpace& where) {
  // On CUDA, long rows go to cuSPARSE, if their vectors are aligned.
  for (const auto& [rows, columns, longest] :
       {std::array{300, 200, 5}, {300, 200, 150}, {4, 2, 100}, {5, 3, 0}, {0, 3, 0}}) {
    const auto [a, dense] = random_sparse<T>(rows, columns, longest);
    for (int pick = 0; pick < 4 * 5; ++pick) {
      SCOPED_TRACE(testing::Message() << "rows of up to " << longest << ", pick " << pick);
      const bool transpose = (pick & 1) != 0;
      const T beta = (pick & 2) != 0 ? -3 : 0;
      const Dense factor = transpose ? transposed(dense) : dense;
      const Dense x = small_integers(factor.columns, 1);
      const Dense y = beta == 0 ? Dense(factor.rows, 1, nan) : small_integers(factor.rows, 1);
      const auto out = vector<T>(y, all_forms[pick / 4]);
      spmv(where, transpose ? "T" : "N", 2, a, vector<T>(x, all_forms[pick / 4]), beta, out);
      ASSERT_EQ(contents(out), product(2, factor, x, beta, y));
    }
  }
}

TEST_P(Sparse, PlainAndTransposed) {
  check_spmv<float>(where);
  check_spmv<double>(where);
}

TEST_P(Sparse, SharesItsValuesAndKeepsItsStructure) {
  const ManagedArray<double*> values("values", 3);
  const ManagedArray<std::size_t*> offsets("offsets", 3);
  deep_copy(host, offsets, std::vector<std::size_t>{0, 2, 3});
  const auto indices = to_view<Kokkos::DefaultExecutionSpace>(Ints{0, 1, 0});
  const CsrMatrix a("a", 2, 2, values, offsets, indices);
  deep_copy(host, offsets, std::vector<std::size_t>{9, 9, 9});

  const auto x = vector(Dense(2, 1, 1));
  deep_copy(host, values, std::vector{1.0, 2.0, 4.0});
  spmv(where, "N", 1, a, x, 0, x);
  EXPECT_THAT(contents(x).entries, testing::ElementsAre(3, 4));

  values.evict();
  deep_copy(host, a.values(), std::vector{1.0, 1.0, 1.0});
  spmv(where, "N", 1, a, x, 0, x);
  EXPECT_THAT(contents(x).entries, testing::ElementsAre(7, 3));

  EXPECT_THAT([&] { spmv(where, "T", 1, a, vector(Dense(3, 1)), 0, x); },
              throws<ShapeError>("A has shape (2, 2) and is transposed, but x"));
  values.resize(2);
  EXPECT_THAT([&] { spmv(where, "N", 1, a, x, 0, x); }, throws<ShapeError>("were resized"));
  EXPECT_THROW(spmv(where, "N", 1, CsrMatrix<double>(), x, 0, x), AccessError);
}

TEST(CsrMatrix, RefusesAMalformedStructure) {
  using Longs = std::vector<std::int64_t>;
  const auto build = [](std::int64_t rows, const Longs& offsets, const Longs& indices) {
    return [=] { const CsrMatrix a("bad", rows, 3, std::vector<double>(3), offsets, indices); };
  };
  EXPECT_NO_THROW(build(2, {0, 1, 3}, {0, 2, 1})());
  EXPECT_THAT(build(3, {0, 1, 3}, {0, 2, 1}), throws<ShapeError>("\"bad\"", "need 4 row offsets"));
  EXPECT_THAT(build(0, {}, {}), throws<ShapeError>("need 1 row offsets"));
  EXPECT_THAT(build(2, {1, 2, 4}, {1, 3, 2}), throws<ShapeError>("count from 0"));
  EXPECT_THAT(build(2, {0, 1, 2}, {0, 2, 1}), throws<ShapeError>("last row offset is 2"));
  EXPECT_THAT(build(2, {0, 1, 3}, {0, 2}), throws<ShapeError>("2 column indices"));
  EXPECT_THAT(build(2, {0, 5, 3}, {0, 2, 1}), throws<ShapeError>("row 1 begins at 5"));
  EXPECT_THAT(build(2, {0, 1, 3}, {0, 3, 1}), throws<ShapeError>("row 1 has the column index 3"));
  EXPECT_THAT(build(2, {0, 1, 3}, {0, -1, 1}), throws<ShapeError>("a column index is -1"));
  EXPECT_THAT(build(2, {0, 1, 3}, {0, 4294967296, 1}), throws<ShapeError>("is 4294967296"));
  EXPECT_THAT(build(-2, {0, 1, 3}, {0, 2, 1}), throws<ShapeError>("number of rows is -2"));
}

}  // namespace
}  // namespace kex::test
