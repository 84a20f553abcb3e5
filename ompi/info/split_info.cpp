#include "ompi/info/split_info.hpp"

#include "ompi/base/base.hpp"
#include "ompi/runtime/error.hpp"

#include <array>

namespace hwsplit::ompi {

split_info::split_info(MPI_Info info) {
    const std::array keys{std::pair(resource_key, &resource),
                          std::pair(process_set_key, &process_set), std::pair(scope_key, &scope)};
    int unread = 0;
    if (info != MPI_INFO_NULL)
        check(PMPI_Info_get_nkeys(info, &unread));
    for (const auto& [key, value] : keys) {
        if (unread > 0)
            check(base::read_info(info, key, *value));
        unread -= value->has_value() ? 1 : 0;
    }
    if (unread == 0)
        return;
    // A copy, since MPI_INFO_ENV has values that MPI_Info_set refuses as too long or empty.
    check(PMPI_Info_dup(info, hints.out()));
    for (const auto& [key, value] : keys)
        if (value->has_value())
            check(PMPI_Info_delete(hints.get(), key));
}

} // namespace hwsplit::ompi
