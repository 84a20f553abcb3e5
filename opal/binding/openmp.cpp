#include "opal/binding/openmp.hpp"

#include "opal/system/loaded_library.hpp"

#include <memory>
#include <mutex>

namespace hwsplit::opal {
namespace {

// libgomp fixes its places when it is loaded.
struct runtime {
    loaded_library library;
    int (*max_threads)();
    cpu_set first_place;
    cpu_set all_places;
};

// Python packages bring their own copies, so there may be several.
std::vector<runtime> find_runtimes() {
    std::vector<runtime> runtimes;
    for (loaded_library& library : loaded_library::named("libgomp")) {
        // LLVM's and Intel's may stand under this name, and any question makes them bind the
        // thread.
        if (library.find<void()>("__kmpc_fork_call") != nullptr)
            continue;
        const auto place_count = library.find<int()>("omp_get_num_places");
        const auto place_size = library.find<int(int)>("omp_get_place_num_procs");
        const auto place_cpus = library.find<void(int, int*)>("omp_get_place_proc_ids");
        const auto max_threads = library.find<int()>("omp_get_max_threads");
        if (place_count == nullptr || place_size == nullptr || place_cpus == nullptr ||
            max_threads == nullptr || place_count() == 0)
            continue;
        runtime found{std::move(library), max_threads, {}, {}};
        for (int place = 0; place < place_count(); ++place) {
            std::vector<int> cpus(static_cast<std::size_t>(place_size(place)));
            place_cpus(place, cpus.data());
            for (const int cpu : cpus)
                found.all_places.insert(cpu);
            if (place == 0)
                found.first_place = found.all_places;
        }
        runtimes.push_back(std::move(found));
    }
    return runtimes;
}

struct survey {
    unsigned long long generation;
    std::vector<runtime> runtimes;
};

// The loader is asked outside the lock: a library's constructor may be waiting for that lock.
std::shared_ptr<const survey> current_survey() {
    static std::mutex mutex;
    static auto* const known = new std::shared_ptr<const survey>;
    const unsigned long long generation = loaded_library::generation();
    {
        const std::lock_guard lock(mutex);
        if (*known && (*known)->generation == generation)
            return *known;
    }
    auto fresh = std::make_shared<const survey>(survey{generation, find_runtimes()});
    auto outdated = fresh;
    const std::lock_guard lock(mutex);
    known->swap(outdated);
    return fresh;
}

} // namespace

void add_openmp_places(cpu_set& main_thread) {
    const auto loaded = current_survey();
    for (const runtime& each : loaded->runtimes)
        if (main_thread == each.first_place && each.max_threads() > 1)
            main_thread = each.all_places;
}

} // namespace hwsplit::opal
