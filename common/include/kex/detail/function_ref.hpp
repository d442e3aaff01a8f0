#pragma once

#include <concepts>

namespace kex::detail {

/// Refers to a callable without arguments, which must outlive it.
class FunctionRef {
 public:
  template <std::invocable F>
  FunctionRef(const F& f)
      : object_(&f), call_([](const void* object) { (*static_cast<const F*>(object))(); }) {}

  void operator()() const { call_(object_); }

 private:
  const void* object_;
  void (*call_)(const void*);
};

}  // namespace kex::detail
