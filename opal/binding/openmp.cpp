#include "opal/binding/openmp.hpp"

#include "opal/binding/threads.hpp"
#include "opal/system/loaded_library.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>
#include <list>
#include <mutex>
#include <optional>

namespace hwsplit::opal {
namespace {

struct place_list {
    std::vector<cpu_set> places;
    cpu_set all;
    // Of the thread that asked.
    int max_threads = 1;
};

place_list ask_for_places(const loaded_library& library) {
    const auto policy = library.find<int()>("omp_get_proc_bind");
    const auto place_count = library.find<int()>("omp_get_num_places");
    const auto place_size = library.find<int(int)>("omp_get_place_num_procs");
    const auto place_cpus = library.find<void(int, int*)>("omp_get_place_proc_ids");
    const auto max_threads = library.find<int()>("omp_get_max_threads");
    place_list list;
    if (policy == nullptr || place_count == nullptr || place_size == nullptr ||
        place_cpus == nullptr || max_threads == nullptr || policy() == 0)
        return list;
    for (int place = 0; place < place_count(); ++place) {
        std::vector<int> cpus(static_cast<std::size_t>(place_size(place)));
        place_cpus(place, cpus.data());
        cpu_set& own = list.places.emplace_back();
        for (const int cpu : cpus)
            own.insert(cpu);
        list.all |= own;
    }
    list.max_threads = max_threads();
    return list;
}

// The kernel's own answer, since it is first asked for before the program has started.
auto main_thread_mask() {
    std::array<unsigned long, 128> mask{};
    syscall(SYS_sched_getaffinity, getpid(), sizeof mask, mask.data());
    return mask;
}

// GNU's fixes its places when it is loaded. LLVM's and Intel's do at the first question about them,
// and bind the thread that asks. So those are asked only once they seem to have done so, and then
// by a thread that exists for that alone.
class runtime {
public:
    explicit runtime(loaded_library library)
        : library_(std::move(library)), max_threads_(library_.find<int()>("omp_get_max_threads")),
          known_threads_(library_.find<int(void*)>("__kmpc_global_num_threads")) {}

    bool has_started_lazily() const { return is_lazy() && known_threads_(nullptr) > 0; }

    void widen(cpu_set& main_thread) const {
        if (is_lazy() && !may_have_bound_main_thread())
            return;
        const place_list& list = places();
        // KMP_AFFINITY's offset can start the main thread on any place.
        const auto candidates =
            std::span(list.places)
                .first(is_lazy() ? list.places.size()
                                 : std::min<std::size_t>(list.places.size(), 1));
        if (!std::ranges::contains(candidates, main_thread))
            return;
        const bool can_ask = !is_lazy() || calling_thread() == getpid();
        if ((can_ask ? max_threads_() : list.max_threads) > 1)
            main_thread = list.all;
    }

private:
    bool is_lazy() const { return known_threads_ != nullptr; }
    bool may_have_bound_main_thread() const;

    const place_list& places() const {
        const std::lock_guard lock(asking_);
        if (!list_)
            list_ = std::async(is_lazy() ? std::launch::async : std::launch::deferred, [&] {
                        return ask_for_places(library_);
                    }).get();
        return *list_;
    }

    loaded_library library_;
    int (*max_threads_)();
    // The one question that starts nothing.
    int (*known_threads_)(void*);
    mutable std::mutex asking_;
    mutable std::optional<place_list> list_;
};

struct loaded_runtimes {
    // Python packages bring their own copies, so there may be several.
    loaded_runtimes() {
        for (const char* stem : {"libgomp", "libomp.", "libomp-", "libiomp"})
            for (loaded_library& library : loaded_library::named(stem))
                all.emplace_back(std::move(library));
    }

    unsigned long long generation = loaded_library::generation();
    std::list<runtime> all;
};

// None if a runtime started before this library was loaded, and so may have changed it already.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the lambda is noexcept.
const auto mask_at_start = []() noexcept -> std::optional<decltype(main_thread_mask())> {
    try {
        if (std::ranges::none_of(loaded_runtimes().all, &runtime::has_started_lazily))
            return main_thread_mask();
    } catch (const std::bad_alloc&) {
    }
    return std::nullopt;
}();

bool runtime::may_have_bound_main_thread() const {
    const int threads = known_threads_(nullptr);
    return threads > 1 || (threads == 1 && mask_at_start != main_thread_mask());
}

// Looking again would make a query 2.5 times as long, so it waits until a library comes or goes.
// The loader is asked outside the lock: a library's constructor may be waiting for that lock.
std::shared_ptr<const loaded_runtimes> current_runtimes() {
    static std::mutex mutex;
    static auto* const known = new std::shared_ptr<const loaded_runtimes>;
    const unsigned long long generation = loaded_library::generation();
    {
        const std::lock_guard lock(mutex);
        if (*known && (*known)->generation == generation)
            return *known;
    }
    auto fresh = std::make_shared<const loaded_runtimes>();
    auto outdated = fresh;
    const std::lock_guard lock(mutex);
    known->swap(outdated);
    return fresh;
}

} // namespace

void add_openmp_places(cpu_set& main_thread) {
    const auto loaded = current_runtimes();
    for (const runtime& each : loaded->all)
        each.widen(main_thread);
}

} // namespace hwsplit::opal
