// Whole files. Errors are std::runtime_error, with the path and the cause.
#pragma once

#include <string>
#include <string_view>

namespace hwsplit::opal {

std::string read_file(const std::string& path, std::size_t byte_limit);

// Whatever happens, the path has either what it had or all of `contents`.
void replace_file(const std::string& path, std::string_view contents);

} // namespace hwsplit::opal
