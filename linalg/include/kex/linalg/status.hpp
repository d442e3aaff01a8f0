#pragma once

#include <iosfwd>
#include <string_view>

namespace kex::linalg {

/// How a factorisation or a solve ended.
enum class [[nodiscard]] Status : unsigned char {
  ok,
  not_positive_definite,  ///< to the precision of the factor
  rank_deficient,         ///< to double's precision
  not_converged,          ///< refinement stalled short of double's residual
  overflow,               ///< a value does not fit the factor's type, or the solution a double
  not_finite,             ///< the input holds a NaN or an infinity
};

/// A few words, such as "not positive definite".
std::string_view to_string(Status status);

std::ostream& operator<<(std::ostream& stream, Status status);

}  // namespace kex::linalg
