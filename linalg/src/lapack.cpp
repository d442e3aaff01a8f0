// The solvers' routines on the host.

#include "call.hpp"
#include "kernels.hpp"
#include "routines.hpp"

// Fortran takes everything by reference, and each character's length at the end.
namespace fortran {

using Int = const int&;
using Letter = const char*;
using Length = std::size_t;

template <class T>
using Potrf = void(Letter, Int, T*, Int, int& info, Length);
template <class T>
using Trsv = void(Letter, Letter, Letter, Int, const T*, Int, T*, Int, Length, Length, Length);
template <class T>
using Trsm = void(Letter, Letter, Letter, Letter, Int, Int, const T&, const T*, Int, T*, Int,
                  Length, Length, Length, Length);

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Trsv<float> strsv_;
Trsv<double> dtrsv_;
Trsm<float> strsm_;
Trsm<double> dtrsm_;
void dsymv_(Letter, Int, const double&, const double*, Int, const double*, Int, const double&,
            double*, Int, Length);
void dsymm_(Letter, Letter, Int, Int, const double&, const double*, Int, const double*, Int,
            const double&, double*, Int, Length, Length);
void dgeqrf_(Int, Int, double*, Int, double* tau, double* work, Int, int& info);
void dormqr_(Letter, Letter, Int, Int, Int, double*, Int, const double* tau, double*, Int,
             double* work, Int, int& info, Length, Length);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace fortran

namespace kex::linalg::detail {
namespace {

using namespace fortran;

Letter half(bool upper) { return upper ? "U" : "L"; }

class Lapack final : public Routines {
 public:
  explicit Lapack(const Call& call) : call_(call) {}

  const int* potrf(const Matrix& a, bool upper) override {
    finish_host_kernels(call_);
    const IntShape s(a);
    with_element(a, [&]<class T>(T) {
      pick<T>(spotrf_, dpotrf_)(half(upper), s.rows, a.as<T>(), s.pitch, info_, 1);
    });
    return &info_;
  }

  void trsm(const Matrix& triangle, bool upper, bool transposed, const Matrix& b) override {
    finish_host_kernels(call_);
    const IntShape t(triangle), s(b);
    const Letter op = transposed ? "T" : "N";
    with_element(b, [&]<class T>(T) {
      if (s.columns == 1) {
        pick<T>(strsv_, dtrsv_)(half(upper), op, "N", s.rows, triangle.as<T>(), t.pitch, b.as<T>(),
                                1, 1, 1, 1);
      } else {
        pick<T>(strsm_, dtrsm_)("L", half(upper), op, "N", s.rows, s.columns, T{1},
                                triangle.as<T>(), t.pitch, b.as<T>(), s.pitch, 1, 1, 1, 1);
      }
    });
  }

  void subtract_symm(const Matrix& a, bool upper, const Matrix& x, const Matrix& r) override {
    finish_host_kernels(call_);
    const IntShape s(r);
    if (s.columns == 1) {
      dsymv_(half(upper), s.rows, -1.0, a.as<double>(), IntShape(a).pitch, x.as<double>(), 1, 1.0,
             r.as<double>(), 1, 1);
    } else {
      dsymm_("L", half(upper), s.rows, s.columns, -1.0, a.as<double>(), IntShape(a).pitch,
             x.as<double>(), IntShape(x).pitch, 1.0, r.as<double>(), s.pitch, 1, 1);
    }
  }

  void geqrf(const Matrix& a, double* tau) override {
    const IntShape s(a);
    with_workspace(s.columns, [&](double* work, int size) {
      dgeqrf_(s.rows, s.columns, a.as<double>(), s.pitch, tau, work, size, info_);
    });
  }

  void ormqr(const Matrix& a, const double* tau, const Matrix& b) override {
    const IntShape q(a), s(b);
    const auto apply = [&](double* work, int size) {
      dormqr_("L", "T", s.rows, s.columns, q.columns, a.as<double>(), q.pitch, tau, b.as<double>(),
              s.pitch, work, size, info_, 1, 1);
    };
    if (s.columns > 1) return with_workspace(s.columns, apply);
    // Without room for blocks it reflects one by one, which for a vector is far less work.
    finish_host_kernels(call_);
    double work = 0;
    apply(&work, 1);
  }

 private:
  template <class Routine>
  void with_workspace(int least, const Routine& routine) {
    finish_host_kernels(call_);
    double wanted = 0;
    routine(&wanted, -1);
    const auto size = static_cast<std::int64_t>(std::clamp<double>(wanted, least, largest_index));
    const AccessPtr work = scratch(call_, size * double_size);
    routine(data_of<double>(work), static_cast<int>(size));
  }

  const Call& call_;
  int info_ = 0;
};

}  // namespace

std::unique_ptr<Routines> host_routines(const Call& call) { return std::make_unique<Lapack>(call); }

}  // namespace kex::linalg::detail
