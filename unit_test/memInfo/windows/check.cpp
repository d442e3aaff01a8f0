// Built and run by .ci/lanes/windows, with the machine's memory as its argument. Wine reads a job's
// limits back as 0, so their arithmetic is tested in readings.cpp.

#include <windows.h>

#include <algorithm>
#include <iostream>

#include <kex/bytes.hpp>
#include <kex/host_mem_info.hpp>

namespace {

void require(bool holds, const char* what) {
  if (!holds) throw kex::Error(std::string("expected that ") + what);
}

kex::MemLimit find(const kex::MemInfo& info, kex::Limit kind) {
  const auto limit = std::ranges::find(info.limits, kind, &kex::MemLimit::kind);
  require(limit != info.limits.end(), "every limit is listed");
  return *limit;
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2, "the machine's memory is given");
  const kex::MemInfo info = kex::host_mem_info();
  std::cout << info << '\n';
  const std::size_t machine = find(info, kex::Limit::machine).capacity;
  require(machine >> 20 == kex::parse_bytes(argv[1]) >> 20, "the machine's memory is found");
  require(info.free > 0 && info.free < info.total, "some of it is free");
  require(info.free <= find(info, kex::Limit::commit).headroom, "the commit limit is a bound");

  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  require(AssignProcessToJobObject(job, GetCurrentProcess()), "the process joins a job");
  const kex::MemInfo in_job = kex::host_mem_info();
  require(in_job.limits.size() == 3 && in_job.total == info.total,
          "a job without limits adds none");
  std::cout << "passed\n";
  return 0;
} catch (const std::exception& error) {
  std::cout << "FAILED: " << error.what() << '\n';
  return 1;
}
