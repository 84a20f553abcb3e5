// Which programs the loader preloads into. Part of the command and of watch-preload.so, where it
// may run in a signal handler.
#include "ompi/tools/watch/interface.h"

#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char* judge_headers(int file) {
    ElfW(Ehdr) header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return nullptr;
    if (header.e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32))
        return WATCH_NO_REPORT "the program is built for another word size than hwsplit\n";
    for (uint64_t index = 0; index < header.e_phnum; ++index) {
        ElfW(Phdr) segment;
        const off_t offset = (off_t)(header.e_phoff + index * header.e_phentsize);
        if (pread(file, &segment, sizeof segment, offset) == sizeof segment &&
            segment.p_type == PT_INTERP)
            return nullptr;
    }
    return WATCH_NO_REPORT "the program is statically linked; link it dynamically, or call "
                           "hwsplit_report\n";
}

const char* why_not_preloadable(const char* path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return nullptr;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    const char* line = judge_headers(file);
    close(file);
    return line;
}
