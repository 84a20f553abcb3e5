#include "test/support/machines.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

namespace test {
namespace {

template <class Source>
hwloc_handle load(Source source) {
    hwloc_topology_t handle = nullptr;
    hwloc_topology_init(&handle);
    hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_io_types_filter(handle, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (source(handle) != 0 || hwloc_topology_load(handle) != 0)
        throw std::runtime_error("hwloc rejects a test's machine");
    return hwloc_handle(handle);
}

// Drops about one bit in four, but never the last one.
template <class Use>
void with_most_of(hwloc_const_bitmap_t all, std::mt19937& random, Use use) {
    hwloc_bitmap_t most = hwloc_bitmap_dup(all);
    for (int bit = hwloc_bitmap_first(all); bit >= 0; bit = hwloc_bitmap_next(all, bit))
        if (pick(random, 4) == 0 && hwloc_bitmap_weight(most) > 1)
            hwloc_bitmap_clr(most, static_cast<unsigned>(bit));
    use(most);
    hwloc_bitmap_free(most);
}

std::mutex pretence_mutex;
std::map<pid_t, cpus>* pretended_masks;

} // namespace

hwloc_handle load_synthetic(const std::string& description) {
    return load(
        [&](auto handle) { return hwloc_topology_set_synthetic(handle, description.c_str()); });
}

hwloc_handle load_xml(const std::string& xml) {
    return load([&](auto handle) {
        return hwloc_topology_set_xmlbuffer(handle, xml.c_str(), static_cast<int>(xml.size() + 1));
    });
}

std::string xml_of(const hwloc_handle& topology) {
    char* buffer = nullptr;
    int size = 0;
    hwloc_topology_export_xmlbuffer(topology.get(), &buffer, &size, 0);
    std::string xml = buffer;
    hwloc_free_xmlbuffer(topology.get(), buffer);
    return xml;
}

std::string read_file(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

std::string random_machine(std::mt19937& random) {
    std::string description = pick(random, 3) == 0 ? "[numa] " : "";
    int cpu_count = 1;
    for (const std::string level : {"group", "pack", "die", "l3", "l2", "core"}) {
        if (level != "pack" && level != "core" && pick(random, 2) == 0)
            continue;
        const int arity = cpu_count > 16 ? 1 : 1 + pick(random, 3);
        cpu_count *= arity;
        description += level + ":" + std::to_string(arity) + " ";
        for (int nodes = pick(random, 6) - 3; nodes > 0; --nodes)
            description += "[numa] ";
    }
    description += pick(random, 2) == 0 ? "pu:2(indexes=core:pack)" : "pu:1";

    const hwloc_handle machine = load_synthetic(description);
    hwloc_topology_t handle = machine.get();
    if (pick(random, 2) == 0)
        with_most_of(hwloc_topology_get_topology_nodeset(handle), random, [&](auto nodes) {
            hwloc_topology_restrict(handle, nodes, HWLOC_RESTRICT_FLAG_BYNODESET);
        });
    if (pick(random, 4) == 0)
        with_most_of(hwloc_topology_get_topology_cpuset(handle), random,
                     [&](auto kept) { hwloc_topology_restrict(handle, kept, 0); });
    if (pick(random, 4) == 0)
        with_most_of(hwloc_topology_get_topology_cpuset(handle), random, [&](auto allowed) {
            hwloc_topology_allow(handle, allowed, nullptr, HWLOC_ALLOW_FLAG_CUSTOM);
        });
    return xml_of(machine);
}

std::string with_device(std::string xml, const std::string& type, int index,
                        const std::string& address, const std::string& kind) {
    std::size_t at = 0;
    for (int seen = 0; seen <= index; ++seen)
        at = xml.find("<object type=\"" + type + "\"", at + 1);
    // An object's info elements must come before its children.
    return xml.insert(xml.find("<object", at + 1),
                      R"(<object type="PCIDev" pci_busid=")" + address + R"(" pci_type=")" + kind +
                          R"( [0000:0000] 00" pci_link_speed="0.0"/>)");
}

std::string usual_machine() {
    std::string xml = xml_of(load_synthetic("pack:2 l3:2(size=33554432) [numa(memory=3221225472 "
                                            "indexes=0,8,16,24)] l2:2 l1d:1 core:1 pu:2"));
    for (int node = 0; node < 4; ++node)
        xml = with_device(xml, "L3Cache", node, "0000:" + std::to_string(4 - node) + "1:00.0");
    return xml;
}

std::vector<std::string> recorded_machines() {
    std::vector<std::string> paths;
    if (const char* directory = std::getenv("HWSPLIT_TEST_MACHINES"))
        for (const auto& file : std::filesystem::directory_iterator(directory))
            if (file.path().extension() == ".xml")
                paths.push_back(file.path());
    std::sort(paths.begin(), paths.end());
    return paths;
}

void pretend_machine(const std::string& xml) {
    const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("machine", 0));
    std::ofstream(path) << xml;
    setenv("HWLOC_XMLFILE", path.c_str(), 1);
    setenv("HWLOC_THISSYSTEM", "1", 1);
}

void pretend_binding(const cpus& mask, pid_t thread) {
    const std::lock_guard lock(pretence_mutex);
    if (pretended_masks == nullptr)
        pretended_masks = new std::map<pid_t, cpus>;
    (*pretended_masks)[thread] = mask;
}

void pretend_binding(const std::string& list, pid_t thread) {
    pretend_binding(cpus_of(list), thread);
}

} // namespace test

// Stands in front of libc's, for the libraries too. Like the kernel, it refuses a short buffer.
extern "C" [[gnu::visibility("default")]] int sched_getaffinity(pid_t thread, size_t size,
                                                                cpu_set_t* mask) noexcept {
    std::memset(mask, 0, size);
    const std::lock_guard lock(test::pretence_mutex);
    if (test::pretended_masks == nullptr)
        return syscall(SYS_sched_getaffinity, thread, size, mask) < 0 ? -1 : 0;
    const auto own = test::pretended_masks->find(thread != 0 ? thread : gettid());
    const test::cpus& pretended =
        (own != test::pretended_masks->end() ? own : test::pretended_masks->begin())->second;
    if (pretended.none() || size < sizeof pretended) {
        errno = pretended.none() ? EPERM : EINVAL;
        return -1;
    }
    std::memcpy(mask, &pretended, sizeof pretended);
    return 0;
}
