#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdio>

#include "tool/render.hpp"

namespace {

using namespace kex;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Pair;

tool::Snapshot snapshot(const std::string& folder) {
  MemInfo info;
  info.free = 256;
  info.total = 1024;
  info.limited_by = Limit::cgroup;
  info.limits = {{Limit::cgroup, 256, 1024, SharedBy::cgroup, folder}};
  return {"n1",
          "3",
          {{"HostSpace", info, ""}, {"CudaSpace", std::nullopt, "no GPU"}},
          {{0, 1, 2, true, true, false}, {1, 2, 2, false, false, false}},
          ""};
}

/// The exit status and all output of the program.
std::pair<int, std::string> run(const std::string& arguments) {
  const std::string command = "\"$KEX_PROGRAM\" 2>&1 " + arguments;
  setenv("KEX_PROGRAM", KEX_MEMINFO_PROGRAM, 1);
  FILE* const pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) return {-1, "popen failed"};
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), output};
}

TEST(Program, TheTableHasBarsLimitsAndNodes) {
  EXPECT_THAT(
      as_table(snapshot("/job")),
      AllOf(HasSubstr("n1, for task 3"),
            ContainsRegex(R"(HostSpace +\[#{15}\.{5}\]  75% +256 B +1.00 KiB  cgroup)"),
            ContainsRegex(R"(\* cgroup .* /job)"), ContainsRegex("CudaSpace +unknown: no GPU"),
            HasSubstr("  near\n1"), HasSubstr("far, not allowed")));
}

TEST(Program, PathsStayTextInJson) {
  EXPECT_THAT(as_json(snapshot("/\"a\\\n\x1f\xc3\xa9\xff\xed\xa0\x80\xe2")),
              HasSubstr(R"("id":"/\"a\\\u000a\u001f)"
                        "\xc3\xa9"
                        R"(\ufffd\ufffd\ufffd\ufffd\ufffd"})"));
}

TEST(Program, ReportsThisMachine) {
  EXPECT_THAT(run(""), Pair(0, AllOf(HasSubstr("HostSpace"), HasSubstr("machine"))));
  EXPECT_THAT(run("--json"),
              Pair(0, HasSubstr("\"total\":" + std::to_string(host_mem_info().total))));
  EXPECT_THAT(run("--json --watch=0.01 | head -n 3 | grep -c hostname"), Pair(0, "3\n"));
}

TEST(Program, ExplainsItsArguments) {
  EXPECT_THAT(run("--help"), Pair(0, HasSubstr("usage: kex-meminfo")));
  for (const char* bad : {"--watch", "--watch 0", "--watch -1", "--watch nan", "--watch 1,5"}) {
    EXPECT_THAT(run(bad), Pair(2, HasSubstr("--watch"))) << bad;
  }
  EXPECT_THAT(run("--jsno"), Pair(2, HasSubstr("--jsno")));
  EXPECT_THAT(run("json"), Pair(2, HasSubstr("unexpected argument 'json'")));
  EXPECT_THAT(run(">/dev/full"), Pair(1, HasSubstr("cannot write")));
}

}  // namespace
