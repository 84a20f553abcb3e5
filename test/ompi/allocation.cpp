// Allocations that fail on request: C++'s, and the CPU sets that hwsplit asks hwloc for.
#include "test/ompi/job.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <new>

namespace {

struct plan {
    bool armed;
    long remaining;
    bool lasting;
    bool struck;
};
thread_local plan failure;

bool refuses() {
    if (!failure.armed || failure.remaining-- > 0 || (failure.struck && !failure.lasting))
        return false;
    failure.struck = true;
    return true;
}

bool called_by_hwsplit(void* return_address) {
    Dl_info caller{};
    return failure.armed && dladdr(return_address, &caller) != 0 &&
           std::string_view(caller.dli_fname).contains("libhwsplit");
}

} // namespace

bool test::with_failing_allocation(long nth, bool lasting, const std::function<void()>& body) {
    failure = {true, nth, lasting, false};
    body();
    failure.armed = false;
    return failure.struck;
}

#pragma GCC visibility push(default)
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return refuses() ? nullptr : std::malloc(size);
}
void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow))
        return block;
    throw std::bad_alloc();
}
void operator delete(void* block) noexcept {
    std::free(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}

hwloc_bitmap_t hwloc_bitmap_alloc() {
    static const auto real = reinterpret_cast<hwloc_bitmap_t (*)()>(dlsym(RTLD_NEXT, __func__));
    return called_by_hwsplit(__builtin_return_address(0)) && refuses() ? nullptr : real();
}
#pragma GCC visibility pop
