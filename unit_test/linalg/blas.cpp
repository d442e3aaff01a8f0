#include "fixtures.hpp"
#include "support/views.hpp"

namespace kex::test {
namespace {

using namespace linalg;

KEX_SUITE_ON_BOTH_SIDES(Blas);

Dense op(bool transpose, const Dense& a) { return transpose ? transposed(a) : a; }

template <class T>
void check_vector_calls(const AnySpace& where) {
  for (const int n : {0, 1, 1000}) {
    for (const Form form : {Form::left, Form::scattered}) {
      const Dense u = small_integers(n, 1), v = small_integers(n, 1);
      const auto x = vector<T>(u, form), y = vector<T>(v);
      const double norm = std::sqrt(product(transposed(u), u)(0));
      const double slack = 2 * std::numeric_limits<T>::epsilon() * norm;
      EXPECT_EQ(dot(where, x.as_const(), y), product(transposed(u), v)(0));
      EXPECT_NEAR(nrm2(where, x), norm, slack);

      const auto results = vector<T>(Dense(2, 1, nan));
      dot(where, results.slice(0), x, y);
      nrm2(where, results.slice(1), x);
      EXPECT_EQ(contents(results)(0), product(transposed(u), v)(0));
      EXPECT_NEAR(contents(results)(1), norm, slack);
    }
  }
}

TEST_P(Blas, DotAndNorm) {
  check_vector_calls<float>(where);
  check_vector_calls<double>(where);
}

TEST_P(Blas, NormNeitherOverflowsNorUnderflows) {
  const ManagedArray<double> result("result");
  for (const Form form : {Form::left, Form::scattered}) {
    for (const double unit : {1e-310, 1e-200, 4e-155, 1.0, 6e145, 1e300}) {
      const auto x = vector(tabulate(2, 1, [&](int i, int) { return (3 + i) * unit; }), form);
      EXPECT_NEAR(nrm2(where, x) / unit, 5, 1e-12) << unit;
      nrm2(where, result, x);
      EXPECT_NEAR(contents(result)(0) / unit, 5, 1e-12) << unit;
    }
    EXPECT_FLOAT_EQ(nrm2(where, vector<float>(Dense(4, 1, 1e30), form)), 2e30F);
    EXPECT_EQ(nrm2(where, vector(Dense(3, 1, -infinity), form)), infinity);
    EXPECT_TRUE(std::isnan(nrm2(where, vector(Dense(3, 1, nan), form))));
  }
}

TEST_P(Blas, Axpby) {
  const Dense u = small_integers(100, 1), v = small_integers(100, 1), nans(100, 1, nan);
  const auto run = [&](double alpha, const Dense& x, double beta, const Dense& y) {
    const auto out = vector(y, Form::scattered);
    axpby(where, alpha, vector(x), beta, out);
    return contents(out);
  };
  const Dense one(1, 1, 1);
  EXPECT_EQ(run(2, u, -3, v), product(2, u, one, -3, v));
  EXPECT_EQ(run(2, u, 0, nans), product(2, u, one, 0, v));
  EXPECT_EQ(run(0, nans, -3, v), product(0, u, one, -3, v));
  EXPECT_EQ(run(0, nans, 0, nans), Dense(100, 1));
}

/// Rows, inner extent and columns.
constexpr std::array<std::array<int, 3>, 8> shapes{
    {{7, 5, 3}, {1, 5, 3}, {7, 1, 3}, {7, 5, 1}, {1, 1, 1}, {7, 0, 3}, {0, 5, 3}, {13, 40, 11}}};

template <class T>
void check_products(const AnySpace& where) {
  for (const auto& [m, k, n] : shapes) {
    const Dense a = small_integers(m, k), b = small_integers(k, n), x = small_integers(k, 1);
    for (int pick = 0; pick < 5 * 5 * 4; ++pick) {
      SCOPED_TRACE(testing::Message() << m << ' ' << k << ' ' << n << ", pick " << pick);
      const bool ta = (pick & 1) != 0, tb = (pick & 2) != 0;
      const Form first = all_forms[pick / 4 % 5], second = all_forms[pick / 20];
      const Form third = all_forms[engine()() % 5];
      const T alpha = pick % 11 == 0 ? 0 : 2, beta = pick % 3 == 0 ? 0 : -3;
      const auto before = [&](int rows, int columns) {
        return beta == 0 ? Dense(rows, columns, nan) : small_integers(rows, columns);
      };
      const auto left = matrix<T>(op(ta, a), first);

      const Dense c = before(m, n), y = before(m, 1);
      const auto out = matrix<T>(c, third);
      gemm(where, ta ? "T" : "N", tb ? "t" : "n", alpha, left, matrix<T>(op(tb, b), second), beta,
           out);
      ASSERT_EQ(contents(out), product(alpha, a, b, beta, c));

      const auto column = vector<T>(y, third);
      gemv(where, ta ? "C" : "No transpose", alpha, left, vector<T>(x, second), beta, column);
      ASSERT_EQ(contents(column), product(alpha, a, x, beta, y));
    }
  }
}

TEST_P(Blas, ProductsInEveryLayout) {
  check_products<float>(where);
  check_products<double>(where);
}

TEST_P(Blas, InputsAreReadFirst) {
  const Dense a = small_integers(50, 50), v = small_integers(50, 1);
  const auto square = matrix(a);
  const auto x = vector(v);
  gemv(where, "N", 1, square, x, 2, x);
  EXPECT_EQ(contents(x), product(1, a, v, 2, v));
  gemm(where, "T", "N", 1, square, square, 0, square);
  EXPECT_EQ(contents(square), product(transposed(a), a));

  const auto y = vector(Dense(3, 1, 2));
  dot(where, y.slice(0), y, y);
  EXPECT_EQ(contents(y)(0), 12);
}

TEST_P(Blas, MistakesAreNamedAndChangeNothing) {
  const auto a = matrix(Dense(3, 4, 1), Form::left, "J");
  const auto three = vector(Dense(3, 1, 7), Form::left, "three");
  const auto four = vector(Dense(4, 1, 7), Form::left, "four");
  EXPECT_THAT([&] { gemv(where, "T", 1, a, four, 0, four); },
              throws<ShapeError>("kex::linalg::gemv: A (\"J\") has shape (3, 4) and is transposed",
                                 "x (\"four\") has shape (4)"));
  EXPECT_THAT([&] { gemv(where, "N", 1, a, four, 0, four); }, throws<ShapeError>("y (\"four\")"));
  EXPECT_THAT([&] { gemm(where, "N", "T", 1, a, a, 0, a); },
              throws<ShapeError>("C (\"J\") has shape (3, 4), but B"));
  EXPECT_THAT([&] { (void)dot(where, three, four); }, throws<ShapeError>("dot", "(3)", "(4)"));
  EXPECT_THAT([&] { axpby(where, 1, three, 1, four); }, throws<ShapeError>("axpby", "three"));
  EXPECT_THAT([&] { gemv(where, "X", 1, a, four, 0, three); }, throws<Error>("mode is \"X\""));
  EXPECT_THAT([&] { gemv(where, "", 1, a, four, 0, three); }, throws<Error>("mode is \"\""));
  {
    const auto held = three.read(host);
    EXPECT_THAT([&] { gemv(where, "N", 1, a, four, 0, three); }, throws<AccessError>("in use"));
  }
  EXPECT_EQ(contents(three), Dense(3, 1, 7));
  EXPECT_EQ(contents(four), Dense(4, 1, 7));

  const ManagedArray<float**> tall("tall", std::int64_t{1} << 31, 1);
  EXPECT_THAT([&] { gemm(where, "T", "N", 1, tall, tall, 0, ManagedArray<float**>("c", 1, 1)); },
              throws<ShapeError>("tall", "below 2^31"));
}

KEX_SPACE_SUITE(BlasOnViews);

TYPED_TEST(BlasOnViews, TakesThemBesideManagedArrays) {
  using Memory = typename TypeParam::memory_space;
  const TypeParam exec;
  const auto entries = to_view<TypeParam>(counting<double>(6));
  const Kokkos::View<const double**, Kokkos::LayoutRight, Memory> a(entries.data(), 2, 3);
  const auto x = to_view<TypeParam>(counting<double>(3));
  const Kokkos::View<double*, Memory> y("y", 2);
  gemv(exec, "N", 1, a, x, 0, y);
  EXPECT_THAT(to_vector(y), testing::ElementsAre(5, 14));

  const Kokkos::View<double, Memory> result("result");
  dot(exec, result, y, vector(Dense(2, 1, 2)));
  EXPECT_THAT(to_vector(result), testing::ElementsAre(38));

  EXPECT_THAT([&] { nrm2(exec, Kokkos::View<double, Memory>(), x); },
              throws<AccessError>("has no memory"));
  const Kokkos::View<double*, Kokkos::LayoutStride, Memory> same(y.data(),
                                                                 Kokkos::LayoutStride(2, 0));
  EXPECT_THAT([&] { gemv(exec, "N", 1, a, x, 0, same); }, throws<AccessError>("share an entry"));
}

}  // namespace
}  // namespace kex::test
