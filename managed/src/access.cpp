// The user's scoped accesses.

#include <kex/error.hpp>

#include "claim.hpp"

namespace kex::detail::inline managed {

struct OpenAccess {
  OpenAccess(const char* call, const Request& request, const WorkStream& its_stream,
             std::shared_ptr<void> instance)
      : claim(call, request, Claim::Kind::access), stream(its_stream) {
    claim.instance = std::move(instance);
    retain(*claim.window);
  }
  OpenAccess(const OpenAccess&) = delete;
  OpenAccess& operator=(const OpenAccess&) = delete;
  ~OpenAccess() { release(*claim.window); }

  Claim claim;
  WorkStream stream;
  bool open = false;
};

void CloseAccess::operator()(OpenAccess* access) const noexcept {
  if (access->open && !access->claim.array().retired) {
    Claim* const claim = &access->claim;
    close_claims(access->stream, {&claim, 1}, Outcome::done);
  }
  delete access;
}

void open_accesses(const char* call, const WorkStream& stream,
                   const std::shared_ptr<void>& instance, std::span<const Request> requests,
                   std::span<AccessPtr> accesses) {
  std::vector<Claim*> claims(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    accesses[i].reset(new OpenAccess(call, requests[i], stream, instance));
    claims[i] = &accesses[i]->claim;
  }
  open_claims(call, stream, claims, no_check, true);
  for (const AccessPtr& access : accesses) access->open = true;
}

const Placement& placement_of(const OpenAccess& access) { return access.claim.placement; }

void require_open(const char* call, const OpenAccess* access) {
  if (!access)
    throw AccessError(std::string(call) +
                      ": this access has been released or moved from; take a new one");
  require_alive(call, access->claim.array());
}

void wait_for_access(const OpenAccess* access) {
  require_open("kex::Access::wait", access);
  access->stream.fence();
}

}  // namespace kex::detail::inline managed
