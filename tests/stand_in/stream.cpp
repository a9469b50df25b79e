#include "stand_in/stream.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <c10/util/ScopeExit.h>

#include "stand_in/stand_in.hpp"

namespace emp::stand_in {
namespace {

struct Graph {
  std::vector<Work> nodes;
  /// What was allocated during the capture. It stays the graph's after its tensor is freed.
  std::set<std::shared_ptr<Allocation>> pool;
};

std::mutex stream_mutex;  // Autograd and the evaluation launch from threads of their own.
Counts counts;
Graph* recording = nullptr;
std::set<std::string> dropped;

void replay(const Graph& graph) {
  const std::scoped_lock lock(stream_mutex);
  ++counts.replays;
  for (const Work& node : graph.nodes) {
    for (const auto& allocation : node.used) {
      if (allocation->is_freed && !graph.pool.contains(allocation))
        throw std::runtime_error("a replay of " + node.name + " uses a stale address");
    }
    ++counts.launches;
    if (!dropped.contains(node.name)) node.repeat();
  }
}

}  // namespace

Counts take_counts() { return std::exchange(counts, {}); }

void drop_from_replays(std::set<std::string> operators) { dropped = std::move(operators); }

void note_launch(Work work) {
  const std::scoped_lock lock(stream_mutex);
  if (recording != nullptr) {
    recording->nodes.push_back(std::move(work));
  } else {
    ++counts.launches;
  }
}

void note_host_wait(const std::string& cause) {
  const std::scoped_lock lock(stream_mutex);
  if (recording != nullptr)
    throw std::runtime_error("the host waits for the device during a capture, in " + cause);
  ++counts.host_waits;
}

std::function<void()> capture_launches(const std::function<void()>& work) {
  // Only running an operator tells its result's size. So the work runs, and is then undone.
  std::map<std::shared_ptr<Allocation>, std::vector<std::byte>> before;
  for (const auto& allocation : live_allocations()) before[allocation] = allocation->bytes;
  const auto graph = std::make_shared<Graph>();
  const auto undo = c10::make_scope_exit([&] {
    recording = nullptr;
    for (const auto& [allocation, bytes] : before)
      std::ranges::copy(bytes, allocation->bytes.begin());
    for (const auto& allocation : graph->pool) allocation->fill_with_nan();
  });
  recording = graph.get();
  work();
  for (const Work& node : graph->nodes) {
    for (const auto& allocation : node.used) {
      if (!before.contains(allocation)) graph->pool.insert(allocation);
    }
  }
  ++counts.captures;
  return [graph] { replay(*graph); };
}

}  // namespace emp::stand_in
