#include "unbound.hpp"

#include <kex/managed/detail/core.hpp>

#ifndef _WIN32
#include <signal.h>
#include <unistd.h>
#endif

namespace kex::detail::inline managed {

#ifdef _WIN32
void start_explaining_faults() {}
void stop_explaining_faults() {}
#else
namespace {

// An unbound handle's offsets stay well within this of `nowhere`.
constexpr std::uintptr_t reach = std::uintptr_t{1} << 42;

struct sigaction previous;

void on_fault(int number, siginfo_t* info, void* context) {
  if (reinterpret_cast<std::uintptr_t>(info->si_addr) - (nowhere - reach) < 2 * reach) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, KEX_UNBOUND_MESSAGE, sizeof(KEX_UNBOUND_MESSAGE) - 1);
  }
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    // A fault happens again on return, which keeps its place in a core dump. A sent signal does
    // not.
    sigaction(number, &previous, nullptr);
    if (info->si_code <= 0) raise(number);
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
}

}  // namespace

void start_explaining_faults() {
  sigaction(SIGSEGV, nullptr, &previous);
  struct sigaction action = previous;  // with its mask and its stack
  action.sa_sigaction = on_fault;
  action.sa_flags |= SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

void stop_explaining_faults() {
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  if (current.sa_sigaction == on_fault) sigaction(SIGSEGV, &previous, nullptr);
}
#endif

}  // namespace kex::detail::inline managed
