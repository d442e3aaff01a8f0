// Binding the operands of entrywise.

#include "operands.hpp"

#include <kex/managed/detail/handle.hpp>

#include "registry.hpp"

namespace kex::detail::inline managed {
namespace {

void bind_operands(const Queue& queue, std::span<Operand> operands, Work& work) {
  ManagedOperands managed(operands, work);
  tell_tools_region(managed.claims().front()->array().label, [&] {
    try {
      managed.run(queue, queue, [&] { work.run(operands); });
    } catch (const OutOfMemory&) {
      const std::optional<std::size_t> budget = registry().budget();
      const bool on_a_device = queue.side == Side::device && has_two_sides();
      if (!budget || !on_a_device || !work.divisible()) throw;
      if (!stream_through(queue, managed, work, *budget)) throw;
    }
  });
}

}  // namespace

const OperandKind managed_operand{
    [](const void* window) { return label_of(static_cast<const Window*>(window)); }, bind_operands};

ManagedOperands::ManagedOperands(std::span<Operand> operands, Work& work)
    : operands_(operands),
      work_(work),
      launch_(work.call(), operands.size()),
      claim_of_(operands.size()) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].kind != &managed_operand) continue;
    auto* window = static_cast<Window*>(const_cast<void*>(operands[i].array));
    claim_of_[i] = &launch_.add({window, operands[i].mode});
  }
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
    body();
  };
  launch_.run(place, stream, check, placed, Outcome::abandoned);
}

}  // namespace kex::detail::inline managed
