#include "test/opal/report/jobs.hpp"

#include <filesystem>
#include <fstream>

using namespace test;

namespace {

constexpr const char* a100 = "10de:20b0";
constexpr const char* mi250 = "1002:7408";
constexpr const char* two_tiles = "8086:0bd6";

job with_4(const char* model) {
    return small().having(model, blocks(4, 4, 4));
}

// The positions of the GPUs in the program's order, and "?" if that is in doubt.
std::string seen(const job& node, const variable_map& variables, const gpu_access& access = {}) {
    const gpu_visibility visible = visible_gpus(node.machines[0].devices, variables, access);
    std::string text;
    for (const visible_gpu& each : visible.gpus)
        text += std::to_string(each.device);
    return text + (visible.doubt.empty() ? "" : "?");
}

class fake_root {
public:
    fake_root() { EXPECT(mkdtemp(path.data()) != nullptr); }
    ~fake_root() { std::filesystem::remove_all(path); }

    std::filesystem::path write(const std::string& name, const std::string& text = "") const {
        std::filesystem::path file = path + name;
        create_directories(file.parent_path());
        std::ofstream(file) << text;
        return file;
    }

    std::string path = std::filesystem::temp_directory_path() / "drivers-XXXXXX";
};

} // namespace

TEST(cuda_reads_its_list_up_to_the_first_entry_that_names_nothing) {
    const job node = with_4(a100);
    EXPECT_EQ(seen(node, {}), "0123");
    for (const auto& [list, expected] : {std::pair{"2,0", "20"},
                                         {" 3 , 1\r", "31"},
                                         {"0,2,-1,1", "02"},
                                         {"1,4,0", "1"},
                                         {"1 2", "1"},
                                         {"+1;2,03", "13"},
                                         {"1,,2", "1"},
                                         {"2,GPU-ab3", "2"},
                                         {"1,2,1", ""},
                                         {"1,4,1", "1"},
                                         {"", ""},
                                         {"NoDevFiles", ""}})
        EXPECT_EQ(seen(node, {{"CUDA_VISIBLE_DEVICES", list}}), expected);
    EXPECT_EQ(seen(node, {{"ROCR_VISIBLE_DEVICES", "1"}}), "0123");
}

TEST(cudas_order_of_different_models_is_known_only_if_it_is_asked_for) {
    const job node = with_4(a100).having("10de:1eb8", {"0-3"});
    EXPECT_EQ(seen(node, {{"CUDA_VISIBLE_DEVICES", "1"}}), "01234?");
    EXPECT_EQ(seen(node, {{"CUDA_VISIBLE_DEVICES", "1"}, {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}}),
              "1");
}

TEST(a_slip_that_hides_every_gpu_from_cuda_is_noted) {
    for (const auto& [name, value] : {std::pair{"CUDA_VISIBLE_DEVICES", "all"},
                                      {"CUDA_VISIBLE_DEVICES", "0,0"},
                                      {"CUDA_DEVICE_ORDER", "pci_bus_id"}}) {
        const job slipped = with_4(a100).with(name, value).on("a", {"0"});
        EXPECT_EQ(std::ranges::count(findings(slipped), "note gpu-idle 0"), 1);
        EXPECT_SAYS(first_finding(slipped).message, std::string(name) + "=" + value);
    }
}

