#include <kex/detail/work.hpp>

#include <algorithm>
#include <vector>

#include <kex/detail/overlap.hpp>
#include <kex/error.hpp>

#include "shapes.hpp"

namespace kex::detail {
namespace {

[[noreturn]] void refuse(const char* call, const Operand& operand, const std::string& problem) {
  throw AccessError(call + (": " + name_of(operand)) + problem);
}

std::size_t count_outputs(std::span<const Operand> operands) {
  return static_cast<std::size_t>(std::ranges::count(operands, Mode::overwrite, &Operand::mode));
}

void require_memory(const char* call, std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (operand.data == nullptr && !is_empty(operand)) {
      refuse(call, operand, " has no memory; construct it with a label or assign an array to it");
    }
  }
}

void require_distinct(const char* call, std::span<const Operand> outputs) {
  for (std::size_t o = 0; o < outputs.size(); ++o) {
    if (overlaps_itself(outputs[o])) {
      refuse(call, outputs[o], " has strides by which several indices share an entry");
    }
    for (const Operand& earlier : outputs.first(o)) {
      if (overlap(earlier, outputs[o])) refuse(call, outputs[o], " overlaps " + name_of(earlier));
    }
  }
}

}  // namespace

const Operand* first_to_bind(std::span<const Operand> operands) {
  const auto moves = [](const Operand& operand) { return operand.kind->bind != nullptr; };
  const auto first = std::ranges::find_if(operands, moves);
  return first == operands.end() ? nullptr : &*first;
}

void refuse_unreachable(const char* call, std::span<const Operand> operands, std::size_t position,
                        const char* space) {
  refuse(call, operands[position],
         std::string(" is in memory that ") + space +
             " cannot reach; choose the other space, or use a kex::ManagedArray");
}

void EntrywiseWork::check(std::span<const Operand> operands) { check_shapes(name, operands); }

void EntrywiseWork::run(std::span<const Operand> operands) {
  if (is_empty(operands[0])) return;
  const auto outputs = operands.first(count_outputs(operands));
  require_memory(name, operands);
  require_distinct(name, outputs);

  std::vector<Operand> redirected;
  std::vector<Temporary> temporaries;
  for (std::size_t a = outputs.size(); a < operands.size(); ++a) {
    const auto clobbers = [&](const Operand& output) { return may_clobber(output, operands[a]); };
    if (std::ranges::none_of(outputs, clobbers)) continue;
    if (redirected.empty()) redirected.assign(operands.begin(), operands.end());
    temporaries.push_back(set_aside(redirected[a]));
  }
  launch(Plan(redirected.empty() ? operands : redirected));
}

void ReduceWork::check(std::span<const Operand> operands) {
  check_shapes(name, operands.subspan(count_outputs(operands)));
}

void ReduceWork::run(std::span<const Operand> operands) {
  require_memory(name, operands);
  const std::size_t results = count_outputs(operands);
  launch(Plan(operands.subspan(results)), results > 0 ? operands[0].data : nullptr);
}

}  // namespace kex::detail
