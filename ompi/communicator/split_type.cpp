#include "ompi/communicator/split_type.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/meeting.hpp"
#include "ompi/info/split_info.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/grouping/explanation.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/launcher/pmix.hpp"
#include "opal/launcher/process_set.hpp"
#include "opal/text/text.hpp"

#include <hwsplit/config.h>

namespace hwsplit::ompi {
namespace {

constexpr std::string_view shared_memory = "mpi_shared_memory";

opal::scope scope_of(const split_info& keys) {
    if (!keys.scope || opal::folded(*keys.scope) == "process")
        return opal::scope::process;
    if (opal::folded(*keys.scope) == "thread")
        return opal::scope::thread;
    throw std::invalid_argument(std::string(scope_key) + " is " + opal::in_quotes(*keys.scope) +
                                "; it can be process or thread");
}

template <class Words>
void note_excuse(request& own, Words words) {
    if (verbose())
        own.excuse = words();
}

// The instance that the rank is in. The machine needs none, and so no topology.
const opal::instance* find_instance(request& own, opal::resource type, opal::scope extent) {
    if (type == opal::resource::machine)
        return nullptr;
    const opal::observation seen = opal::observe(extent);
    const opal::instance* where = seen.enclosing(type);
    if (where == nullptr)
        note_excuse(own, [&] { return opal::why_outside(seen, type); });
    return where;
}

void delegate(request& own, int type, MPI_Info info, std::uint64_t subject) {
    if (base::own_split_type() == nullptr)
        throw mpi_error(MPI_ERR_OTHER, "cannot find the MPI's own MPI_Comm_split_type; hwsplit "
                                       "needs the MPI as a shared library");
    own.claim = opal::bare_claim(opal::rule::delegated, subject);
    own.base_type = type;
    own.base_info = info;
    note_excuse(own, [] { return "got MPI_COMM_NULL from the MPI's own split"; });
}

void claim_resource(request& own, const std::string& value, opal::scope extent) {
    if (const auto type = opal::find_resource(value)) {
        own.claim = opal::guided_claim(own_node(), *type, find_instance(own, *type, extent));
        return;
    }
    const std::string name = opal::folded(value);
    if (name == shared_memory) {
        delegate(own, MPI_COMM_TYPE_SHARED, own.hints.get(), opal::digest(name));
    } else if (base::knows_resource(name)) {
        if (own.hints)
            check(PMPI_Info_dup(own.hints.get(), own.own_base_info.out()));
        set_key(own.own_base_info, resource_key, name.c_str());
        delegate(own, HWSPLIT_COMM_TYPE_HW_GUIDED, own.own_base_info.get(), opal::digest(name));
    } else {
        own.claim = opal::bare_claim(opal::rule::nothing);
        note_excuse(own, [&] {
            return "asked for the unknown resource " + opal::in_quotes(value) +
                   "; MPI_Get_hw_resource_info lists the known ones";
        });
    }
}

void claim_process_set(request& own, const assembly& ranks, const std::string& value,
                       opal::scope extent) {
    const std::string name = opal::folded(value);
    // A launcher's set may well be called "node", so only a URI names a resource here.
    const bool is_uri = name.find("://") != std::string::npos;
    own.claim = opal::set_claim(0, false);
    if (ranks.parent() == MPI_COMM_WORLD || ranks.parent() == MPI_COMM_SELF)
        note_excuse(own, [] {
            return "named a process set, but the communicator does not derive from a session; "
                   "make it with MPI_Comm_create_from_group";
        });
    else if (name == "mpi://world")
        own.claim = opal::set_claim(opal::digest("world " + opal::this_launcher().job_name()));
    else if (name == "mpi://self")
        own.claim = opal::set_claim(opal::digest("self " + std::to_string(ranks.rank())));
    else if (const auto type = opal::find_resource(name); type && is_uri)
        own.claim = opal::instance_set_claim(own_node(), *type, find_instance(own, *type, extent));
    else if (const auto set = opal::match_process_set(value, opal::launcher_process_sets()))
        own.claim = opal::set_claim(opal::digest("set " + *set));
    else
        note_excuse(own, [&] {
            return "is in no process set called " + opal::in_quotes(value) +
                   "; Open MPI 5's mpirun makes one with --pset";
        });
}

void claim_guided(request& own, const assembly& ranks, int type, const split_info& keys) {
    if (keys.resource && keys.process_set)
        throw std::invalid_argument(std::string("the info has both ") + resource_key + " and " +
                                    process_set_key + "; pass one of them");
    if (keys.resource) {
        claim_resource(own, *keys.resource, scope_of(keys));
    } else if (keys.process_set && type == HWSPLIT_COMM_TYPE_RESOURCE_GUIDED) {
        claim_process_set(own, ranks, *keys.process_set, scope_of(keys));
    } else {
        own.claim = opal::bare_claim(opal::rule::nothing);
        note_excuse(
            own, [] { return std::string("named no resource; set the info key ") + resource_key; });
    }
}

std::vector<const opal::instance*> claim_unguided(request& own, opal::scope extent) {
    const opal::observation seen = opal::observe(extent);
    std::vector<const opal::instance*> path;
    if (seen.binding)
        path = seen.layout->path(*seen.binding);
    own.claim = opal::unguided_claim(own_node(), path);
    note_excuse(own, [&] { return opal::why_no_smaller_group(seen); });
    return path;
}

const char* subject_in_words(const opal::claim& claim) {
    switch (claim.how) {
    case opal::rule::guided:
        return opal::uri_of(opal::listed_resource(claim, 0).value_or(opal::resource::machine));
    case opal::rule::by_set:
        return "a process set";
    case opal::rule::delegated:
        return claim.subject == opal::digest(shared_memory) ? shared_memory.data()
                                                            : "one of the MPI's own resources";
    default:
        return "no known resource";
    }
}

// Programs rely on this not being fatal, so the line is all that shows their mistake.
void warn_of_different_resources(const assembly& ranks, const meeting& met) {
    const std::size_t first = met.groups().first_participant();
    const std::size_t other = met.groups().objector();
    if (static_cast<std::size_t>(ranks.rank()) == first)
        std::fprintf(stderr,
                     "hwsplit: MPI_Comm_split_type: rank %zu asked for %s but rank %zu for %s, so "
                     "every rank gets MPI_COMM_NULL; pass the same resource on all ranks\n",
                     first, subject_in_words(met.claims()[first]), other,
                     subject_in_words(met.claims()[other]));
    else if (met.claims()[static_cast<std::size_t>(ranks.rank())].how != opal::rule::absent)
        explain(ranks.rank(), "gets MPI_COMM_NULL since the ranks asked for different resources");
}

} // namespace

owned_comm split_type(MPI_Comm comm, int type, int key, MPI_Info info, const void* destination) {
    const assembly ranks(comm);
    const bool guided =
        type == HWSPLIT_COMM_TYPE_HW_GUIDED || type == HWSPLIT_COMM_TYPE_RESOURCE_GUIDED;
    const bool unguided = type == HWSPLIT_COMM_TYPE_HW_UNGUIDED;
    std::vector<const opal::instance*> path;

    const request own = prepare(type, key, [&](request& filling) {
        require_pointer(destination, "newcomm");
        if (type == MPI_UNDEFINED)
            return;
        // What the base makes from an intra-communicator is final, and has its hints from the base.
        split_info keys(guided || unguided || ranks.is_inter() ? info : MPI_INFO_NULL);
        filling.hints = std::move(keys.hints);
        if (guided)
            claim_guided(filling, ranks, type, keys);
        else if (unguided)
            path = claim_unguided(filling, scope_of(keys));
        else
            delegate(filling, type, info, 0);
    });

    const meeting met(ranks, own);
    if (met.groups().objection() == opal::dispute::different_subjects)
        warn_of_different_resources(ranks, met);
    owned_comm group = met.form_group();
    if (group && unguided && info != MPI_INFO_NULL) {
        const std::size_t depth = met.groups().depth();
        const auto used = depth == 0 ? opal::resource::machine : opal::name_in_path(path, depth);
        check(PMPI_Info_set(info, resource_key, opal::uri_of(used)));
    }
    return group;
}

} // namespace hwsplit::ompi
