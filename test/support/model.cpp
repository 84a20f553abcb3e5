#include "test/support/model.hpp"

#include <algorithm>
#include <span>
#include <sstream>

namespace test {
namespace {

constexpr std::size_t machine = 0;
constexpr std::size_t cpu_kind = 11;

bool within(const cpus& inner, const cpus& outer) {
    return (inner & ~outer).none();
}

cpus from_bitmap(hwloc_const_bitmap_t bitmap) {
    cpus set;
    for (int cpu = hwloc_bitmap_first(bitmap); cpu >= 0; cpu = hwloc_bitmap_next(bitmap, cpu))
        set.set(static_cast<std::size_t>(cpu));
    return set;
}

// Equal, or numbers within 5%.
[[maybe_unused]] bool close(const hwloc_info_s& left, const hwloc_info_s& right) {
    const double ratio = std::atof(left.value) / std::atof(right.value);
    return std::string(left.value) == right.value || (ratio >= 0.95 && 1 / ratio >= 0.95);
}

std::vector<cpus> objects_of(hwloc_topology_t source, std::size_t type) {
    std::vector<cpus> objects;
    if (type == cpu_kind) {
#if HWLOC_API_VERSION >= 0x00020400
        hwloc_bitmap_t kind = hwloc_bitmap_alloc();
        std::vector<std::span<hwloc_info_s>> described;
        unsigned count = 0;
        hwloc_info_s* infos = nullptr;
        for (unsigned index = 0;
             hwloc_cpukinds_get_info(source, index, kind, nullptr, &count, &infos, 0) == 0;
             ++index) {
            std::size_t like = 0;
            while (
                like < described.size() &&
                !(count > 0 && std::ranges::equal(described[like], std::span(infos, count), close)))
                ++like;
            if (like == described.size()) {
                described.emplace_back(infos, count);
                objects.emplace_back();
            }
            objects[like] |= from_bitmap(kind);
        }
        hwloc_bitmap_free(kind);
#endif
        return objects.size() >= 2 ? objects : std::vector<cpus>();
    }
    hwloc_obj_type_t kind{};
    hwloc_type_sscanf(uris[type].c_str() + sizeof "hwloc://" - 1, &kind, nullptr, 0);
    for (hwloc_obj_t object = nullptr;
         (object = hwloc_get_next_obj_by_type(source, kind, object)) != nullptr;)
        objects.push_back(from_bitmap(object->cpuset));
    return objects;
}

template <class Belongs>
std::vector<int> ordered(const std::vector<model_rank>& ranks, Belongs belongs) {
    std::vector<std::pair<int, int>> keyed;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
        if (!ranks[rank].undefined && belongs(ranks[rank]))
            keyed.emplace_back(ranks[rank].key, rank);
    std::sort(keyed.begin(), keyed.end());
    std::vector<int> members(keyed.size());
    std::transform(keyed.begin(), keyed.end(), members.begin(),
                   [](auto one) { return one.second; });
    return members;
}

} // namespace

const std::vector<std::string> uris{"hwloc://Machine", "hwloc://Package", "hwloc://NUMANode",
                                    "hwloc://Die",     "hwloc://Core",    "hwloc://L5Cache",
                                    "hwloc://L4Cache", "hwloc://L3Cache", "hwloc://L2Cache",
                                    "hwloc://L1Cache", "hwloc://PU",      "hwsplit://CPUKind"};

cpus cpus_of(const std::string& list) {
    hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(bitmap, list.c_str());
    const cpus set = from_bitmap(bitmap);
    hwloc_bitmap_free(bitmap);
    return set;
}

std::string list_of(const cpus& set) {
    std::string list;
    for (std::size_t cpu = 0; cpu < set.size(); ++cpu)
        if (set[cpu])
            list.append(list.empty() ? "" : ",").append(std::to_string(cpu));
    return list;
}

model::model(hwloc_topology_t source) : instances_(uris.size()) {
    for (std::size_t type = 0; type < uris.size(); ++type) {
        const std::vector<cpus> objects = objects_of(source, type);
        for (const cpus& object : objects) {
            cpus own = object;
            for (const cpus& other : objects)
                if (other != object && within(other, object))
                    own &= ~other;
            if (own.any() && !enclosing(type, own))
                instances_[type].push_back(own);
        }
    }
    for (std::size_t type = 0; type < cpu_kind; ++type)
        for (const cpus& own : instances_[type]) {
            bool partly = false;
            for (std::size_t other_type = 0; other_type < cpu_kind; ++other_type)
                for (const cpus& other : instances_[other_type])
                    partly = partly ||
                             ((own & other).any() && !within(own, other) && !within(other, own));
            if (!partly)
                nesting_.emplace_back(type, own);
        }
}

std::optional<cpus> model::enclosing(std::size_t type, const std::optional<cpus>& binding) const {
    for (const cpus& instance : instances_[type])
        if (binding && within(*binding, instance))
            return instance;
    return std::nullopt;
}

model_group model::guided(const std::vector<model_rank>& ranks, int rank, std::size_t type) const {
    const model_rank& own = ranks[static_cast<std::size_t>(rank)];
    const auto instance = enclosing(type, own.binding);
    if (own.undefined || (type != machine && !instance))
        return {};
    return {ordered(ranks,
                    [&](const model_rank& other) {
                        return other.host == own.host &&
                               (type == machine || enclosing(type, other.binding) == instance);
                    }),
            uris[type]};
}

model_group model::unguided(const std::vector<model_rank>& ranks, int rank) const {
    const model_rank& own = ranks[static_cast<std::size_t>(rank)];
    cpus used;
    for (const model_rank& other : ranks) {
        if (!other.undefined && other.host != own.host)
            return guided(ranks, rank, machine);
        if (!other.undefined && other.binding)
            used |= *other.binding;
    }
    cpus smallest = instances_[machine][0];
    for (const auto& [type, instance] : nesting_)
        if (within(used, instance) && instance.count() < smallest.count())
            smallest = instance;

    std::optional<std::size_t> best;
    std::size_t best_size = 0;
    for (const auto& [type, instance] : nesting_)
        if (own.binding && within(*own.binding, instance) && within(instance, smallest) &&
            instance != smallest && instance.count() > best_size) {
            best = type;
            best_size = instance.count();
        }
    return best ? guided(ranks, rank, *best) : model_group();
}

cpus model::random_binding(std::mt19937& random) const {
    const auto any_instance = [&] {
        for (;;)
            if (const auto& all = instances_[random() % uris.size()]; !all.empty())
                return all[random() % all.size()];
    };
    cpus binding = any_instance();
    if (pick(random, 5) == 0)
        binding |= any_instance();
    for (std::size_t cpu = 0, thin = random() % 3; thin == 0 && cpu < binding.size(); ++cpu)
        if (binding[cpu] && pick(random, 2) == 0 && binding.count() > 1)
            binding.reset(cpu);
    return binding;
}

std::vector<model_rank> model::random_ranks(std::mt19937& random, int count) const {
    const int hosts = pick(random, 3) == 0 ? 1 + pick(random, 3) : 1;
    const bool irregular = pick(random, 2) == 0;
    // Crowding the ranks into a part of the machine reaches the lower levels.
    const cpus region = pick(random, 2) == 0 ? random_binding(random) : instances_[machine][0];
    std::vector<model_rank> ranks(static_cast<std::size_t>(count));
    for (model_rank& rank : ranks) {
        rank.host = pick(random, static_cast<std::size_t>(hosts));
        cpus binding;
        while (binding.none())
            binding = random_binding(random) & region;
        if (!irregular || pick(random, 8) != 0)
            rank.binding = binding;
        rank.undefined = irregular && pick(random, 6) == 0;
        rank.key = irregular ? pick(random, 5) - 2 : 0;
    }
    return ranks;
}

} // namespace test
