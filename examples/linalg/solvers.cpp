// A Levenberg-Marquardt fit and a sparse Poisson problem, on a side that is picked at run time.
//   kex_solvers [--backend device|host]

#include <iostream>

#include <kex/forall.hpp>

#include "conjugate_gradient.hpp"
#include "flag.hpp"

namespace {

namespace la = kex::linalg;
using example::Vector;
using Matrix = kex::ManagedArray<double**>;

constexpr int samples = 2000, unknowns = 4;

/// A damped wave, p(0) exp(-p(1) t) cos(p(2) t) + p(3), against the data.
struct Linearise {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const double t = 4.0 * static_cast<double>(i) / samples, decay = Kokkos::exp(-p(1) * t);
    const double wave = decay * Kokkos::cos(p(2) * t);
    residual(i) = p(0) * wave + p(3) - data(i);
    jacobian(i, 0) = wave;
    jacobian(i, 1) = -p(0) * t * wave;
    jacobian(i, 2) = -p(0) * t * decay * Kokkos::sin(p(2) * t);
    jacobian(i, 3) = 1;
  }

  Vector::const_type p, data;
  Vector residual;
  Matrix jacobian;
};

struct Damp {
  KOKKOS_FUNCTION void operator()(std::int64_t j) const { normal(j, j) *= 1 + damping; }

  Matrix normal;
  double damping;
};

/// Parameters, and what the model makes of them.
struct Point {
  /// Returns the norm of the residual.
  double evaluate(const kex::AnySpace& where, const Vector& data) const {
    kex::forall("linearise", where, samples, Linearise{p, data, residual, jacobian});
    return la::nrm2(where, residual);
  }

  Vector p{"p", unknowns}, residual{"residual", samples};
  Matrix jacobian{"jacobian", samples, unknowns};
};

/// Moves `point` to the best fit. The host sees only statuses and norms.
bool levenberg_marquardt(const kex::AnySpace& where, const Vector& data, Point& point) {
  const Matrix normal("normal", unknowns, unknowns);
  const Vector step("step", unknowns);
  la::Cholesky cholesky;
  Point trial;
  double cost = point.evaluate(where, data), damping = 1e-2;
  for (int iteration = 0; iteration < 100; ++iteration) {
    la::gemm(where, "T", "N", 1.0, point.jacobian, point.jacobian, 0.0, normal);
    la::gemv(where, "T", -1.0, point.jacobian, point.residual, 0.0, step);
    kex::forall("damp", where, unknowns, Damp{normal, damping});
    // A failure is routine, and is answered as a bad step is: with more damping.
    if (cholesky.factor(where, normal) == la::Status::ok &&
        cholesky.solve(where, step, step) == la::Status::ok) {
      if (la::nrm2(where, step) < 1e-11) return true;
      la::axpby(where, 1.0, point.p, 0.0, trial.p);
      la::axpby(where, 1.0, step, 1.0, trial.p);
      if (const double trial_cost = trial.evaluate(where, data); trial_cost < cost) {
        std::swap(point, trial);
        cost = trial_cost;
        damping /= 10;
        continue;
      }
    }
    damping *= 10;
  }
  return false;
}

Vector from_host(const std::string& label, const std::vector<double>& values) {
  const Vector array(label, values.size());
  kex::deep_copy(kex::host, array, values);
  return array;
}

/// Reports how far `found` is from `exact`, and says whether that is near enough.
bool report(const kex::AnySpace& where, const char* name, bool converged, const Vector& found,
            const Vector& exact) {
  la::axpby(where, -1.0, exact, 1.0, found);
  const double error = la::nrm2(where, found) / la::nrm2(where, exact);
  std::cout << name << (converged ? " converged" : " did NOT converge")
            << ", with a relative error of " << error << ".\n";
  return converged && error < 1e-8;
}

bool fit_a_wave(const kex::AnySpace& where) {
  // Against data of zeros, the residual is the model's value.
  const Point truth{.p = from_host("truth", {2, 0.7, 3, 0.5})};
  truth.evaluate(where, Vector("zeros", samples));
  Point point{.p = from_host("guess", {1, 0.2, 2, 0})};
  const bool converged = levenberg_marquardt(where, truth.residual, point);
  return report(where, "Levenberg-Marquardt", converged, point.p, truth.p);
}

bool solve_poisson(const kex::AnySpace& where) {
  const la::CsrMatrix a = example::poisson(100);
  std::vector<double> values(a.rows());
  for (int i = 0; i < a.rows(); ++i) values[i] = std::sin(0.01 * i) + i % 3;
  const Vector exact = from_host("exact", values), b("b", a.rows()), x("x", a.rows());
  la::spmv(where, "N", 1.0, a, exact, 0.0, b);
  const bool converged = example::ConjugateGradient(a).solve(where, x, b, 1e-10, 2000);
  return report(where, "Conjugate gradients", converged, x, exact);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::optional<bool> device = example::is_usual(argc, argv, "--backend", "device", "host");
  if (!device) return 2;
  const kex::AnySpace where = *device ? kex::AnySpace(kex::device) : kex::host;
  const bool fitted = fit_a_wave(where), solved = solve_poisson(where);
  std::cout << kex::statistics().bytes_to_host << " bytes of arrays came back to the host.\n";
  return fitted && solved ? 0 : 1;
}
