#include <kex/mpi.hpp>

// It only has to link: starting MPI is for the tests that know its launcher.
int main() {
  try {
    kex::mpi::host_mem_info(MPI_COMM_WORLD);
  } catch (const kex::Error& error) {
    return std::string_view(error.what()).ends_with("call MPI_Init first") ? 0 : 1;
  }
  return 1;
}
