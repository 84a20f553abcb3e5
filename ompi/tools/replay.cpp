#include "ompi/tools/replay.hpp"

#include "opal/placement/snapshot.hpp"
#include "opal/system/file.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::tool {

opal::placement replay(const std::string& path) {
    try {
        return opal::read_snapshot(opal::read_file(path, opal::snapshot_byte_limit));
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error("cannot replay " + opal::in_quotes(path) + ": " + error.what());
    }
}

} // namespace hwsplit::tool
