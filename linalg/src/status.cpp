#include <kex/linalg/status.hpp>

#include <ostream>

namespace kex::linalg {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::ok:
      return "ok";
    case Status::not_positive_definite:
      return "not positive definite";
    case Status::rank_deficient:
      return "rank deficient";
    case Status::not_converged:
      return "refinement did not converge";
    case Status::overflow:
      return "a value overflows";
    case Status::not_finite:
      return "the input is not finite";
  }
  return "no status";
}

std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << to_string(status);
}

}  // namespace kex::linalg
