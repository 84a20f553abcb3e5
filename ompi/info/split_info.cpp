#include "ompi/info/split_info.hpp"

#include "ompi/runtime/error.hpp"

#include <array>
#include <string_view>

namespace hwsplit::ompi {

split_info::split_info(MPI_Info info) {
    int count = 0;
    if (info != MPI_INFO_NULL)
        check(PMPI_Info_get_nkeys(info, &count));
    for (int number = 0; number < count; ++number) {
        std::array<char, MPI_MAX_INFO_KEY + 1> key;
        std::array<char, MPI_MAX_INFO_VAL + 1> value;
        int found = 0;
        check(PMPI_Info_get_nthkey(info, number, key.data()));
        check(PMPI_Info_get(info, key.data(), MPI_MAX_INFO_VAL, value.data(), &found));
        const std::string_view name = key.data();
        if (name == resource_key)
            resource = value.data();
        else if (name == process_set_key)
            process_set = value.data();
        else if (name == scope_key)
            scope = value.data();
        else
            set_key(hints, key.data(), value.data());
    }
}

void set_key(owned_info& info, const char* key, const char* value) {
    if (!info)
        check(PMPI_Info_create(info.out()));
    check(PMPI_Info_set(info.get(), key, value));
}

} // namespace hwsplit::ompi
