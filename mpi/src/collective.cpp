#include <kex/mpi/detail/collective.hpp>

#include <cstdio>
#include <new>
#include <string>

#include <kex/error.hpp>

namespace kex::detail {
namespace {

/// MPI gives an operator no state. A blocking reduction applies it on the calling thread.
thread_local const Collective::Merge* current_merge = nullptr;

void merge_messages(void* earlier, void* later, int* count, MPI_Datatype*) {
  if (*count == 0) return;  // there is one message, which MPI may leave to another rank
  current_merge->call(current_merge->combine, earlier, later);
}

bool finalized() {
  int flag = 0;
  MPI_Finalized(&flag);
  return flag != 0;
}

/// An exception, as it travels to the other ranks.
struct Failure {
  enum class Type : int { other, shape, access, memory } type;
  std::array<char, 4092> text;
};

Failure describe(const std::exception_ptr& thrown) {
  const auto failure = [](Failure::Type type, const char* text) {
    Failure result{type, {}};
    std::snprintf(result.text.data(), result.text.size(), "%s", text);
    return result;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const ShapeError& error) {
    return failure(Failure::Type::shape, error.what());
  } catch (const AccessError& error) {
    return failure(Failure::Type::access, error.what());
  } catch (const OutOfMemory& error) {
    return failure(Failure::Type::memory, error.what());
  } catch (const std::bad_alloc& error) {
    return failure(Failure::Type::memory, error.what());
  } catch (const std::exception& error) {
    return failure(Failure::Type::other, error.what());
  } catch (...) {
    return failure(Failure::Type::other, "an exception of an unknown type");
  }
}

}  // namespace

Collective::Collective(const char* call, MPI_Comm comm) : call_(call), comm_(comm) {
  const auto refuse = [&](const char* reason) { throw Error(call + std::string(": ") + reason); };
  int flag = 0;
  MPI_Initialized(&flag);
  if (flag == 0) refuse("MPI is not initialized; call MPI_Init first");
  if (finalized()) refuse("MPI is already finalized");
  if (comm == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  check(MPI_Comm_test_inter(comm, &flag));
  if (flag != 0) refuse("this is an intercommunicator; join its groups with MPI_Intercomm_merge");
  check(MPI_Comm_rank(comm, &rank_));
  check(MPI_Comm_size(comm, &size_));
}

void Collective::check(int status) const {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(call_ + std::string(": MPI failed: ") + text.data());
}

void Collective::attempt(FunctionRef work) noexcept {
  try {
    if (!failure_) work();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Collective::all_reduce_bytes(void* message, int bytes, const Merge& merge) const {
  struct Handles {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op op = MPI_OP_NULL;
    ~Handles() {
      if (type != MPI_DATATYPE_NULL) MPI_Type_free(&type);
      if (op != MPI_OP_NULL) MPI_Op_free(&op);
    }
  } handles;
  // As one element, the message cannot be cut up. As the operator is not declared to commute, every
  // rank combines in the same order, and gets the same bits.
  check(MPI_Type_contiguous(bytes, MPI_BYTE, &handles.type));
  check(MPI_Type_commit(&handles.type));
  check(MPI_Op_create(merge_messages, 0, &handles.op));
  current_merge = &merge;
  const int status = MPI_Allreduce(MPI_IN_PLACE, message, 1, handles.type, handles.op, comm_);
  current_merge = nullptr;
  check(status);
}

void Collective::raise(int failed) const {
  Failure failure = failed == rank_ ? describe(failure_) : Failure{};
  check(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, failed, comm_));
  const std::string message = "on rank " + std::to_string(failed) + ", " + failure.text.data();
  if (failure.type == Failure::Type::shape) throw ShapeError(message);
  if (failure.type == Failure::Type::access) throw AccessError(message);
  if (failure.type == Failure::Type::memory) throw OutOfMemory(message);
  throw Error(message);
}

OwnedComm::~OwnedComm() {
  if (handle != MPI_COMM_NULL && !finalized()) MPI_Comm_free(&handle);
}

}  // namespace kex::detail
