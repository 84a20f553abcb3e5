#include "opal/device/assignment.hpp"
#include "opal/device/balance.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

#include <algorithm>
#include <functional>
#include <map>

using namespace hwsplit::opal;
using lists = std::vector<std::string>;

namespace {

struct node {
    explicit node(const std::string& xml = test::usual_machine())
        : view(test::view_of(xml, contents::cpus_and_pci)), localities(view.get()) {}

    rank_devices rank(const std::string& binding, const lists& names) const {
        std::vector<device> devices(names.size());
        std::transform(names.begin(), names.end(), devices.begin(), parse_device);
        return measure_devices(devices, cpu_set::from_list(binding), &localities);
    }

    std::vector<int> choices(const lists& bindings, const lists& names) const {
        std::vector<rank_devices> ranks;
        for (const std::string& binding : bindings)
            ranks.push_back(rank(binding, names));
        return field(assign_devices(ranks), &assigned_device::position);
    }

    static std::vector<int> field(const std::vector<assigned_device>& all,
                                  int assigned_device::* member) {
        std::vector<int> values(all.size());
        std::transform(all.begin(), all.end(), values.begin(), std::mem_fn(member));
        return values;
    }

    hwloc_view view;
    device_map localities;
};

const lists gpus{"0000:11:00.0", "0000:21:00.0", "0000:31:00.0", "0000:41:00.0"};

// Tries every assignment, in the order that breaks ties.
std::vector<std::size_t> exhaustive(const distance_table& distances) {
    std::map<int, int> steps;
    for (const auto& row : distances)
        for (const int away : row)
            steps[away];
    for (int step = 0; auto& [away, number] : steps)
        number = step++;
    const std::size_t devices = distances[0].size();
    std::vector<std::size_t> trying(distances.size());
    std::vector<std::size_t> best;
    std::pair<int, int> least{1 << 30, 0};
    for (;;) {
        std::vector<int> loads(devices);
        std::pair<int, int> cost;
        for (std::size_t rank = 0; rank < trying.size(); ++rank) {
            const int away = distances[rank][trying[rank]];
            cost.first += away == unseen ? 1 << 20 : 2 * loads[trying[rank]]++ + 1;
            cost.second += steps[away];
        }
        if (cost < least) {
            least = cost;
            best = trying;
        }
        std::size_t digit = trying.size();
        for (; digit > 0 && ++trying[digit - 1] == devices; --digit)
            trying[digit - 1] = 0;
        if (digit == 0)
            return best;
    }
}

std::optional<node> recorded(const std::string& name) {
    for (const std::string& path : test::recorded_machines())
        if (test::contains(path, name))
            return node(test::read_file(path));
    test::skip(("HWSPLIT_TEST_MACHINES has no " + name).c_str());
    return std::nullopt;
}

// The first `per_instance` cores of each instance of `type`.
lists cores_of(const node& host, resource type, int per_instance) {
    const topology layout = topology_of(host.view.get());
    lists bindings;
    std::map<const instance*, int> taken;
    for (const instance& core : layout.instances(resource::core))
        if (taken[layout.enclosing(type, core.cpus)]++ < per_instance)
            bindings.push_back(core.cpus.list());
    return bindings;
}

} // namespace

TEST(addresses_may_differ_in_case_spaces_and_width_of_domain) {
    EXPECT(parse_device(" 00000000:C1:00.0\n") == parse_device("0000:c1:00.0"));
    EXPECT(parse_device("0000:c1:00.0/GPU-AB") == parse_device("0000:C1:00.0/gpu-ab"));
    EXPECT(parse_device("0001:c1:1f.7").address == pci_address{1, 0xc1, 0x1f, 7});
    const std::string long_tag = "0000:c1:00.0/" + std::string(300, 'a');
    EXPECT(parse_device(long_tag + "1") != parse_device(long_tag + "2"));
}

TEST(a_malformed_address_is_named) {
    for (const char* text : {"", "c1:00.0", "000:c1:00.0", "0000:c1:00.8", "0000:c1:20.0",
                             "0000:g1:00.0", "0000:c1:00:0", "0000:-1:00.0", "0000:c1:00.0x", "/a"})
        EXPECT_SAYS(test::thrown<std::invalid_argument>([&] { parse_device(text); }),
                    text + std::string("\" is not a device"));
}

TEST(distance_is_the_size_of_the_smallest_instance_around_both) {
    const node host;
    const auto away = [&](const char* binding, const char* name) {
        return host.rank(binding, {name}).visible[0].distance;
    };
    EXPECT_EQ(away("0-3", "0000:41:00.0"), 0);
    EXPECT_EQ(away("3-4", "0000:41:00.0"), 8);
    EXPECT_EQ(away("8", "0000:41:00.0"), 16);
    EXPECT_EQ(away("0", "0000:41:00.3"), 0);
    EXPECT_EQ(away("0", "0000:42:00.0"), 16);
    EXPECT_EQ(away("", "0000:41:00.0"), 16);
}

TEST(ranks_get_near_devices_but_balance_comes_first) {
    const node host;
    EXPECT_EQ(host.choices({"0", "4", "8", "12"}, gpus), std::vector{3, 2, 1, 0});
    EXPECT_EQ(host.choices({"12", "0"}, gpus), std::vector{0, 3});
    EXPECT_EQ(host.choices({"0", "1", "2", "3"}, gpus), std::vector{0, 1, 2, 3});
    EXPECT_EQ(host.choices({"0", "1"}, gpus), std::vector{2, 3});
}

