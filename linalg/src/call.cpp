#include "call.hpp"

#include <kex/detail/overlap.hpp>
#include <kex/detail/shape_text.hpp>
#include <kex/detail/work.hpp>
#include <kex/error.hpp>

namespace kex::linalg::detail {
namespace {

std::string name_operand(const Call& call, std::size_t position) {
  const Operand& operand = call.operands[position];
  const std::string label = operand.kind->label(operand.array);
  return call.roles[position] + (label.empty() ? "" : " (\"" + label + "\")");
}

class WholeWork final : public Work {
 public:
  WholeWork(const Call& call, FunctionRef check, FunctionRef body)
      : call_(call), check_(check), body_(body) {}

  const char* call() const override { return call_.name; }
  bool divisible() const override { return false; }
  void check(std::span<const Operand>) override { check_(); }

  void run(std::span<const Operand> operands) override {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (matrix_of(operands[i]).size() == 0) continue;
      if (!operands[i].data) refuse(i, " has no memory; construct it with a label");
      if (operands[i].mode != Mode::read && overlaps_itself(operands[i])) {
        refuse(i, " has strides by which several indices share an entry");
      }
    }
    body_();
  }

 private:
  [[noreturn]] void refuse(std::size_t position, const char* problem) const {
    throw AccessError(call_.name + (": " + name_operand(call_, position)) + problem);
  }

  const Call& call_;
  FunctionRef check_;
  FunctionRef body_;
};

}  // namespace

void bind(const Call& call, Mode last, FunctionRef check, FunctionRef body) {
  call.operands.back().mode = last;
  WholeWork work(call, check, body);
  if (const Operand* moving = first_to_bind(call.operands)) {
    return moving->kind->bind(call.queue, call.operands, {}, work);
  }
  work.check(call.operands);
  work.run(call.operands);
}

Matrix matrix_of(const Operand& operand) {
  const bool has_rows = operand.rank > 0, has_columns = operand.rank > 1;
  return {operand.data,
          operand.element_size,
          has_rows ? operand.extents[0] : 1,
          has_columns ? operand.extents[1] : 1,
          has_rows ? operand.strides[0] : 1,
          has_columns ? operand.strides[1] : 1};
}

std::string with_shape(const Call& call, std::size_t operand) {
  const Operand& array = call.operands[operand];
  return name_operand(call, operand) + " has shape " +
         shape_text(std::span(array.extents).first(array.rank));
}

void refuse_shape(const Call& call, std::size_t operand, const std::string& reason) {
  throw ShapeError(call.name + (": " + with_shape(call, operand)) + ", but " + reason);
}

void require_int_extents(const Call& call) {
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Matrix matrix = matrix_of(call.operands[i]);
    if (std::max(matrix.rows, matrix.columns) > largest_index) {
      refuse_shape(call, i, "the BLAS takes extents below 2^31");
    }
  }
}

Buffer::Buffer(std::string label, std::int64_t bytes)
    : window_(create_array({std::move(label), 1, {bytes}, 1, false}, {})) {}

AccessPtr Buffer::open(const Call& call, Mode mode) const {
  const Request request{window_.get(), mode};
  AccessPtr access;
  open_accesses(call.name, call.stream, nullptr, {&request, 1}, {&access, 1});
  return access;
}

AccessPtr scratch(const Call& call, std::int64_t bytes) {
  return Buffer("kex::linalg::workspace", bytes).open(call, Mode::overwrite);
}

}  // namespace kex::linalg::detail
