// A made-up machine, loaded as the product loads a described one.
#pragma once

#include "opal/system/descriptor.hpp"
#include "opal/topology/discovery.hpp"

#include <sys/mman.h>

#include <fstream>

namespace test {

inline hwsplit::opal::hwloc_view view_of(const std::string& xml, hwsplit::opal::contents wanted) {
    const hwsplit::opal::descriptor file(memfd_create("machine", 0));
    const std::string path = "/proc/self/fd/" + std::to_string(file.get());
    std::ofstream(path) << xml;
    return hwsplit::opal::hwloc_view::from_xml_file(path, wanted);
}

} // namespace test
