// Binding the operands of entrywise.

#include "operands.hpp"

#include <kex/managed/memory.hpp>

#include "captures.hpp"
#include "platform.hpp"
#include "registry.hpp"

namespace kex::detail::inline managed {
namespace {

/// Work allocates before it writes, so it can run again. The copy of an overlapping input is not
/// taken from the pools; the workspaces of work that cannot be cut up are, and count in the budget.
void run_with_room(Work& work, std::span<const Operand> operands) {
  std::optional<Restartable> restartable;
  if (!work.divisible()) restartable.emplace();
  try {
    work.run(operands);
  } catch (const OutOfMemory&) {
    release_cached_memory();
    work.run(operands);
  }
}

void bind_operands(const Queue& queue, std::span<Operand> operands,
                   std::span<const Captured> captured, Work& work) {
  ManagedOperands managed(operands, captured, work);
  tell_tools_region(managed.claims().front()->array().label, [&] {
    try {
      until_uncrowded([&] { managed.run(queue, queue, [&] { run_with_room(work, operands); }); });
    } catch (const OutOfMemory&) {
      const std::optional<std::size_t> budget = registry().budget();
      const bool on_a_device = queue.side == Side::device && has_two_sides();
      if (!budget || !on_a_device || !work.divisible() || managed.binds_captured()) throw;
      if (!stream_through(queue, managed, work, *budget)) throw;
    }
  });
}

}  // namespace

const OperandKind managed_operand{
    [](const void* window) { return label_of(static_cast<const Window*>(window)); }, bind_operands,
    host_has_room};

ManagedOperands::ManagedOperands(std::span<Operand> operands, std::span<const Captured> captured,
                                 Work& work)
    : operands_(operands),
      captured_(captured),
      work_(work),
      launch_(work.call(), operands.size() + captured.size()),
      claim_of_(operands.size()) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].kind != &managed_operand) continue;
    auto* window = static_cast<Window*>(const_cast<void*>(operands[i].array));
    claim_of_[i] = &launch_.add({window, operands[i].mode});
  }
  // KOKKOS_CLASS_LAMBDA captures an output that is a member. Reading it would race with the writes,
  // so it stays unbound.
  for (const Captured& each : captured) {
    if (overlaps_an_output(*request_of(each).window)) continue;
    launch_.add(request_of(each));
    binds_captured_ = true;
  }
}

bool ManagedOperands::overlaps_an_output(const Window& window) const {
  return std::ranges::any_of(claim_of_, [&](const Claim* claim) {
    return claim && claim->mode != Mode::read && &claim->array() == window.array &&
           claim->window->box.overlaps(window.box);
  });
}

void ManagedOperands::run(const WorkStream& place, const WorkStream& stream, FunctionRef body) {
  const auto check = [&] {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (!claim_of_[i]) continue;
      operands_[i].extents = claim_of_[i]->placement.extents;
      operands_[i].strides = claim_of_[i]->placement.strides;
    }
    work_.check(operands_);
  };
  const auto placed = [&] {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (claim_of_[i]) operands_[i].data = claim_of_[i]->placement.data;
    }
    for (const Captured& each : std::exchange(captured_, {})) {
      take_snapshot(each, overlaps_an_output(*request_of(each).window) ? Claims{} : claims());
    }
    body();
  };
  launch_.run(place, stream, check, placed, Outcome::abandoned);
}

}  // namespace kex::detail::inline managed