TEST(gpus_that_are_hidden_on_purpose_are_not_noted) {
    for (const char* list : {"", "-1", "NoDevFiles"}) {
        job hidden = with_4(a100).with("CUDA_VISIBLE_DEVICES", list);
        hidden.with("NVIDIA_VISIBLE_DEVICES", "0").with("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        EXPECT_EQ(std::ranges::count(findings(hidden.on("a", {"0"})), "note gpu-idle 0"), 0);
    }
}

TEST(hip_counts_among_what_rocr_leaves) {
    const job node = with_4(mi250);
    EXPECT_EQ(seen(node, {{"ROCR_VISIBLE_DEVICES", "3,2"}, {"HIP_VISIBLE_DEVICES", "1"}}), "2");
    EXPECT_EQ(seen(node, {{"ROCR_VISIBLE_DEVICES", "3,2"}, {"CUDA_VISIBLE_DEVICES", "0"}}), "3");
    EXPECT_EQ(seen(node, {{"HIP_VISIBLE_DEVICES", "1"}, {"CUDA_VISIBLE_DEVICES", "0"}}), "1");
    job twice = with_4(mi250).with("ROCR_VISIBLE_DEVICES", "2").with("HIP_VISIBLE_DEVICES", "2");
    EXPECT_SAYS(first_finding(twice.on("a", {"8"})).message, "can use no GPU of the node's 4");
}

TEST(level_zero_counts_cards_or_tiles) {
    const auto masked = [](const char* mask, const char* hierarchy) {
        return seen(with_4(two_tiles),
                    {{"ZE_AFFINITY_MASK", mask}, {"ZE_FLAT_DEVICE_HIERARCHY", hierarchy}});
    };
    EXPECT_EQ(masked("3", "COMPOSITE"), "3");
    EXPECT_EQ(masked("3", "FLAT"), "1");
    EXPECT_EQ(masked("2.1,0.0,1.2", "COMPOSITE"), "02");
    EXPECT_EQ(masked("2.1", ""), "2");
    EXPECT_EQ(masked("3", ""), "13?");
    EXPECT_EQ(masked("7", ""), "3");
    EXPECT_EQ(seen(with_4("8086:0bda"), {{"ZE_AFFINITY_MASK", "3"}}), "3");
}

TEST(nvidias_driver_tells_the_uuids_and_which_devices_can_be_opened) {
    const fake_root root;
    EXPECT(!read_gpu_access({}, root.path).openable);
    root.write("/dev/nvidiactl");
    for (int gpu = 0; gpu < 4; ++gpu)
        root.write("/proc/driver/nvidia/gpus/0000:1" + std::to_string(gpu) + ":00.0/information",
                   "Model: \t\t A100\nGPU UUID: \t GPU-ab" + std::to_string(gpu) +
                       "c-99\nDevice Minor: \t " + std::to_string(3 - gpu) + "\n");
    root.write("/dev/nvidia0");
    root.write("/dev/nvidia1");
    for (const auto& [list, expected] : {std::pair{"0", "2"},
                                         {"GPU-AB3,GPU-ab2c99", "32"},
                                         {"GPU-ab3,0", "3"},
                                         {"GPU-ab3c-99 x", "3"},
                                         {"GPU-ab3,GPU-ab3c", ""},
                                         {"GPU-ab3,MIG-ab3c-99", ""},
                                         {"GPU-ab3 ", ""},
                                         {"4294967296", "2"},
                                         {"gpu-ab3", ""},
                                         {" GPU-ab3", ""},
                                         {"GPU-ab", ""},
                                         {"GPU-ab0", ""},
                                         {"MIG-GPU-ab3c-99/1/0", "3"},
                                         {"MIG-77", "23?"}}) {
        const variable_map variables{{"CUDA_VISIBLE_DEVICES", list}};
        EXPECT_EQ(seen(with_4(a100), variables, read_gpu_access(variables, root.path)), expected);
    }
    EXPECT_EQ(seen(with_4(a100), {{"CUDA_VISIBLE_DEVICES", "GPU-ab3"}}), "0123?");
}

TEST(rocm_numbers_gpus_in_the_kernels_order) {
    const fake_root root;
    const std::string nodes = "/sys/class/kfd/kfd/topology/nodes/";
    root.write(nodes + "0/properties", "cpu_cores_count 16\nsimd_count 0\n");
    for (const auto& [node, bus] : {std::pair{2, 0x13}, {9, 0x10}, {10, 0x11}}) {
        root.write(nodes + std::to_string(node) + "/properties",
                   "simd_count 440\nlocation_id " + std::to_string(bus << 8) +
                       "\ndomain 0\nunique_id " + std::to_string(bus) + "\ndrm_render_minor " +
                       std::to_string(128 + node) + "\n");
        root.write("/dev/dri/renderD" + std::to_string(128 + node));
    }
    const variable_map variables{{"ROCR_VISIBLE_DEVICES", "0,GPU-0000000000000011"}};
    EXPECT_EQ(seen(with_4(mi250), {}, read_gpu_access({}, root.path)), "301");
    EXPECT_EQ(seen(with_4(mi250), variables, read_gpu_access(variables, root.path)), "31");
}

TEST(intels_devices_are_found_by_their_render_nodes) {
    const fake_root root;
    for (const auto& [name, address] :
         {std::pair{"renderD128", "0000:12:00.0"}, {"renderD129", "0000:10:00.0"}}) {
        const auto device = root.write(std::string("/sys/pci/") + address + "/vendor", "0x8086\n");
        const auto entry = root.write(std::string("/sys/class/drm/") + name + "/dev");
        create_directory_symlink(device.parent_path(), entry.parent_path() / "device");
    }
    root.write("/dev/dri/renderD128");
    EXPECT_EQ(
        seen(with_4(two_tiles), {{"ZE_AFFINITY_MASK", "0.1"}}, read_gpu_access({}, root.path)),
        "2");
}

TEST(a_selection_leaves_just_the_wanted_gpu) {
    for (const auto& [model, given] : std::vector<std::pair<const char*, variable_map>>{
             {a100, {}},
             {a100, {{"CUDA_VISIBLE_DEVICES", "3,2"}}},
             {mi250, {{"ROCR_VISIBLE_DEVICES", "1,2,3"}, {"HIP_VISIBLE_DEVICES", "2,1"}}},
             {two_tiles, {}},
             {two_tiles, {{"ZE_AFFINITY_MASK", "2.1,3"}}}}) {
        const auto devices = with_4(model).machines[0].devices;
        variable_map variables = given;
        const device_list wanted{2};
        for (const auto& [name, value] :
             select_gpus(devices, visible_gpus(devices, without_doubt(given), {}), wanted))
            if (value)
                variables[name] = *value;
            else
                variables.erase(name);
        EXPECT_EQ(visible_gpus(devices, variables, {}).devices(), wanted);
    }
}

TEST(a_far_gpu_is_named_with_the_near_one) {
    const job placed = with_4(a100).on("a", spread(), "CUDA_VISIBLE_DEVICES", {"3", "1", "2", "0"});
    EXPECT_EQ(findings(placed), lists{"warning gpu-far 0,3"});
    EXPECT_SAYS(first_finding(placed).message, "GPU 3 is on NUMA node 3; GPU 0 is on yours");
}

TEST(under_slurm_an_index_of_0_is_judged_only_with_the_cgroups_devices) {
    job placed =
        with_4(a100).by(slurm_launcher()).with("CUDA_VISIBLE_DEVICES", "0").on("a", spread());
    EXPECT_EQ(findings(placed), lists{"note gpu-far 0-3"});
    EXPECT_SAYS(first_finding(placed).message, "cannot tell");
    const auto confined_to = [&](std::array<std::size_t, 4> gpus) {
        for (std::size_t rank = 0; rank < 4; ++rank) {
            placed.context.gpus.openable = {placed.machines[0].devices[gpus[rank]].address};
            placed.ranks[rank].context = placed.add(placed.context);
        }
        return findings(placed);
    };
    EXPECT_EQ(confined_to({0, 1, 2, 3}), lists());
    EXPECT_EQ(confined_to({2, 1, 0, 3}), lists{"warning gpu-far 0,2"});
}

TEST(a_far_gpu_that_cannot_be_helped_is_no_warning) {
    job one_gpu = small().having(a100, {"0-7"}).with("CUDA_VISIBLE_DEVICES", "0");
    EXPECT_EQ(warnings(job(one_gpu).on("a", blocks(8, 2, 2))), lists());
    EXPECT_EQ(warnings(one_gpu.on("a", {"8-9"})), lists{"warning gpu-far 0"});
    // Nothing says that this program uses the GPU.
    EXPECT_EQ(findings(small().having(a100, {"0-7"}).on("a", {"8-9"})), lists{"note gpu-far 0"});
    // A job on a shared node has only what it was given.
    EXPECT_EQ(findings(with_4(a100).with("CUDA_VISIBLE_DEVICES", "3").on("a", {"0-3"}, "0-3")),
              lists());
}

TEST(gpus_that_may_go_unused_are_noted) {
    EXPECT_EQ(findings(with_4(a100).on("a", spread())), lists{"note gpu-idle 0-3"});
    EXPECT_EQ(findings(with_4(a100).on("a", {"0", "2"}, "CUDA_VISIBLE_DEVICES", {"0"})),
              lists{"note gpu-idle 0-1"});
    EXPECT_EQ(findings(with_4(two_tiles).on("a", {"0", "2"}, "ZE_AFFINITY_MASK", {"0.0", "0.1"})),
              lists());
}

TEST(nodes_with_other_gpus_are_not_folded) {
    job cluster = with_4(a100);
    for (const char* name : {"a", "b"})
        cluster.on(name, spread(), "CUDA_VISIBLE_DEVICES", {"0", "1", "2", "3"});
    EXPECT_EQ(findings(cluster.on("c", spread(), "CUDA_VISIBLE_DEVICES", {"1", "0", "2", "3"})),
              lists{"warning gpu-far 8-9", "note odd-node 8-11"});
}
