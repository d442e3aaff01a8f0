// Checks the operands of the BLAS calls, and puts them in the form that the libraries take.

#include <cctype>
#include <vector>

#include <kex/detail/overlap.hpp>
#include <kex/detail/shape_text.hpp>
#include <kex/error.hpp>

#include "arithmetic.hpp"
#include "call.hpp"
#include "kernels.hpp"

namespace kex::linalg::detail {
namespace {

/// Reads the first letter, as the BLAS does. `plain` lists those that do not transpose.
bool transposes(const Call& call, std::string_view mode, std::string_view plain = "N") {
  const auto letter =
      static_cast<char>(mode.empty() ? ' ' : std::toupper(static_cast<unsigned char>(mode[0])));
  if (std::string_view("NTCH").find(letter) == std::string_view::npos) {
    throw Error(call.name + (": the mode is \"" + std::string(mode)) +
                R"("; pass "N", or "T" for the transpose)");
  }
  return plain.find(letter) == std::string_view::npos;
}

Matrix operand(const Call& call, std::size_t position, bool transposed = false) {
  const Matrix matrix = matrix_of(call.operands[position]);
  return transposed ? matrix.transposed() : matrix;
}

std::string factor_shape(const Call& call, std::size_t position, bool transposed) {
  return with_shape(call, position) + (transposed ? " and is transposed" : "");
}

/// Checks the last two operands against a left factor, which `left` describes.
template <class Describe>
void check_product(const Call& call, std::int64_t rows, std::int64_t inner, const Describe& left,
                   bool transposed_right = false) {
  const std::size_t last = call.operands.size() - 1;
  const Matrix right = operand(call, last - 1, transposed_right), out = operand(call, last);
  if (right.rows != inner) {
    throw ShapeError(call.name + (": " + left()) + ", but " +
                     factor_shape(call, last - 1, transposed_right));
  }
  if (out.rows != rows) refuse_shape(call, last, left());
  if (out.columns != right.columns) {
    refuse_shape(call, last, factor_shape(call, last - 1, transposed_right));
  }
  require_int_extents(call);
}

/// Hands out a product's operands, through copies where the libraries cannot take them as they are.
class Staging {
 public:
  explicit Staging(const Call& call) : call_(call) {}

  /// By rows or by columns, and apart from the output.
  Matrix input(std::size_t position) {
    const Matrix matrix = operand(call_, position);
    if (usable(matrix) && !overlap(call_.operands[position], call_.operands.back())) return matrix;
    return stand_in(matrix, true);
  }

  Matrix output(bool is_read) {
    const Matrix matrix = matrix_of(call_.operands.back());
    return usable(matrix) ? matrix : stand_in(matrix, is_read);
  }

 private:
  static bool usable(const Matrix& matrix) {
    return matrix.by_rows() ||
           (matrix.columns > 1 && matrix.rows > 1 && matrix.transposed().by_rows());
  }

  Matrix stand_in(const Matrix& matrix, bool is_read) {
    const AccessPtr& memory =
        copies_.emplace_back(scratch(call_, matrix.size() * matrix.element_size));
    const Matrix dense{data_of<void>(memory), matrix.element_size, matrix.rows,
                       matrix.columns,        matrix.columns,      1};
    if (is_read) copy(call_, dense, matrix);
    return dense;
  }

