#include "opal/topology/discovery.hpp"

#include "opal/system/descriptor.hpp"
#include "opal/system/environment.hpp"
#include "opal/text/text.hpp"
#include "opal/topology/cpu_kinds.hpp"

#include <fcntl.h>

#include <new>

namespace hwsplit::opal {
namespace {

constexpr std::array<std::pair<resource, hwloc_obj_type_t>, node_resource_count - 1> hwloc_types{{
    {resource::machine, HWLOC_OBJ_MACHINE},
    {resource::package, HWLOC_OBJ_PACKAGE},
    {resource::numa_node, HWLOC_OBJ_NUMANODE},
    {resource::die, HWLOC_OBJ_DIE},
    {resource::core, HWLOC_OBJ_CORE},
    {resource::l5_cache, HWLOC_OBJ_L5CACHE},
    {resource::l4_cache, HWLOC_OBJ_L4CACHE},
    {resource::l3_cache, HWLOC_OBJ_L3CACHE},
    {resource::l2_cache, HWLOC_OBJ_L2CACHE},
    {resource::l1_cache, HWLOC_OBJ_L1CACHE},
    {resource::pu, HWLOC_OBJ_PU},
}};

std::uint64_t bytes_in(hwloc_obj_t object) {
    return hwloc_obj_type_is_cache(object->type) != 0 ? object->attr->cache.size
                                                      : object->total_memory;
}

// hwloc takes a file that it cannot open for hardware that is absent, and succeeds.
void require_free_descriptors() {
    std::array<descriptor, 4> spare;
    for (descriptor& each : spare) {
        each = descriptor(open("/", O_PATH | O_CLOEXEC));
        if (!each)
            throw unreadable("no file descriptors are free to read the topology with");
    }
}

} // namespace

hwloc_view::hwloc_view(contents wanted, unsigned long flags) {
    hwloc_topology_t handle = nullptr;
    if (hwloc_topology_init(&handle) != 0)
        throw std::bad_alloc();
    handle_.reset(handle);

    flags |= HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
    hwloc_topology_set_flags(handle, flags);
#if HWLOC_API_VERSION >= 0x00020800
    // A separate call, since an older library at run time refuses these.
    hwloc_topology_set_flags(handle, flags | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                                         HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS);
#endif
    // x86 moves the thread across every CPU. pci repeats, slowly, what Linux tells.
    for (const char* component : {"x86", "pci"})
        hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, component);
    if (wanted == contents::cpus_and_pci)
        hwloc_topology_set_type_filter(handle, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
}

// Left to itself, hwloc answers a source that it rejects with the real machine.
void hwloc_view::load(bool source_accepted, const std::string& source) {
    if (!source_accepted || hwloc_topology_load(get()) != 0)
        throw unreadable("hwloc cannot read " + source);
}

hwloc_view hwloc_view::discover(contents wanted) {
    require_free_descriptors();
    if (const auto description = environment("HWLOC_SYNTHETIC"); !description.empty())
        return from_synthetic(std::string(description));
    if (const auto path = environment("HWLOC_XMLFILE"); !path.empty())
        return from_xml_file(std::string(path), wanted);

    hwloc_view view(wanted);
    view.load(true, "this node's topology");
    // Without /sys hwloc makes up a flat machine, on which every rank would share a NUMA node.
    if (hwloc_get_nbobjs_by_type(view.get(), HWLOC_OBJ_CORE) == 0 &&
        hwloc_get_nbobjs_by_type(view.get(), HWLOC_OBJ_PACKAGE) == 0)
        throw unreadable("/sys/devices/system/cpu does not describe this node's CPUs");
    return view;
}

hwloc_view hwloc_view::from_xml_file(const std::string& path, contents wanted) {
    hwloc_view view(wanted);
    view.load(hwloc_topology_set_xml(view.get(), path.c_str()) == 0,
              "the topology file " + in_quotes(path));
    return view;
}

hwloc_view hwloc_view::from_synthetic(const std::string& description, unsigned long flags) {
    hwloc_view view(contents::cpus, flags);
    view.load(hwloc_topology_set_synthetic(view.get(), description.c_str()) == 0,
              "the synthetic topology " + in_quotes(description));
    return view;
}

bool topology_is_described() {
    return !environment("HWLOC_XMLFILE").empty() || !environment("HWLOC_SYNTHETIC").empty() ||
           !environment("HWLOC_FSROOT").empty();
}

topology topology_of(hwloc_topology_t source) {
    std::vector<part> parts = cpu_kinds_of(source);
    for (const auto& [type, hwloc_type] : hwloc_types)
        for (hwloc_obj_t object = hwloc_get_obj_by_type(source, hwloc_type, 0); object != nullptr;
             object = object->next_cousin)
            parts.push_back({type, cpu_set(object->cpuset), cpu_set(object->complete_cpuset), 0,
                             static_cast<int>(object->os_index), bytes_in(object)});
    return topology(std::move(parts));
}

} // namespace hwsplit::opal
