#include "solver.hpp"

#include <cmath>

#include <kex/detail/shape_text.hpp>
#include <kex/error.hpp>

namespace kex::linalg::detail {
namespace {

/// Leaves `bind` by an exception, so that the output does not count as written.
struct Failure {
  Status status;
};

std::unique_ptr<Routines> routines_for(const Call& call) {
  if (call.stream.gpu < 0) return host_routines(call);
  if (std::unique_ptr<Routines> routines = gpu_routines(call)) return routines;
  throw Error(std::string(call.name) + ": Kex has no dense solver for this device; pass kex::host");
}

Status bind_for_status(const Call& call, Mode last, FunctionRef check, FunctionRef body) {
  try {
    bind(call, last, check, body);
    return Status::ok;
  } catch (const Failure& failure) {
    return failure.status;
  }
}

/// In doubles. Each part of the buffer starts on a cache line of the GPU.
std::int64_t padded(std::int64_t count) { return (count + 31) / 32 * 32; }

std::int64_t bytes_for(const Factors& factors) {
  const std::int64_t matrix = padded(factors.rows * factors.columns);
  return (2 * padded(factors.columns) + matrix + (factors.mixed ? matrix / 2 : 0)) * double_size;
}

}  // namespace

void DeleteFactors::operator()(Factors* factors) const noexcept { delete factors; }

Parts::Parts(const Call& call, const Factors& factors, Mode mode)
    : access(factors.buffer->open(call, mode)),  // NOLINT(bugprone-unchecked-optional-access)
      weights(data_of<double>(access)),
      tau(weights + padded(factors.columns)),
      wide(Matrix::dense(tau + padded(factors.columns), factors.rows, factors.columns)),
      narrow(Matrix::dense(reinterpret_cast<float*>(wide.as<double>() + padded(wide.size())),
                           factors.rows, factors.columns)) {}

void fail(Status status) { throw Failure{status}; }

Extremes require_finite(const Call& call, const Matrix& input, bool lower) {
  const Extremes found = extremes(call, input, lower);
  if (std::isinf(found.largest)) fail(Status::not_finite);
  return found;
}

void require_sound(const Call& call, const Factors& factors, const Quality& quality,
                   const Matrix& b) {
  if (std::isinf(quality.growth)) {
    require_finite(call, b);
    fail(Status::overflow);
  }
  if (quality.growth >= factors.growth_limit()) fail(Status::rank_deficient);
}

void deliver(const Call& call, const Factors& factors, Solution solution, const Matrix& b,
             const Matrix& out) {
  // One column needs no verdict on others, which spares a launch after the wait.
  if (out.columns == 1) {
    solution.out = out;
    solution.growth_limit = factors.growth_limit();
  }
  require_sound(call, factors, assess(call, solution), b);
  if (out.columns > 1) copy(call, out, solution.x);
}

Status run_factor(const Call& call, FactorsPtr& factors, bool mixed, FunctionRef check,
                  Factorise* algorithm) {
  if (!factors) factors.reset(new Factors);
  factors->status.reset();
  const std::unique_ptr<Routines> routines = routines_for(call);
  const auto check_all = [&] {
    check();
    require_int_extents(call);
    if (matrix_of(call.operands[0]).size() > std::int64_t{1} << 59) {
      refuse_shape(call, 0, "its factors would have 2^63 bytes or so");
    }
  };
  const Status status = bind_for_status(call, Mode::read, check_all, [&] {
    const Matrix a = matrix_of(call.operands[0]);
    factors->rows = a.rows;
    factors->columns = a.columns;
    factors->mixed = mixed;
    if (a.columns == 0) return;
    const std::int64_t bytes = bytes_for(*factors);
    if (!factors->buffer || factors->buffer->bytes() != bytes) {
      factors->buffer.emplace("kex::linalg::factors", bytes);
    }
    algorithm(call, *routines, *factors, Parts(call, *factors, Mode::overwrite), a);
  });
  factors->status = status;
  return status;
}

Status run_solve(const Call& call, const Factors* factors, Solve* algorithm) {
  if (!factors || !factors->status) {
    throw Error(std::string(call.name) + ": there is no factorisation; call factor first");
  }
  if (factors->status != Status::ok) {
    throw Error(call.name +
                (": the last factorisation failed: " + std::string(to_string(*factors->status))));
  }
  const std::unique_ptr<Routines> routines = routines_for(call);
  const auto check = [&] {
    const Matrix b = matrix_of(call.operands[0]), x = matrix_of(call.operands[1]);
    if (b.rows != factors->rows || x.rows != factors->columns) {
      refuse_shape(call, b.rows != factors->rows ? 0 : 1,
                   "the factored matrix has shape " +
                       shape_text(std::array{factors->rows, factors->columns}) +
                       "; the order is (where, x, b)");
    }
    if (x.columns != b.columns) refuse_shape(call, 1, with_shape(call, 0));
    require_int_extents(call);
  };
  return bind_for_status(call, Mode::overwrite, check, [&] {
    const Matrix b = matrix_of(call.operands[0]), x = matrix_of(call.operands[1]);
    if (x.size() == 0) return;
    algorithm(call, *routines, *factors, Parts(call, *factors, Mode::read), x, b);
  });
}

}  // namespace kex::linalg::detail
