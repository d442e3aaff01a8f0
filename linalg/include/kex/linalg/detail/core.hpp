#pragma once

// The compiled half of kex::linalg, as its templates see it.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <kex/detail/operand.hpp>
#include <kex/detail/stream.hpp>
#include <kex/linalg/status.hpp>

namespace kex::linalg::detail {

using namespace kex::detail;

/// The execution spaces that the library is compiled for. Two may be the same type.
enum class SpaceKind : unsigned char { default_host, default_device, serial };

/// One public call, without its types.
struct Call {
  const char* name;
  const char* roles;            ///< a letter for each operand, for messages
  std::span<Operand> operands;  ///< an output comes last
  SpaceKind space;
  const void* exec;
  const Queue& queue;
  const WorkStream& stream;  ///< the same object
};

// With `into`, the last operand takes the result, and the call does not wait.
double dot(const Call& call, bool into);
double nrm2(const Call& call, bool into);

void gemv(const Call& call, std::string_view trans, double alpha, double beta);
void gemm(const Call& call, std::string_view trans_a, std::string_view trans_b, double alpha,
          double beta);

struct CsrShape {
  int rows = 0;
  int columns = 0;
  int entries = 0;
  int longest_row = 0;
};

/// Throws ShapeError: "kex::linalg::CsrMatrix "label": problem".
[[noreturn]] void refuse_csr(const std::string& label, const std::string& problem);

/// Throws ShapeError unless this is a well-formed structure.
CsrShape check_csr(const std::string& label, int rows, int columns, std::size_t values,
                   std::span<const int> row_offsets, std::span<const int> column_indices);

/// The operands are the values, the row offsets, the column indices, x and y.
void spmv(const Call& call, std::string_view mode, double alpha, const CsrShape& shape,
          double beta);

/// What a solver keeps from factor to solve. It is null before the first factorisation.
struct Factors;
struct DeleteFactors {
  void operator()(Factors* factors) const noexcept;
};
using FactorsPtr = std::unique_ptr<Factors, DeleteFactors>;

// A factorisation's operand is A, and a solve's are b and x.
Status factor_cholesky(const Call& call, FactorsPtr& factors, bool mixed);
Status solve_cholesky(const Call& call, const Factors* factors);
Status factor_qr(const Call& call, FactorsPtr& factors);
Status solve_qr(const Call& call, const Factors* factors);

}  // namespace kex::linalg::detail
