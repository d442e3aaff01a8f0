#pragma once

#include <mpi.h>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <exception>
#include <optional>

#include <kex/detail/function_ref.hpp>

namespace kex::detail {

/// One of Kex's collective calls. A rank whose own work fails stays in step with the others until
/// the next all-reduce, where they all throw. It allocates nothing until then.
class Collective {
 public:
  /// Throws Error unless MPI is running and `comm` is an intracommunicator.
  Collective(const char* call, MPI_Comm comm);

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Throws Error, on this rank, if an MPI call has returned a failure.
  void check(int status) const;

  /// Runs `work` unless earlier work has failed, and keeps what it throws.
  void attempt(FunctionRef work) noexcept;

  /// Combines, in the order of the ranks, the values of those that have one. If an attempt has
  /// failed anywhere, every rank throws the error of the first rank on which one has.
  template <class T, std::invocable<const T&, const T&> Combine>
  std::optional<T> all_reduce(const std::optional<T>& own, const Combine& combine) const {
    using Message = MessageOf<T>;
    Message message{failure_ ? rank_ : nobody, own.has_value(), {}};
    if (own) std::memcpy(message.value.data(), &*own, sizeof(T));
    all_reduce_bytes(&message, sizeof message, {&combine, Message::template merge<Combine>});
    if (message.failed != nobody) raise(message.failed);
    if (!message.has_value) return std::nullopt;
    return std::bit_cast<T>(message.value);
  }

  /// An all-reduce of nothing but failures.
  void agree() const {
    all_reduce(std::optional<bool>(), [](bool, bool) { return false; });
  }

  /// Folds one message into a later rank's.
  struct Merge {
    const void* combine;
    void (*call)(const void* combine, const void* earlier, void* later);
  };

 private:
  static constexpr int nobody = -1;

  template <class T>
  struct MessageOf {
    int failed;
    int has_value;
    std::array<std::byte, sizeof(T)> value;

    /// MPI does not align buffers of bytes.
    template <class Combine>
    static void merge(const void* combine, const void* earlier, void* later) {
      MessageOf a;
      MessageOf b;
      std::memcpy(&a, earlier, sizeof a);
      std::memcpy(&b, later, sizeof b);
      if (a.has_value && b.has_value) {
        const T both = (*static_cast<const Combine*>(combine))(std::bit_cast<T>(a.value),
                                                               std::bit_cast<T>(b.value));
        std::memcpy(b.value.data(), &both, sizeof both);
      } else if (a.has_value) {
        b.value = a.value;
      }
      b.has_value |= a.has_value;
      if (a.failed != nobody) b.failed = a.failed;
      std::memcpy(later, &b, sizeof b);
    }
  };

  void all_reduce_bytes(void* message, int bytes, const Merge& merge) const;
  [[noreturn]] void raise(int failed) const;

  const char* call_;
  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
  std::exception_ptr failure_;
};

/// A communicator that Kex has made. It may outlive MPI_Finalize.
struct OwnedComm {
  OwnedComm() = default;
  OwnedComm(const OwnedComm&) = delete;
  OwnedComm& operator=(const OwnedComm&) = delete;
  ~OwnedComm();

  MPI_Comm handle = MPI_COMM_NULL;
};

}  // namespace kex::detail
