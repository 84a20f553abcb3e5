#include "ompi/communicator/request.hpp"

namespace hwsplit::ompi {

std::string processor_name() {
    std::array<char, MPI_MAX_PROCESSOR_NAME + 1> name;
    int length = 0;
    check(PMPI_Get_processor_name(name.data(), &length));
    return {name.data(), static_cast<std::size_t>(length)};
}

opal::node_id own_node() {
    return opal::this_node();
}

} // namespace hwsplit::ompi
