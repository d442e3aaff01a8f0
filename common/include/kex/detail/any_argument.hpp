#pragma once

// For a last overload, which answers a call that fits no other with one line in place of a list of
// candidates:
//
//   template <bool Fits = false>
//   auto f(KEX_ANY_ARGUMENTS) { static_assert(Fits, "kex::f: the arguments are ..."); }
//
// With `auto` that line comes first, before any complaint about the result.

namespace kex::detail {

/// Takes anything, by a conversion, so that an overload which fits is always the better one.
struct AnyArgument {
  AnyArgument() = default;
  template <class T>
  AnyArgument(const T&) {}
  // For the name of an overloaded function, such as std::exp or std::pow.
  AnyArgument(double (*)(double)) {}
  AnyArgument(double (*)(double, double)) {}
};

}  // namespace kex::detail

#define KEX_ANY_ARGUMENTS                                                           \
  detail::AnyArgument,                                                              \
      detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {}, \
      detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {}, \
      detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {}
