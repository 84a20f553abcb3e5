// What a running program has done: its threads, and where its memory lies.
#pragma once

#include "opal/topology/cpu_set.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

// Times are in seconds.
struct thread_record {
    std::string name;
    cpu_set cpus;
    double cpu_time = 0;
    // Runnable, but without a CPU. None if the kernel does not count it.
    std::optional<double> wait_time;
    std::int64_t voluntary_switches = 0;
    std::int64_t involuntary_switches = 0;
    // Since the node booted.
    double started = 0;
    std::optional<double> ended;
    // It is running, or waits in OpenMP's pool for the next parallel region.
    bool ready = false;
    // The CPU time that the main thread used during this one's life, if that was measured.
    std::optional<double> main_thread_time = std::nullopt;
};

// For each NUMA node, by the kernel's number, the bytes of a process's own memory.
using resident_memory = std::map<int, std::uint64_t>;

struct activity {
    // The main thread first.
    std::vector<thread_record> threads;
    resident_memory memory;
    // When this was read.
    double time = 0;
    // The program has OpenMP and more to do, so it may start threads yet.
    bool may_start_threads = false;
};

// From the text of /proc/self/numa_maps.
resident_memory parse_numa_maps(std::string_view text);

// Of a program that is running, for hwsplit_report.
activity activity_so_far();

// Of a program that has finished its work, with the threads that `ended` earlier.
activity activity_at_end(std::vector<thread_record> ended);

// Whether each thread did real work, unlike the helpers of MPI and of other libraries.
std::vector<bool> did_work(const activity& observed);

// The most threads that did real work and existed at one time. Never empty if there are threads.
std::vector<const thread_record*> concurrent_workers(const activity& observed);

} // namespace hwsplit::opal
