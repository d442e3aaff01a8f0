#pragma once

#include <kex/linalg/blas.hpp>
#include <kex/linalg/cholesky.hpp>
#include <kex/linalg/csr_matrix.hpp>
#include <kex/linalg/qr.hpp>
#include <kex/managed.hpp>
