#include "core/registry.hpp"

namespace emp {

Registrations*& deferred_registrations() {
  thread_local Registrations* deferred = nullptr;
  return deferred;
}

}  // namespace emp
