// Whole files. Errors are std::runtime_error, with the path and the cause.
#pragma once

#include <string>
#include <string_view>

namespace hwsplit::opal {

std::string read_file(const std::string& path, std::size_t byte_limit);

// A failure leaves a file as it was. What this process has open for writing, as /dev/stdout names
// it, is written through that descriptor, so that a log keeps its contents.
void replace_file(const std::string& path, std::string_view contents);

// Throws what replace_file would, as far as that shows without writing.
void require_writable(const std::string& path);

// Whether replacing `output` would destroy `other`, which need not exist yet.
bool would_overwrite(const std::string& output, const std::string& other);

} // namespace hwsplit::opal
