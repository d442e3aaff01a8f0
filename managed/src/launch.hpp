#pragma once

#include "claim.hpp"

namespace kex::detail::inline managed {

/// The claims of one of Kex's own calls.
class Launch {
 public:
  /// For at most `capacity` claims.
  Launch(const char* call, std::size_t capacity) : call_(call) {
    claims_.reserve(capacity);
    pointers_.reserve(capacity);
  }
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() {
    for (const Claim& claim : claims_) release(*claim.window);
  }

  /// The claim of an earlier request, if this one repeats it.
  const Claim& add(const Request& request);

  Claims claims() const { return pointers_; }

  /// Opens the claims for `place`, calls `work`, and closes them after what that has put on
  /// `stream`; with `on_error` if it throws.
  void run(const WorkStream& place, const WorkStream& stream, FunctionRef check, FunctionRef work,
           Outcome on_error);

 private:
  const char* call_;
  std::vector<Claim> claims_;
  std::vector<Claim*> pointers_;
};

}  // namespace kex::detail::inline managed
