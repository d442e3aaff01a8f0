#pragma once

// What Cholesky and QR share: their storage, their checks, and the way they fail.

#include <cmath>
#include <mutex>
#include <optional>

#include "call.hpp"
#include "checks.hpp"
#include "kernels.hpp"
#include "routines.hpp"

namespace kex::linalg::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

struct Factors {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool mixed = false;
  bool upper = false;            ///< Cholesky's triangle, as it is stored by columns
  std::optional<Status> status;  ///< of the last factorisation, unless that threw
  std::optional<Buffer> buffer;
  mutable std::mutex reflecting;  ///< held by QR's solves, since ormqr writes to the factors

  /// The relative error that rounding can leave in a pivot or in a residual.
  double tolerance() const { return static_cast<double>(rows + 8) * epsilon; }

  /// Without pivoting, no pivot need show that a matrix is singular, but a solution that outgrows b
  /// this much does: the rounding errors of A x are no longer small beside b.
  double growth_limit() const { return 1 / (256 * epsilon * std::sqrt(static_cast<double>(rows))); }
};

/// The parts of a Factors' buffer, in a call's space.
struct Parts {
  Parts(const Call& call, const Factors& factors, Mode mode);

  AccessPtr access;
  double* weights;  ///< the size of each column, so that no check depends on their units
  double* tau;
  Matrix wide;    ///< the factors or, in mixed precision, the matrix
  Matrix narrow;  ///< the factor in mixed precision
};

/// Ends a factorisation or a solve, which then returns this status.
[[noreturn]] void fail(Status status);

/// Fails if `input` is not finite, which explains any other failure, and returns its extremes.
Extremes require_finite(const Call& call, const Matrix& input, bool lower = false);

/// Fails unless a solution for the right-hand side `b` means something.
void require_sound(const Call& call, const Factors& factors, const Quality& quality,
                   const Matrix& b);

/// Copies the solution to `out` if it is sound, and otherwise fails.
void deliver(const Call& call, const Factors& factors, Solution solution, const Matrix& b,
             const Matrix& out);

using Factorise = void(const Call&, Routines&, Factors&, const Parts&, const Matrix& a);
using Solve = void(const Call&, Routines&, const Factors&, const Parts&, const Matrix& x,
                   const Matrix& b);

// These check and bind the operands, and call the algorithm unless there are no unknowns.
Status run_factor(const Call& call, FactorsPtr& factors, bool mixed, FunctionRef check,
                  Factorise* algorithm);
Status run_solve(const Call& call, const Factors* factors, Solve* algorithm);

}  // namespace kex::linalg::detail