  const Call& call_;
  std::vector<AccessPtr> copies_;
};

/// Binds the operands and calls `multiply(staging, output)`, unless there is nothing to multiply.
template <class Multiply>
void product(const Call& call, double alpha, double beta, FunctionRef check,
             const Multiply& multiply) {
  bind(call, beta == 0 ? Mode::overwrite : Mode::read_write, check, [&] {
    const Matrix out = matrix_of(call.operands.back());
    if (out.size() == 0) return;
    // In these cases Kokkos Kernels leaves the instance, or fences globally.
    if (alpha == 0 || operand(call, 0).size() == 0) return copy(call, out, out, beta);
    Staging staging(call);
    const Matrix target = staging.output(beta != 0);
    multiply(staging, target);
    if (target.data != out.data) copy(call, out, target);
  });
}

/// A factor as rows, and whether those are to be transposed.
std::pair<Matrix, bool> as_rows(const Matrix& matrix, bool transposed) {
  return matrix.by_rows() ? std::pair(matrix, transposed)
                          : std::pair(matrix.transposed(), !transposed);
}

/// Kokkos Kernels' own kernel beats cuSPARSE if rows are short, or if the product takes less time
/// than cuSPARSE's launches. One long row would hold it up.
bool suits_own_kernel(const CsrShape& shape) {
  return shape.longest_row <= (shape.entries <= 1 << 21 ? 64 : 8);
}

void* result_of(const Call& call, bool into) { return into ? call.operands.back().data : nullptr; }

}  // namespace

double dot(const Call& call, bool into) {
  const auto check = [&] {
    if (operand(call, 0).rows != operand(call, 1).rows) refuse_shape(call, 0, with_shape(call, 1));
  };
  double value = 0;
  bind(call, into ? Mode::overwrite : Mode::read, check,
       [&] { value = run_dot(call, operand(call, 0), operand(call, 1), result_of(call, into)); });
  return value;
}

double nrm2(const Call& call, bool into) {
  double value = 0;
  bind(
      call, into ? Mode::overwrite : Mode::read, [] {},
      [&] { value = run_nrm2(call, operand(call, 0), result_of(call, into)); });
  return value;
}

void gemv(const Call& call, std::string_view trans, double alpha, double beta) {
  const bool transposed = transposes(call, trans);
  const auto check = [&] {
    const Matrix a = operand(call, 0, transposed);
    check_product(call, a.rows, a.columns, [&] { return factor_shape(call, 0, transposed); });
  };
  product(call, alpha, beta, check, [&](Staging& staging, const Matrix& y) {
    const auto [a, flip] = as_rows(staging.input(0), transposed);
    run_gemv(call, flip, alpha, a, staging.input(1), beta, y);
  });
}

void gemm(const Call& call, std::string_view trans_a, std::string_view trans_b, double alpha,
          double beta) {
  const bool transposed_a = transposes(call, trans_a), transposed_b = transposes(call, trans_b);
  const auto check = [&] {
    const Matrix a = operand(call, 0, transposed_a);
    check_product(
        call, a.rows, a.columns, [&] { return factor_shape(call, 0, transposed_a); }, transposed_b);
  };
  product(call, alpha, beta, check, [&](Staging& staging, const Matrix& c) {
    const auto [a, flip_a] = as_rows(staging.input(0), transposed_a);
    const auto [b, flip_b] = as_rows(staging.input(1), transposed_b);
    if (c.by_rows()) return run_gemm(call, flip_a, flip_b, alpha, a, b, beta, c);
    run_gemm(call, !flip_b, !flip_a, alpha, b, a, beta, c.transposed());
  });
}

void spmv(const Call& call, std::string_view mode, double alpha, const CsrShape& shape,
          double beta) {
  // Here Kokkos Kernels reads "C" as conjugate, without the transpose.
  const bool transposed = transposes(call, mode, "NC");
  const auto left = [&] {
    return "A has shape " + shape_text(std::array<std::int64_t, 2>{shape.rows, shape.columns}) +
           (transposed ? " and is transposed" : "");
  };
  const auto check = [&] {
    if (operand(call, 0).rows != shape.entries) {
      throw ShapeError(call.name + (": A has " + std::to_string(shape.entries)) +
                       " entries, but its values were resized: " + with_shape(call, 0));
    }
    check_product(call, transposed ? shape.columns : shape.rows,
                  transposed ? shape.rows : shape.columns, left);
  };
  product(call, alpha, beta, check, [&](Staging& staging, const Matrix& y) {
    const Sparse a{shape, staging.input(0).data, operand(call, 1).as<int>(),
                   operand(call, 2).as<int>()};
    const Matrix x = staging.input(3);
    if (suits_own_kernel(shape) || !run_vendor_spmv(call, transposed, alpha, a, x, beta, y)) {
      run_spmv(call, transposed, alpha, a, x, beta, y);
    }
  });
}

}  // namespace kex::linalg::detail
