#include "opal/placement/activity.hpp"

#include "opal/binding/threads.hpp"
#include "opal/system/kernel_file.hpp"
#include "opal/text/text.hpp"
#include "opal/topology/topology.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ctime>
#include <iterator>
#include <span>
#include <sstream>
#include <thread>

namespace hwsplit::opal {
namespace {

// A thread with less CPU time is no worker, unless it is ready to become one.
constexpr double least_work = 0.01;

double seconds_since_boot() {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

cpu_set affinity_of(pid_t thread) {
    std::vector<unsigned long> mask(cpu_limit / (sizeof(unsigned long) * CHAR_BIT) + 1);
    sched_getaffinity(thread, mask.size() * sizeof(unsigned long),
                      reinterpret_cast<cpu_set_t*>(mask.data()));
    return cpu_set::from_mask(mask);
}

// Empty if the thread has ended.
std::string file_of(pid_t thread, const char* name) {
    return kernel_file("/proc/self/task/" + std::to_string(thread) + "/" + name);
}

std::vector<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    // Otherwise a lack of memory would read as the end of the text.
    stream.exceptions(std::ios::badbit);
    return {std::istream_iterator<std::string>(stream), {}};
}

double number_in(const std::string& word) {
    return static_cast<double>(std::strtoull(word.c_str(), nullptr, 10));
}

// See proc(5) for the fields.
std::optional<thread_record> read_thread(pid_t thread) {
    const std::string stat = file_of(thread, "stat");
    const std::size_t name_start = stat.find('(') + 1;
    const std::size_t name_end = stat.rfind(')');
    const std::vector<std::string> fields = words_of(stat.substr(name_end + 1));
    if (fields.size() < 20)
        return std::nullopt;
    const auto field = [&](std::size_t number) { return number_in(fields[number - 3]); };
    const auto tick = static_cast<double>(sysconf(_SC_CLK_TCK));

    thread_record record;
    record.name = stat.substr(name_start, name_end - name_start);
    record.cpus = affinity_of(thread);
    record.cpu_time = (field(14) + field(15)) / tick;
    record.started = field(22) / tick;
    record.ready = fields[0] == "R";
    if (const auto times = words_of(file_of(thread, "schedstat"));
        times.size() == 3 && times[2] != "0") {
        record.cpu_time = number_in(times[0]) / 1e9;
        record.wait_time = number_in(times[1]) / 1e9;
    }
    const std::string status = file_of(thread, "status");
    const auto count = [&](std::string_view label) {
        const std::size_t at = status.find(label);
        return at != std::string::npos ? std::strtoll(&status[at + label.size()], nullptr, 10) : 0;
    };
    record.voluntary_switches = count("\nvoluntary_ctxt_switches:");
    record.involuntary_switches = count("\nnonvoluntary_ctxt_switches:");
    return record;
}

// libgomp's pool sleeps in a system call of its own, and this file ends with the caller's address.
bool waits_in_openmp(pid_t thread) {
    const std::vector<std::string> call = words_of(file_of(thread, "syscall"));
    Dl_info place{};
    return !call.empty() &&
           dladdr(reinterpret_cast<void*>(std::strtoull(call.back().c_str(), nullptr, 16)),
                  &place) != 0 &&
           std::string_view(place.dli_fname).contains("libgomp");
}

// A helper may be caught awake, but it sleeps again soon, and has slept often for its CPU time. One
// that has hardly run may just be waiting for this thread's CPU, so it gets a turn.
bool keeps_running(pid_t thread, const thread_record& earlier, double deadline) {
    if (!earlier.ready || earlier.cpu_time < 2e-4 * static_cast<double>(earlier.voluntary_switches))
        return false;
    constexpr double turn = 1e-3;
    for (;; std::this_thread::sleep_for(std::chrono::duration<double>(turn))) {
        const auto now = read_thread(thread);
        if (!now || !now->ready || now->voluntary_switches != earlier.voluntary_switches)
            return false;
        if (now->cpu_time >= std::min(least_work, earlier.cpu_time + turn) ||
            seconds_since_boot() > deadline)
            return true;
    }
}

activity read_activity(bool goes_on) {
    activity observed;
    const pid_t process = getpid();
    std::vector<pid_t> threads = secondary_threads(process);
    threads.insert(threads.begin(), process);
    const double deadline = seconds_since_boot() + 0.2;
    for (const pid_t thread : threads)
        if (auto record = read_thread(thread); record && !record->cpus.empty()) {
            record->ready =
                goes_on && (thread == syscall(SYS_gettid) ||
                            keeps_running(thread, *record, deadline) || waits_in_openmp(thread));
            observed.threads.push_back(std::move(*record));
        }
    observed.memory = parse_numa_maps(file_of(process, "numa_maps"));
    observed.time = seconds_since_boot();
    observed.may_start_threads = goes_on && dlsym(RTLD_DEFAULT, "omp_get_max_threads") != nullptr;
    return observed;
}

// A main thread may compute alone, and then only wait for its workers. Unless that was measured, it
// shows in CPU time that fits outside their lives, and in workers that were hardly held up.
bool only_waited(const thread_record& main, std::span<const thread_record* const> others,
                 double now) {
    if (std::ranges::all_of(others,
                            [](const auto* each) { return each->main_thread_time.has_value(); }))
        return !main.ready && std::ranges::all_of(others, [](const auto* each) {
            return each->main_thread_time < each->cpu_time / 10;
        });
    double first = now;
    double last = 0;
    double lives = 0;
    double cpu_time = 0;
    for (const thread_record* each : others) {
        first = std::min(first, each->started);
        last = std::max(last, each->ended.value_or(now));
        lives += each->ended.value_or(now) - each->started;
        cpu_time += each->cpu_time;
    }
    return !main.ready && main.cpu_time <= now - main.started - (last - first) &&
           cpu_time > 0.85 * lives;
}

} // namespace

resident_memory parse_numa_maps(std::string_view text) {
    resident_memory bytes;
    for (const std::string_view each : split_at(text, '\n')) {
        const std::string line(each);
        // Files and shared segments lie wherever some process first touched them.
        constexpr std::string_view page_size = " kernelpagesize_kB=";
        const std::size_t size_at = line.rfind(page_size);
        if (size_at == std::string::npos || !line.contains(" anon=") ||
            (line.contains(" file=") && !line.contains(" huge")))
            continue;
        const auto page = std::strtoull(&line[size_at + page_size.size()], nullptr, 10) << 10;
        for (const std::string& word : words_of(line)) {
            int node = 0;
            unsigned long long pages = 0;
            if (std::sscanf(word.c_str(), "N%d=%llu", &node, &pages) == 2)
                bytes[node] += pages * page;
        }
    }
    return bytes;
}

activity activity_so_far() {
    return read_activity(true);
}

activity activity_at_end(std::vector<thread_record> ended) {
    activity observed = read_activity(false);
    if (!observed.threads.empty())
        std::ranges::move(ended, std::back_inserter(observed.threads));
    return observed;
}

std::vector<bool> did_work(const activity& observed) {
    const auto busiest = std::ranges::max_element(observed.threads, {}, &thread_record::cpu_time);
    std::vector<bool> worked;
    worked.reserve(observed.threads.size());
    for (const thread_record& each : observed.threads) {
        // Helpers wake often and briefly. A main thread that only waits has still started MPI.
        const bool long_turns = each.cpu_time > 1e-3 * static_cast<double>(each.voluntary_switches);
        const double share = worked.empty() ? 0.5 : long_turns ? 0.05 : 0.25;
        worked.push_back(each.ready || &each == &*busiest ||
                         each.cpu_time >= std::max(least_work, share * busiest->cpu_time));
    }
    return worked;
}

std::vector<const thread_record*> concurrent_workers(const activity& observed) {
    const std::vector<bool> worked = did_work(observed);
    std::vector<const thread_record*> workers;
    std::vector<std::pair<double, int>> changes;
    for (std::size_t thread = 0; thread < worked.size(); ++thread) {
        const thread_record& each = observed.threads[thread];
        if (!worked[thread])
            continue;
        workers.push_back(&each);
        changes.emplace_back(each.started, 1);
        if (each.ended)
            changes.emplace_back(*each.ended, -1);
    }
    std::ranges::sort(changes);
    int alive = 0;
    int most = 0;
    double busiest_moment = 0;
    for (const auto& [time, change] : changes)
        if ((alive += change) > most) {
            most = alive;
            busiest_moment = time;
        }
    if (most > 0)
        std::erase_if(workers, [&](const thread_record* each) {
            return each->started > busiest_moment ||
                   (each->ended && *each->ended <= busiest_moment);
        });
    if (workers.size() > 1 && workers.front() == observed.threads.data() &&
        only_waited(*workers.front(), std::span(workers).subspan(1), observed.time))
        workers.erase(workers.begin());
    return workers;
}

} // namespace hwsplit::opal
