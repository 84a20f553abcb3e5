#include "ompi/info/resource_info.hpp"

#include "ompi/base/base.hpp"
#include "ompi/runtime/error.hpp"
#include "opal/binding/binding.hpp"
#include "opal/binding/node.hpp"

#include <atomic>
#include <cstdio>
#include <mutex>

namespace hwsplit::ompi {
namespace {

// Null for a type that gets no key.
using answer = std::array<const char*, opal::resource_count>;

// A local call invokes no handler, and few programs look at its code, so this is also printed.
opal::network_location checked_network_location() try {
    return opal::this_network_location();
} catch (const std::invalid_argument& mistake) {
    static std::atomic_flag told;
    if (!told.test_and_set())
        std::fprintf(stderr, "hwsplit: %s\n", mistake.what());
    throw;
}

answer current_answer() {
    answer values{};
    const opal::observation seen = opal::observe();
    if (seen.binding)
        for (const opal::resource type : opal::node_resources)
            if (!seen.layout->instances(type).empty())
                values[opal::index_of(type)] = seen.enclosing(type) != nullptr ? "true" : "false";
    const opal::network_location network = checked_network_location();
    for (const opal::resource type : opal::network_resources)
        if (seen.binding && !network.path(type).empty())
            values[opal::index_of(type)] = "true";
    return values;
}

owned_info info_of(const answer& values) {
    owned_info info;
    check(PMPI_Info_create(info.out()));
    for (const opal::resource type : opal::all_resources)
        if (const char* value = values[opal::index_of(type)])
            check(PMPI_Info_set(info.get(), opal::uri_of(type), value));
    return info;
}

// The last answer, kept as an info: copying one in place of filling one saves a fifth of a query on
// Open MPI 5, and a twentieth elsewhere. MPI_Finalize frees it, through an attribute of
// MPI_COMM_SELF. Sessions offer no such hook, and go without.
class prepared_info {
public:
    owned_info copy_for(const answer& values) {
        const std::lock_guard lock(mutex_);
        if (stage_ == stage::finalized || !base::world_is_active())
            return info_of(values);
        if (stage_ == stage::unused)
            await_finalize();
        if (info_ == MPI_INFO_NULL || values != values_) {
            owned_info outdated;
            *outdated.out() = std::exchange(info_, info_of(values).release());
            values_ = values;
        }
        owned_info copy;
        check(PMPI_Info_dup(info_, copy.out()));
        return copy;
    }

private:
    void await_finalize() {
        int keyval = MPI_KEYVAL_INVALID;
        check(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &keyval, nullptr));
        check(PMPI_Comm_set_attr(MPI_COMM_SELF, keyval, this));
        stage_ = stage::awaiting_finalize;
        check(PMPI_Comm_free_keyval(&keyval));
    }

    static int on_finalize(MPI_Comm /*comm*/, int /*keyval*/, void* attribute, void* /*state*/) {
        auto& self = *static_cast<prepared_info*>(attribute);
        const std::lock_guard lock(self.mutex_);
        self.stage_ = stage::finalized;
        return self.info_ != MPI_INFO_NULL ? PMPI_Info_free(&self.info_) : MPI_SUCCESS;
    }

    enum class stage { unused, awaiting_finalize, finalized };

    std::mutex mutex_;
    stage stage_ = stage::unused;
    answer values_{};
    MPI_Info info_ = MPI_INFO_NULL;
};

} // namespace

owned_info resource_info() {
    if (!base::can_create_info())
        throw mpi_error(MPI_ERR_OTHER, "this MPI has infos only between MPI_Init and MPI_Finalize");
    static prepared_info prepared;
    return prepared.copy_for(current_answer());
}

position locate(std::string_view resource) {
    const opal::resource type = opal::parse_resource(resource);
    if (type == opal::resource::machine)
        return {0, 1};
    if (opal::is_network(type))
        return checked_network_location().path(type).empty() ? position() : position{0, 1};
    const opal::observation seen = opal::observe();
    if (seen.layout == nullptr)
        return {};
    const auto all = seen.layout->instances(type);
    const opal::instance* own = seen.enclosing(type);
    return {own != nullptr ? static_cast<int>(own - all.data()) : MPI_UNDEFINED,
            static_cast<int>(all.size())};
}

description describe(std::string_view resource) {
    const opal::resource type = opal::parse_resource(resource);
    const opal::observation seen = opal::is_network(type) ? opal::observation() : opal::observe();
    const opal::instance* own = seen.enclosing(type);
    if (own == nullptr)
        return {};
    return {own->os_index >= 0 ? own->os_index : MPI_UNDEFINED, static_cast<long long>(own->bytes)};
}

} // namespace hwsplit::ompi
