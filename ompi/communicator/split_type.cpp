#include "ompi/communicator/split_type.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "ompi/info/split_info.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/launcher/pmix.hpp"
#include "opal/launcher/process_set.hpp"
#include "opal/text/text.hpp"

#include <hwsplit/config.h>

namespace hwsplit::ompi {
namespace {

using opal::split_rule;

operation operation_of(int type) {
    switch (type) {
    case HWSPLIT_COMM_TYPE_HW_GUIDED:
        return operation::hw_guided;
    case HWSPLIT_COMM_TYPE_RESOURCE_GUIDED:
        return operation::resource_guided;
    case HWSPLIT_COMM_TYPE_HW_UNGUIDED:
        return operation::hw_unguided;
    default:
        return operation::base_split;
    }
}

opal::scope scope_of(const split_info& keys) {
    if (!keys.scope || opal::folded(*keys.scope) == "process")
        return opal::scope::process;
    if (opal::folded(*keys.scope) == "thread")
        return opal::scope::thread;
    throw std::invalid_argument(std::string(scope_key) + " is " + opal::in_quotes(*keys.scope) +
                                "; it can be process or thread");
}

void delegate(call_input& input, int type, MPI_Info info, std::uint64_t argument) {
    require_base_split();
    input.rule = split_rule::delegated;
    input.argument = argument;
    input.base_type = type;
    input.base_info = info;
}

void split_by_resource(call_input& input, const std::string& value, owned_info& base_info) {
    if (const auto type = opal::find_resource(value)) {
        input.type = *type;
        input.locate_in(*type);
        return;
    }
    const std::string name = opal::folded(value);
    if (name == shared_memory) {
        delegate(input, MPI_COMM_TYPE_SHARED, input.hints.get(), opal::digest(name));
    } else if (base::knows_resource(name)) {
        check(input.hints ? PMPI_Info_dup(input.hints.get(), base_info.out())
                          : PMPI_Info_create(base_info.out()));
        check(PMPI_Info_set(base_info.get(), resource_key, name.c_str()));
        delegate(input, HWSPLIT_COMM_TYPE_HW_GUIDED, base_info.get(), opal::digest(name));
    } else {
        input.rule = split_rule::no_resource;
        input.null_reason = "asked for the unknown resource " + opal::in_quotes(value) +
                            "; MPI_Get_hw_resource_info lists the known ones";
    }
}

void join_set(call_input& input, const std::string& identity, bool spans_nodes) {
    input.argument = opal::digest(identity);
    input.flags = opal::in_set | (spans_nodes ? opal::set_spans_nodes : 0);
}

// A resource has one set for each instance.
void join_instance_set(call_input& input, opal::resource type) {
    input.type = type;
    input.locate_in(type);
    if (!opal::is_network(type))
        join_set(input, opal::uri_of(type), false);
    else if (const std::string path = opal::this_network_location().path(type); !path.empty())
        join_set(input, opal::uri_of(type) + (" " + path), true);
}

void split_by_process_set(call_input& input, const parent_comm& parent, const std::string& value) {
    const std::string name = opal::folded(value);
    // A launcher's set may well be called "node", so only a URI names a resource here.
    const bool is_uri = name.contains("://");
    input.rule = split_rule::by_set;
    if (parent.get() == MPI_COMM_WORLD || parent.get() == MPI_COMM_SELF)
        input.null_reason = "named a process set, but the communicator does not derive from a "
                            "session; make it with MPI_Comm_create_from_group";
    else if (name == "mpi://world")
        join_set(input, "world " + opal::this_launcher().job_name(), true);
    else if (name == "mpix://shared")
        join_set(input, "shared " + opal::this_launcher().job_name(), false);
    else if (name == "mpi://self")
        join_set(input, "self " + std::to_string(parent.rank()), true);
    else if (const auto type = opal::find_resource(name); type && is_uri)
        join_instance_set(input, *type);
    else if (const auto set = opal::match_process_set(value, opal::launcher_process_sets()))
        join_set(input, "set " + *set, true);
    else
        input.null_reason = "is in no process set called " + opal::in_quotes(value) +
                            "; Open MPI 5's mpirun makes one with --pset";
}

void split_guided(call_input& input, const parent_comm& parent, int type, const split_info& keys,
                  owned_info& base_info) {
    // The standard gives HW_GUIDED no process sets, and so no reason to refuse the key.
    const bool names_set = keys.process_set && type == HWSPLIT_COMM_TYPE_RESOURCE_GUIDED;
    if (keys.resource && names_set)
        throw std::invalid_argument(std::string("the info has both ") + resource_key + " and " +
                                    process_set_key + "; pass one of them");
    if (keys.resource) {
        split_by_resource(input, *keys.resource, base_info);
    } else if (names_set) {
        split_by_process_set(input, parent, *keys.process_set);
    } else {
        input.rule = split_rule::no_resource;
        input.null_reason = std::string("named no resource; set the info key ") + resource_key;
    }
}

const char* resource_in_words(const opal::split_record& record) {
    switch (record.rule) {
    case split_rule::guided:
        return opal::uri_of(record.type());
    case split_rule::by_set:
        return "a process set";
    case split_rule::delegated:
        return record.argument == opal::digest(shared_memory) ? shared_memory
                                                              : "one of the MPI's own resources";
    default:
        return "no known resource";
    }
}

// Programs rely on this not being fatal, so the line is all that shows their mistake.
void warn_of_different_resources(const parent_comm& parent, const opal::agreement& agreed) {
    if (parent.rank() == agreed.first().rank)
        std::fprintf(stderr,
                     "hwsplit: MPI_Comm_split_type: rank %d asked for %s but rank %d for %s, so "
                     "every rank gets MPI_COMM_NULL; pass the same resource on all ranks\n",
                     agreed.first().rank, resource_in_words(agreed.first().record),
                     agreed.cause().rank, resource_in_words(agreed.cause().record));
    else
        explain(parent.get(),
                [] { return "gets MPI_COMM_NULL since the ranks asked for different resources"; });
}

} // namespace

void require_base_split() {
    if (base::own_split_type() == nullptr)
        throw mpi_error(MPI_ERR_OTHER, "cannot find the MPI's own MPI_Comm_split_type; hwsplit "
                                       "needs the MPI as a shared library");
}

owned_comm split_type(MPI_Comm comm, int type, int key, MPI_Info info, const void* destination) {
    const parent_comm parent(comm);
    const operation kind = operation_of(type);
    owned_info base_info;
    const collective_call call(parent, kind, [&](call_input& input) {
        require_pointer(destination, "newcomm");
        input.key = key;
        if (type == MPI_UNDEFINED) {
            input.rule = split_rule::undefined;
            return;
        }
        // What the base makes from an intra-communicator is final, and has its hints from the base.
        split_info keys(kind != operation::base_split || parent.is_inter() ? info : MPI_INFO_NULL);
        input.hints = std::move(keys.hints);
        if (kind == operation::base_split)
            return delegate(input, type, info, static_cast<std::uint64_t>(type));
        input.extent = scope_of(keys);
        if (kind != operation::hw_unguided)
            return split_guided(input, parent, type, keys, base_info);
        input.rule = split_rule::unguided;
        input.needs_binding = true;
    });

    // A rank that passed MPI_UNDEFINED goes by the others' type.
    if (call.agreed().first().record.operation == static_cast<int>(operation::base_split))
        call.require_equal_arguments("split types");
    if (call.agreed().gravest_conflict() != opal::conflict::none && type != MPI_UNDEFINED)
        warn_of_different_resources(parent, call.agreed());
    owned_comm group = call.split();
    if (group && kind == operation::hw_unguided && info != MPI_INFO_NULL)
        check(PMPI_Info_set(info, resource_key,
                            opal::uri_of(call.where().name_at(call.agreed().parting_depth()))));
    return group;
}

} // namespace hwsplit::ompi
