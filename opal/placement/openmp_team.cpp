#include "opal/placement/openmp_team.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <charconv>

namespace hwsplit::opal {
namespace {

using place_list = std::vector<cpu_set>;

// Reads the numbers and signs of a list of places. Anything unexpected makes it invalid.
class scanner {
public:
    explicit scanner(std::string_view text) : rest_(trimmed(text)) {}

    bool take(char sign) {
        const bool found = rest_.starts_with(sign);
        if (found)
            rest_ = trimmed(rest_.substr(1));
        return found;
    }

    int number(int least = 0) {
        int value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        rest_ = trimmed(rest_.substr(static_cast<std::size_t>(end - rest_.data())));
        return require(error == std::errc() && value >= least && value < cpu_limit) ? value : 1;
    }

    // The ":count:stride" after a CPU or a place.
    std::pair<int, int> repetition() {
        const int count = take(':') ? number(1) : 1;
        return {count, take(':') ? number(-cpu_limit) : 1};
    }

    // A few characters can name billions of CPUs, so there is a limit on all that are named.
    bool add(cpu_set& place, int cpu) {
        if (require(cpu >= 0 && cpu < cpu_limit && ++named_ <= cpu_limit))
            place.insert(cpu);
        return valid_;
    }

    bool require(bool holds) { return valid_ = valid_ && holds; }
    bool goes_on() const { return valid_ && !rest_.empty(); }
    bool succeeded() const { return valid_ && rest_.empty(); }

private:
    std::string_view rest_;
    bool valid_ = true;
    int named_ = 0;
};

// "3", or "{0:4:2,!2}".
cpu_set read_place(scanner& text) {
    cpu_set place;
    if (!text.take('{')) {
        text.add(place, text.number());
        return place;
    }
    cpu_set excluded;
    do {
        cpu_set& target = text.take('!') ? excluded : place;
        int cpu = text.number();
        for (auto [count, stride] = text.repetition(); count > 0 && text.add(target, cpu); --count)
            cpu += stride;
    } while (text.take(','));
    text.require(text.take('}'));
    return place -= excluded;
}

place_list read_openmp_places(std::string_view list) {
    scanner text(list);
    place_list places;
    do {
        const bool excludes = text.take('!');
        const cpu_set first = read_place(text);
        if (excludes) {
            std::erase(places, first);
            continue;
        }
        const auto [count, stride] = text.repetition();
        for (int turn = 0; turn < count && text.require(!first.empty()); ++turn) {
            cpu_set& place = places.emplace_back();
            for (int cpu = first.first(); cpu >= 0 && text.add(place, cpu + turn * stride);)
                cpu = first.next(cpu);
        }
    } while (text.take(',') && text.goes_on());
    return text.succeeded() ? places : place_list();
}

// "0 2-6:2,{8,9}", of GOMP_CPU_AFFINITY and of KMP_AFFINITY's proclist.
place_list read_cpu_list(std::string_view list) {
    scanner text(list);
    place_list places;
    for (bool in_set = false; text.goes_on(); text.take(',')) {
        if (text.take('{')) {
            in_set = true;
            places.emplace_back();
        }
        int cpu = text.number();
        const int last = text.take('-') ? text.number(cpu) : cpu;
        const int stride = text.take(':') ? text.number(1) : 1;
        while (cpu <= last && text.add(in_set ? places.back() : places.emplace_back(), cpu))
            cpu += stride;
        in_set = in_set && !text.take('}');
    }
    return text.succeeded() ? places : place_list();
}

place_list within(place_list places, const cpu_set& usable) {
    for (cpu_set& place : places)
        place &= usable;
    std::erase_if(places, [](const cpu_set& place) { return place.empty(); });
    return places;
}

class predictor {
public:
    predictor(const topology& layout, const cpu_set& binding, const cpu_set& allowed,
              const variable_map& variables, int count)
        : layout_(layout), binding_(binding), allowed_(allowed), variables_(variables),
          count_(static_cast<std::size_t>(count)) {}

    openmp_team predict(openmp_runtime runtime) {
        if (!apply_kmp_affinity())
            apply_standard(runtime == openmp_runtime::gcc);
        if (team_.threads.empty())
            return {{{binding_, static_cast<int>(count_)}}, "", false};
        return std::move(team_);
    }

private:
    std::string setting(const char* name) const {
        const auto found = variables_.find(name);
        return found != variables_.end() ? folded(found->second) : "";
    }

