#pragma once

#include <stdexcept>

namespace kex {

/// The base of every exception that Kex throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Operands' shapes do not fit together. No data has changed.
class ShapeError : public Error {
 public:
  using Error::Error;
};

/// Data cannot be used as asked, from that place or at that time. No data has changed.
class AccessError : public Error {
 public:
  using Error::Error;
};

/// An allocation does not fit. No data has changed.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace kex
