// Libraries that the program has loaded and that hwsplit does not link.
#pragma once

#include <dlfcn.h>

#include <memory>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

class loaded_library {
public:
    // Those whose file name starts with `stem`, even if loaded RTLD_LOCAL.
    static std::vector<loaded_library> named(std::string_view stem);

    // A number that changes whenever a library is loaded or unloaded.
    static unsigned long long generation();

    const char* path() const;

    // From this library or one that it needs; null if neither has it.
    template <class Function>
    Function* find(const char* symbol) const {
        return reinterpret_cast<Function*>(dlsym(handle_.get(), symbol));
    }

private:
    explicit loaded_library(void* handle) : handle_(handle) {}

    struct release {
        void operator()(void* handle) const { dlclose(handle); }
    };
    std::unique_ptr<void, release> handle_;
};

} // namespace hwsplit::opal
