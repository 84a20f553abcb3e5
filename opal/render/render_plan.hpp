// A plan, in each of its forms.
#pragma once

#include "opal/plan/launch.hpp"
#include "opal/plan/request.hpp"

namespace hwsplit::opal {

struct node_plan {
    offered_node node;
    plan_request request;
    plan planned;

    std::string options_for(const launcher& starter,
                            std::size_t length_limit = script_length_limit) const {
        return launch_options(starter, node.parts, request, planned,
                              {node.cpus, true, {}, length_limit});
    }
};

// A sentence on what had to be left out. Empty if the plan fits.
std::string shortfall_sentence(const node_plan& shown);

std::string render_plan_text(const node_plan& shown);
std::string render_plan_json(const node_plan& shown);
std::string render_plan_svg(const node_plan& shown);

} // namespace hwsplit::opal
