#include <kex/detail/capture.hpp>

namespace kex::detail {
namespace {

thread_local std::vector<Captured>* enlisting = nullptr;

}  // namespace

CaptureScope::CaptureScope(std::vector<Captured>& arrays)
    : outer_(std::exchange(enlisting, &arrays)) {}

CaptureScope::~CaptureScope() { enlisting = outer_; }

std::vector<Captured>* CaptureScope::current() { return enlisting; }

}  // namespace kex::detail
