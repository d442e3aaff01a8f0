#include "launch.hpp"

namespace kex::detail::inline managed {

const Claim& Launch::add(const Request& request) {
  for (const Claim& claim : claims_) {
    if (claim.window == request.window && claim.mode == request.mode) return claim;
  }
  Claim& claim = claims_.emplace_back(call_, request, Claim::Kind::call);
  retain(*claim.window);
  pointers_.push_back(&claim);
  return claim;
}

void Launch::run(const WorkStream& place, const WorkStream& stream, FunctionRef check,
                 FunctionRef work, Outcome on_error) {
  open_claims(call_, place, pointers_, check, on_error == Outcome::failed);
  try {
    work();
  } catch (...) {
    close_claims(stream, pointers_, on_error);
    throw;
  }
  close_claims(stream, pointers_, Outcome::done);
}

}  // namespace kex::detail::inline managed
