#pragma once

#include <concepts>

namespace kex::detail {

/// Refers to a callable, which must outlive it.
template <class... Argument>
class CallableRef {
 public:
  template <std::invocable<Argument...> F>
  CallableRef(const F& f)
      : object_(&f), call_([](const void* object, Argument... argument) {
          (*static_cast<const F*>(object))(argument...);
        }) {}

  void operator()(Argument... argument) const { call_(object_, argument...); }

 private:
  const void* object_;
  void (*call_)(const void*, Argument...);
};

using FunctionRef = CallableRef<>;

}  // namespace kex::detail