TEST(equal_ranks_take_devices_in_blocks_by_lowest_cpu) {
    const node host;
    EXPECT_EQ(host.choices(lists(6, "0-15"), gpus), std::vector{0, 0, 1, 1, 2, 3});
    EXPECT_EQ(host.choices({"3", "2", "1", "0"}, {"0000:41:00.0/b", "0000:41:00.0/a"}),
              std::vector{0, 0, 1, 1});
}

TEST(lists_may_differ_be_empty_or_repeat_a_device) {
    const node host;
    const auto differing = assign_devices(std::vector{
        host.rank("0", {gpus[3], gpus[2]}), host.rank("1", {}), host.rank("8", {gpus[3]})});
    EXPECT_EQ(node::field(differing, &assigned_device::position), std::vector{1, -1, 0});

    const lists twice{gpus[0], gpus[0]};
    const auto repeats = assign_devices(
        std::vector{host.rank("0", twice), host.rank("1", {gpus[0]}), host.rank("2", twice)});
    EXPECT_EQ(node::field(repeats, &assigned_device::device), std::vector{0, 0, 1});
}

TEST(small_cases_match_exhaustive_search) {
    std::mt19937 random(4);
    for (long round = test::setting("HWSPLIT_TEST_STEPS", 3000); round > 0; --round) {
        const std::size_t devices = 1 + random() % 4;
        distance_table distances(1 + random() % 6, std::vector<int>(devices));
        for (auto& row : distances) {
            for (auto& away : row)
                away = test::pick(random, 6) - 1;
            row[random() % devices] = test::pick(random, 5);
        }
        EXPECT_EQ(balance(distances), exhaustive(distances));
    }
}

TEST(too_many_devices_on_a_node_are_refused) {
    const node host;
    const std::vector ranks{host.rank("0", lists(512, gpus[0])), host.rank("1", {gpus[1]})};
    EXPECT_SAYS(test::thrown<std::invalid_argument>([&] { assign_devices(ranks); }), "at most 512");
}

TEST(a_frontier_class_node_gets_the_mapping_of_its_user_guide) {
    std::string xml = test::xml_of(test::load_synthetic("pack:1 group:4 [numa] l3:2 core:8 pu:2"));
    const std::vector<int> gpu_of_cache{4, 5, 2, 3, 6, 7, 0, 1};
    lists names;
    for (const char* bus : {"c1", "c6", "c9", "ce", "d1", "d6", "d9", "de"})
        names.push_back(std::string("0000:") + bus + ":00.0");
    for (int cache = 0; const int gpu : gpu_of_cache)
        xml = test::with_device(xml, "L3Cache", cache++, names[static_cast<std::size_t>(gpu)]);

    const auto check = [&](const node& host) {
        EXPECT_EQ(host.choices(cores_of(host, resource::l3_cache, 1), names), gpu_of_cache);
        EXPECT_EQ(host.choices(cores_of(host, resource::l3_cache, 2), names),
                  std::vector{4, 4, 5, 5, 2, 2, 3, 3, 6, 6, 7, 7, 0, 0, 1, 1});
        // Ranks that are bound to a NUMA node are within no GPU's local CPUs.
        lists two_on_each;
        for (const instance& numa : host.localities.layout().instances(resource::numa_node))
            two_on_each.insert(two_on_each.end(), 2, numa.cpus.list());
        EXPECT_EQ(host.choices(two_on_each, names), gpu_of_cache);
    };
    check(node(xml));
    for (const std::string& path : test::recorded_machines())
        if (test::contains(path, "eas-tioga"))
            check(node(test::read_file(path)));
}

TEST(recorded_gpu_nodes_match_exhaustive_search) {
    for (const char* name : {"eas-tioga", "coral-lassen", "epyc-corona", "g4dnmetal"}) {
        const auto host = recorded(name);
        if (!host)
            continue;
        std::vector<device> devices;
        for (hwloc_obj_t object = nullptr;
             (object = hwloc_get_next_pcidev(host->view.get(), object)) != nullptr;)
            if (const auto& pci = object->attr->pcidev;
                pci.class_id >> 8 == 3 && (pci.vendor_id == 0x10de || pci.vendor_id == 0x1002))
                devices.push_back({{pci.domain, pci.bus, pci.dev, pci.func}});
        std::sort(devices.begin(), devices.end());
        EXPECT(devices.size() >= 4);
        // Every other one of eight, so that there can be more ranks than devices.
        for (std::size_t index = 1; devices.size() > 4; ++index)
            devices.erase(devices.begin() + static_cast<long>(index));

        const lists spread = cores_of(*host, resource::numa_node, 4);
        const lists one_socket = cores_of(*host, resource::machine, 8);
        const lists unbound(8, topology_of(host->view.get()).cpus().list());
        for (const lists& bindings : {spread, one_socket, unbound})
            for (const std::size_t count : {2U, 4U, 7U}) {
                std::vector<rank_devices> ranks;
                distance_table distances;
                for (std::size_t rank = 0; rank < count; ++rank) {
                    const auto binding =
                        cpu_set::from_list(bindings[rank * bindings.size() / count]);
                    ranks.push_back(measure_devices(devices, binding, &host->localities));
                    auto& row = distances.emplace_back();
                    for (const visible_device& option : ranks.back().visible)
                        row.push_back(option.distance);
                }
                const auto best = exhaustive(distances);
                EXPECT_EQ(node::field(assign_devices(ranks), &assigned_device::position),
                          std::vector<int>(best.begin(), best.end()));
            }
    }
}
