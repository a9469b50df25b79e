#include "process/free_cores.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <sstream>
#include <string>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace emp {

FreeCores::Reading FreeCores::read() {
  cpu_set_t own_cores{};
  sched_getaffinity(0, sizeof(own_cores), &own_cores);
  // Programs of low priority give way, unless this is one of them.
  const bool is_niced = getpriority(PRIO_PROCESS, 0) > 0;

  double ticks = 0;
  std::ifstream table("/proc/stat");
  std::string line;
  std::getline(table, line);  // The sum over all cores.
  while (std::getline(table, line) && line.starts_with("cpu")) {
    int core = 0;
    double user = 0;
    double niced = 0;
    double system = 0;
    std::istringstream(line.substr(3)) >> core >> user >> niced >> system;
    if (CPU_ISSET(core, &own_cores)) ticks += user + system + (is_niced ? niced : 0);
  }
  int running = 1;
  while (table >> line && line != "procs_running") table.ignore(1 << 20, '\n');
  table >> running;
  return {.cores = CPU_COUNT(&own_cores),
          .others_running = std::max(running - 1, 0),
          .others_seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK)) -
                            static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

int FreeCores::count() {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - last_.time;
  if (elapsed.count() >= 0.1) {  // Ten of the kernel's ticks.
    const Reading now = read();
    const double taken = (now.others_seconds - last_.others_seconds) / elapsed.count();
    // A program that shares a core with one of our threads gets only half of it.
    count_ = now.cores - static_cast<int>(std::ceil(std::max(taken - 0.3, 0.0)));
    last_ = now;
  }
  return std::max(count_, 1);
}

}  // namespace emp
