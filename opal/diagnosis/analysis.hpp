// A placement, with its like nodes folded and judged.
#pragma once

#include "opal/diagnosis/finding.hpp"
#include "opal/placement/node_classes.hpp"

namespace hwsplit::opal {

// Refers to the placement, which must outlive it.
class analysis : public folded_job {
public:
    // Warnings with an `allowed` code become notes.
    explicit analysis(const placement& placed, const std::set<std::string>& allowed = {});

    // Warnings first.
    const std::vector<finding>& findings() const { return findings_; }
    std::size_t warnings() const;

    // Of all its node's GPUs.
    device_list nearest_gpus(int rank) const;

private:
    std::vector<finding> findings_;
};

} // namespace hwsplit::opal
