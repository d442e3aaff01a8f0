#include "fixtures.hpp"

namespace kex::test {
namespace {

using namespace linalg;

KEX_SUITE_ON_BOTH_SIDES(Solvers);

constexpr std::array precisions{Precision::full, Precision::mixed};

Dense gaussian(int rows, int columns) {
  std::normal_distribution<double> normal;
  return tabulate(rows, columns, [&](int, int) { return normal(engine()); });
}

/// By Gram-Schmidt, twice over.
Dense orthonormal_columns(int rows, int columns) {
  Dense q = gaussian(rows, columns);
  for (int step = 0; step < 2 * columns; ++step) {
    const int j = step / 2;
    for (int k = 0; k <= j; ++k) {
      double share = 0;
      for (int i = 0; i < rows; ++i) share += q(i, k) * q(i, j);
      for (int i = 0; i < rows; ++i) {
        q(i, j) = k < j ? q(i, j) - share * q(i, k) : q(i, j) / std::sqrt(share);
      }
    }
  }
  return q;
}

/// u S v^T, with singular values that fall evenly in the logarithm from 1 to 1 / condition.
Dense with_condition(const Dense& u, const Dense& v, double condition) {
  return product(u, tabulate(v.columns, v.rows, [&](int i, int j) {
                   return v(j, i) * std::pow(condition, -i / (v.columns - 1.0));
                 }));
}

Dense positive_definite(int n, double condition) {
  const Dense q = orthonormal_columns(n, n), a = with_condition(q, q, condition);
  return tabulate(n, n, [&](int i, int j) { return a(std::max(i, j), std::min(i, j)); });
}

Dense scaled(const Dense& a, double factor) {
  return tabulate(a.rows, a.columns, [&](int i, int j) { return a(i, j) * factor; });
}

double norm(const Dense& a) {
  double sum = 0;
  for (const double entry : a.entries) sum = std::hypot(sum, entry);
  return sum;
}

double relative_error(const Dense& x, const Dense& exact) {
  return norm(tabulate(x.rows, x.columns, [&](int i, int j) { return x(i, j) - exact(i, j); })) /
         norm(exact);
}

struct Outcome {
  Status status;
  Dense x;
};

/// Factors and solves. A failure must leave x as it was.
template <class Solver>
Outcome solve(const AnySpace& where, Solver solver, const Dense& a, const Dense& b,
              Form form = Form::left) {
  const Dense before(a.columns, b.columns, 42);
  const auto x = matrix(before, form);
  Status status = solver.factor(where, matrix(a, form));
  if (status == Status::ok) status = solver.solve(where, x, matrix(b, form));
  if (status != Status::ok) {
    EXPECT_EQ(contents(x), before);
  }
  return {status, contents(x)};
}

TEST_P(Solvers, CholeskyHasDoublesResidualAndAnErrorWithinTheCondition) {
  constexpr int n = 80;
  for (const double condition : {1e1, 1e4, 1e6, 1e12}) {
    const Dense a = positive_definite(n, condition);
    const Dense lower = tabulate(n, n, [&](int i, int j) { return i >= j ? a(i, j) : nan; });
    for (int pick = 0; pick < 2 * 2 * 5; ++pick) {
      SCOPED_TRACE(testing::Message() << "condition " << condition << ", pick " << pick);
      const Precision precision = precisions[pick % 2];
      const Dense exact = gaussian(n, (pick & 2) != 0 ? 3 : 1), b = product(a, exact);
      const auto [status, x] = solve(where, Cholesky(precision), lower, b, all_forms[pick / 4]);
      if (precision == Precision::mixed && condition > 1e8) {
        EXPECT_THAT(status, testing::AnyOf(Status::not_positive_definite, Status::not_converged));
        continue;
      }
      ASSERT_EQ(status, Status::ok);
      EXPECT_LT(norm(product(-1, a, x, 1, b)), 4 * epsilon * norm(x));  // the norm of a is 1
      EXPECT_LT(relative_error(x, exact), 4 * epsilon * condition);
    }
  }
}

TEST_P(Solvers, MixedPrecisionIsRightOrSaysSoAtTheEdgeOfItsRange) {
  int stalled = 0, solved = 0;
  for (int step = 0; step < 40; ++step) {
    const Dense a = positive_definite(20, std::pow(10.0, 6.5 + step / 16.0)), b = gaussian(20, 1);
    const auto [status, x] = solve(where, Cholesky(Precision::mixed), a, b);
    stalled += status == Status::not_converged;
    if (status != Status::ok) continue;
    ++solved;
    EXPECT_LT(norm(product(-1, a, x, 1, b)), 20 * epsilon * norm(x)) << step;
  }
  EXPECT_GT(stalled, 0);
  EXPECT_GT(solved, 0);
}

TEST_P(Solvers, UnitsDoNotMatter) {
  const Dense a = positive_definite(30, 100), y = gaussian(30, 3);
  const auto unit = [](int i) { return std::pow(10.0, i - 15); };
  constexpr std::array sizes{1e-200, 0.0, 1e200};
  const Dense graded = tabulate(30, 30, [&](int i, int j) { return unit(i) * a(i, j) * unit(j); });
  const Dense b =
      product(graded, tabulate(30, 3, [&](int i, int j) { return y(i, j) * sizes[j] / unit(i); }));
  for (const Precision precision : precisions) {
    const auto [status, x] = solve(where, Cholesky(precision), graded, b);
    ASSERT_EQ(status, Status::ok);
    for (int i = 0; i < 3 * 30; ++i) {
      EXPECT_NEAR(x(i / 3, i % 3) * unit(i / 3), y(i / 3, i % 3) * sizes[i % 3],
                  1e-12 * sizes[i % 3]);
    }
  }
  const Dense columns = tabulate(30, 30, [&](int i, int j) { return a(i, j) * unit(j); });
  const auto [status, x] = solve(where, QR(), columns, product(a, y));
  ASSERT_EQ(status, Status::ok);
  EXPECT_LT(relative_error(tabulate(30, 3, [&](int i, int j) { return x(i, j) * unit(i); }), y),
            1e-12);
}

TEST_P(Solvers, CholeskyReportsWhatWentWrong) {
  const Dense good = positive_definite(150, 10), b = gaussian(150, 1);
  const auto with = [](Dense a, int i, int j, double value) {
    a(i, j) = value;
    return a;
  };
  for (const Precision precision : precisions) {
    const auto status = [&](const Dense& a, const Dense& rhs) {
      return solve(where, Cholesky(precision), a, rhs).status;
    };
    EXPECT_EQ(status(with(good, 149, 149, -1), b), Status::not_positive_definite);
    EXPECT_EQ(status(with(good, 9, 2, 5), b), Status::not_positive_definite);
    EXPECT_EQ(status(Dense(150, 150), b), Status::not_positive_definite);
    for (const double bad : {nan, infinity}) {
      EXPECT_EQ(status(with(good, 140, 3, bad), b), Status::not_finite);
      EXPECT_EQ(status(with(good, 7, 7, bad), b), Status::not_finite);
      EXPECT_EQ(status(good, with(b, 5, 0, bad)), Status::not_finite);
    }
    const Status beyond_float = precision == Precision::mixed ? Status::overflow : Status::ok;
    EXPECT_EQ(status(with(good, 7, 7, 1e39), b), beyond_float);
    EXPECT_EQ(status(scaled(good, 1e-60), b), beyond_float);
    EXPECT_EQ(status(scaled(good, 1e-20), scaled(b, 1e300)), Status::overflow);
  }
}

TEST_P(Solvers, NoSingularSystemPassesAsSolved) {
  int passed = 0;
  for (int n = 2; n < 62; ++n) {
    const Dense thin = gaussian(n, n - 1), gram = product(thin, transposed(thin));
    const Dense b = gaussian(n, 1);
    for (const Outcome& outcome : {solve(where, Cholesky(), gram, b), solve(where, QR(), gram, b),
                                   solve(where, Cholesky(Precision::mixed), gram, b)}) {
      if (outcome.status != Status::ok) continue;
      // By chance, b may all but lie in the range.
      EXPECT_LT(norm(product(-1, gram, outcome.x, 1, b)), norm(b) / 256) << n;
      ++passed;
    }
  }
  EXPECT_LE(passed, 2);
  // Its pivots are all 1, and its condition is 2^80.
  const Dense hidden = tabulate(80, 80, [](int i, int j) { return i == j ? 1 : i < j ? -1 : 0; });
  EXPECT_EQ(solve(where, QR(), hidden, gaussian(80, 1)).status, Status::rank_deficient);
}

TEST_P(Solvers, QrFindsAColumnThatIsASmallDifferenceOfLargeOnes) {
  for (const int m : {3, 10, 100, 1000}) {
    for (int trial = 0; trial < 10; ++trial) {
      const Dense noise = gaussian(m, 2);
      const Dense start_end_length = tabulate(m, 3, [&](int i, int j) {
        const double start = std::round(1e6 * noise(i, 0)), length = std::round(100 * noise(i, 1));
        return std::array{start, start + length, length}[j];
      });
      EXPECT_EQ(QR().factor(where, matrix(start_end_length)), Status::rank_deficient) << m;
    }
  }
}

TEST_P(Solvers, LeastSquaresHasAnErrorWithinTheCondition) {
  constexpr int m = 150, n = 40;
  const Dense u = orthonormal_columns(m, n), v = orthonormal_columns(n, n);
  for (const double condition : {1e1, 1e6, 1e12}) {
    const Dense a = with_condition(u, v, condition);
    for (int pick = 0; pick < 2 * 5; ++pick) {
      SCOPED_TRACE(testing::Message() << "condition " << condition << ", pick " << pick);
      const Form form = all_forms[pick / 2];
      const Dense exact = gaussian(n, pick % 2 == 0 ? 1 : 3);
      const auto [fits, x] = solve(where, QR(), a, product(a, exact), form);
      ASSERT_EQ(fits, Status::ok);
      EXPECT_LT(relative_error(x, exact), 4 * epsilon * condition);

      // Of an inconsistent system, the residual is orthogonal to the columns.
      const Dense b = gaussian(m, exact.columns);
      const auto [status, best] = solve(where, QR(), a, b, form);
      ASSERT_EQ(status, Status::ok);
      EXPECT_LT(norm(product(transposed(a), product(-1, a, best, 1, b))),
                4 * epsilon * (norm(best) + norm(b)));
    }
  }
}

TEST_P(Solvers, QrReportsWhatWentWrong) {
  const Dense b = gaussian(9, 1), good = gaussian(9, 3);
  EXPECT_EQ(solve(where, QR(), Dense(9, 3), b).status, Status::rank_deficient);
  EXPECT_EQ(solve(where, QR(), Dense(9, 3, 0.1), b).status, Status::rank_deficient);
  EXPECT_EQ(solve(where, QR(), Dense(9, 1, 1e308), b).status, Status::overflow);
  EXPECT_EQ(solve(where, QR(), scaled(good, 1e-20), scaled(b, 1e300)).status, Status::overflow);
  for (const double bad : {nan, infinity}) {
    Dense a = good, rhs = b;
    a(8, 2) = rhs(8) = bad;
    EXPECT_EQ(solve(where, QR(), a, b).status, Status::not_finite);
    EXPECT_EQ(solve(where, QR(), good, rhs).status, Status::not_finite);
  }
}

template <class Solver>
void check_lifetime(const AnySpace& where, Solver solver) {
  const auto x = vector(Dense(3, 1));
  const auto solve_in_place = [&] { (void)solver.solve(where, x, x); };
  EXPECT_THAT(solve_in_place, throws<Error>("::solve", "call factor first"));
  EXPECT_NE(solver.factor(where, matrix(Dense(3, 3))), Status::ok);
  EXPECT_THAT(solve_in_place, throws<Error>("the last factorisation failed"));

  ASSERT_EQ(solver.factor(where, matrix(Dense(0, 0))), Status::ok);
  EXPECT_EQ(solver.solve(where, vector(Dense(0, 1)), vector(Dense(0, 1))), Status::ok);
  EXPECT_THAT(solve_in_place, throws<ShapeError>("has shape (3)", "(0, 0)"));

  const Dense a = positive_definite(3, 10), exact = gaussian(3, 1);
  const auto source = matrix(a);
  ASSERT_EQ(solver.factor(where, source), Status::ok);
  EXPECT_THAT([&] { (void)solver.factor(where, matrix(Dense(2, 3))); },
              throws<ShapeError>("::factor: A (\"a\") has shape (2, 3)"));
  EXPECT_THAT(solve_in_place, throws<Error>("call factor first"));
  ASSERT_EQ(solver.factor(where, source), Status::ok);
  EXPECT_EQ(contents(source), a);
  source.overwrite(host)(0, 0) = nan;
  EXPECT_THROW((void)solver.solve(where, matrix(Dense(3, 1)), matrix(Dense(3, 2))), ShapeError);

  const Solver moved = std::move(solver);
  for (const AnySpace& side : {where, AnySpace(host), AnySpace(device)}) {
    const auto both = vector(product(a, exact));
    ASSERT_EQ(moved.solve(side, both, both), Status::ok);
    EXPECT_LT(relative_error(contents(both), exact), 1e-14);
  }
}

TEST_P(Solvers, FactorsStandAloneAndMisuseThrows) {
  check_lifetime(where, Cholesky());
  check_lifetime(where, Cholesky(Precision::mixed));
  check_lifetime(where, QR());
}

TEST(Solver, RefusesADeviceWithoutOne) {
#ifdef KOKKOS_ENABLE_CUDA
  GTEST_SKIP() << "this device has cuSOLVER";
#endif
  const auto place = kex::detail::place_of("", device);
  kex::detail::Queue queue(place);
  queue.gpu = 0;
  const linalg::detail::Call call{"factor", "", {}, {}, &place.exec, queue, queue};
  linalg::detail::FactorsPtr factors;
  EXPECT_THAT([&] { (void)linalg::detail::factor_qr(call, factors); },
              throws<Error>("no dense solver", "pass kex::host"));
}

TEST(Status, HasWords) {
  EXPECT_EQ(testing::PrintToString(Status::not_positive_definite), "not positive definite");
}

}  // namespace
}  // namespace kex::test
