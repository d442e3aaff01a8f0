#pragma once

#include "launch.hpp"

namespace kex::detail::inline managed {

/// The managed operands of an entrywise call and the arrays in its functor, with their claims.
class ManagedOperands {
 public:
  ManagedOperands(std::span<Operand> operands, std::span<const Captured> captured, Work& work);

  /// Opens the claims for `place`, checks the shapes, and calls `body` with all operands filled in.
  void run(const WorkStream& place, const WorkStream& stream, FunctionRef body);

  std::span<const Operand> operands() const { return operands_; }
  Claims claims() const { return launch_.claims(); }

  /// Null for an operand that is not a managed array.
  const Claim* claim_of(std::size_t operand) const { return claim_of_[operand]; }

  /// Whether the functor needs arrays, whole, beside each piece of the operands.
  bool binds_captured() const { return binds_captured_; }

 private:
  bool overlaps_an_output(const Window& window) const;

  std::span<Operand> operands_;
  std::span<const Captured> captured_;
  bool binds_captured_ = false;
  Work& work_;
  Launch launch_;
  std::vector<const Claim*> claim_of_;
};

/// Runs `work` on the device chunk by chunk, from and to the host's copies. Returns false, with
/// nothing changed, if there is no room even for that or the work cannot be cut up.
bool stream_through(const WorkStream& stream, ManagedOperands& managed, Work& work,
                    std::size_t budget);

}  // namespace kex::detail::inline managed