    void blame(const char* name) {
        if (!setting(name).empty())
            team_.pinned_by.append(team_.pinned_by.empty() ? "" : " ")
                .append(name)
                .append("=")
                .append(trimmed(variables_.at(name)));
    }

    // The CPUs in the order of the hardware, in which a core's are together.
    std::vector<int> in_order(const cpu_set& usable) const {
        std::vector<int> cpus;
        for (int cpu = usable.first(); cpu >= 0; cpu = usable.next(cpu))
            cpus.push_back(cpu);
        std::ranges::stable_sort(cpus, {}, [&](int cpu) {
            return std::pair(id_of(resource::package, cpu), id_of(resource::core, cpu));
        });
        return cpus;
    }

    int id_of(resource type, int cpu) const {
        const instance* holder = layout_.holding(type, cpu);
        return holder != nullptr ? holder->id : type == resource::core ? cpu : -1;
    }

    cpu_set place_around(resource type, int cpu, const cpu_set& usable) const {
        const instance* holder = layout_.holding(type, cpu);
        cpu_set place = holder != nullptr || type != resource::core ? usable : cpu_set();
        if (holder != nullptr)
            place &= holder->cpus;
        place.insert(cpu);
        return place;
    }

    place_list places_of(resource type) const {
        place_list places;
        cpu_set covered;
        for (const int cpu : in_order(binding_))
            if (!covered.contains(cpu))
                covered |= places.emplace_back(place_around(type, cpu, binding_));
        return places;
    }

    std::optional<resource> level_named(std::string_view name) const {
        const resource last_cache =
            layout_.instances(resource::l3_cache).empty() ? resource::l2_cache : resource::l3_cache;
        for (const auto& [word, type] : {std::pair{"thread", resource::pu},
                                         {"fine", resource::pu},
                                         {"core", resource::core},
                                         {"tile", resource::l2_cache},
                                         {"ll_cache", last_cache},
                                         {"numa", resource::numa_node},
                                         {"socket", resource::package},
                                         {"package", resource::package}})
            if (name.starts_with(word))
                return type;
        return std::nullopt;
    }

    // "cores", "cores(4)", or a list.
    place_list standard_places(const std::string& text) {
        const auto type = level_named(text);
        if (!type) {
            place_list listed = within(read_openmp_places(text), binding_);
            team_.names_cpus = !listed.empty();
            return listed;
        }
        place_list places = places_of(*type);
        if (const std::size_t open = text.find('('); open != std::string::npos)
            places.resize(std::min(
                places.size(), static_cast<std::size_t>(scanner(text.substr(open + 1)).number(1))));
        return places;
    }

    void apply_standard(bool gcc) {
        const std::string policies = setting("OMP_PROC_BIND");
        const std::string_view policy = entries_of(policies).front();
        const bool on_primary = policy == "master" || policy == "primary";
        const bool binds =
            on_primary || policy == "true" || policy == "close" || policy == "spread";
        if (policy == "false")
            return;
        place_list places = standard_places(setting("OMP_PLACES"));
        if (!places.empty()) {
            blame("OMP_PLACES");
        } else if (places = within(read_cpu_list(setting("GOMP_CPU_AFFINITY")), allowed_);
                   !places.empty()) {
            // libgomp takes these CPUs even outside the binding.
            blame("GOMP_CPU_AFFINITY");
            gcc = team_.names_cpus = true;
        } else if (binds) {
            places = places_of(gcc ? resource::pu : resource::core);
        }
        if (binds)
            blame("OMP_PROC_BIND");
        if (on_primary)
            places.resize(1);
        deal(places, policy == "spread" || (policy != "close" && !gcc));
    }

    // One thread to a place from the first on, or evenly apart; or as many to each.
    void deal(const place_list& places, bool spread) {
        const std::size_t used = std::min(count_, places.size());
        for (std::size_t turn = 0; turn < used; ++turn)
            team_.threads.push_back(
                {places[spread ? turn * places.size() / used : turn],
                 static_cast<int>(count_ / used + (turn < count_ % used ? 1 : 0))});
    }

    // Sorted by package, core and CPU, after the last `permute` of those have moved to the front.
    std::vector<int> permuted(const cpu_set& usable, int permute) const {
        std::vector<std::pair<std::array<int, 3>, int>> keyed;
        std::array<int, 3> position{-1, 0, 0};
        int previous = -1;
        for (const int cpu : in_order(usable)) {
            const auto differs = [&](resource type) {
                return previous < 0 || id_of(type, cpu) != id_of(type, previous);
            };
            if (differs(resource::package))
                position = {position[0] + 1, 0, 0};
            else if (differs(resource::core))
                position = {position[0], position[1] + 1, 0};
            else
                ++position[2];
            keyed.emplace_back(position, previous = cpu);
        }
        for (auto& [key, cpu] : keyed)
            if (permute > 1)
                std::ranges::reverse(key);
            else if (permute == 1)
                key = {key[2], key[0], key[1]};
        std::ranges::sort(keyed);
        std::vector<int> cpus;
        cpus.reserve(keyed.size());
        for (const auto& [key, cpu] : keyed)
            cpus.push_back(cpu);
        return cpus;
    }

    // True if it has a type, which then overrides the standard's variables.
    bool apply_kmp_affinity() {
        std::string text = setting("KMP_AFFINITY");
        place_list listed;
        if (const std::size_t open = text.find('['); open != std::string::npos) {
            const std::size_t length = text.find(']', open) - open;
            listed = read_cpu_list(text.substr(open + 1, length - 1));
            text.erase(open, length);
        }
        std::string_view type;
        resource granularity = resource::core;
        const cpu_set* usable = &binding_;
        std::vector<int> numbers;
        for (const std::string_view word : entries_of(text))
            if (word.starts_with("gran"))
                granularity =
                    level_named(trimmed(word.substr(word.find('=') + 1))).value_or(granularity);
            else if (word == "norespect")
                usable = &allowed_;
            else if (word == "compact" || word == "scatter" || word == "balanced" ||
                     word == "explicit" || word == "none" || word == "disabled")
                type = word;
            else if (scanner number(word); numbers.push_back(number.number()), !number.succeeded())
                numbers.pop_back();
        numbers.resize(2);

        place_list places;
        if (type == "explicit") {
            for (const cpu_set& each : within(std::move(listed), *usable)) {
                cpu_set& place = places.emplace_back();
                for (int cpu = each.first(); cpu >= 0; cpu = each.next(cpu))
                    place |= place_around(granularity, cpu, *usable);
            }
            team_.names_cpus = true;
        } else if (type == "compact" || type == "scatter" || type == "balanced") {
            // Balanced fills the same CPUs as one thread to a core does, in another order.
            const int permute = type == "compact"   ? numbers[0]
                                : type == "scatter" ? 2 - numbers[0]
                                                    : 1;
            const std::vector<int> cpus = permuted(*usable, permute);
            for (std::size_t turn = 0; turn < std::min(count_, cpus.size()); ++turn)
                places.push_back(place_around(
                    granularity, cpus[(turn + static_cast<std::size_t>(numbers[1])) % cpus.size()],
                    *usable));
        }
        if (!places.empty())
            blame("KMP_AFFINITY");
        deal(places, false);
        return !type.empty();
    }

    const topology& layout_;
    const cpu_set& binding_;
    const cpu_set& allowed_;
    const variable_map& variables_;
    std::size_t count_;
    openmp_team team_;
};

} // namespace

bool bears_on_threads(std::string_view variable) {
    return variable == "OMP_NUM_THREADS" || variable == "OMP_THREAD_LIMIT" ||
           variable == "OMP_PLACES" || variable == "OMP_PROC_BIND" ||
           variable == "GOMP_CPU_AFFINITY" || variable == "KMP_AFFINITY";
}

std::optional<int> openmp_thread_count(const variable_map& variables) {
    const auto count_in = [&](const char* name) -> std::optional<int> {
        const auto found = variables.find(name);
        const std::string_view text = found != variables.end() ? trimmed(found->second) : "";
        int count = 0;
        std::from_chars(text.data(), text.data() + text.size(), count);
        return count > 0 ? std::optional(std::min(count, thread_limit)) : std::nullopt;
    };
    const auto count = count_in("OMP_NUM_THREADS");
    if (!count)
        return std::nullopt;
    return std::min(*count, count_in("OMP_THREAD_LIMIT").value_or(thread_limit));
}

openmp_team predict_team(const topology& layout, const cpu_set& binding, const cpu_set& allowed,
                         const variable_map& variables, int count, openmp_runtime runtime) {
    return predictor(layout, binding, allowed, variables, count).predict(runtime);
}

} // namespace hwsplit::opal
