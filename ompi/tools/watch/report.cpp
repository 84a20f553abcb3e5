// watch-report.so: the report, from inside the watched program as it calls MPI_Finalize.
#include "ompi/base/base.hpp"
#include "ompi/report/gather.hpp"
#include "ompi/runtime/error.hpp"
#include "ompi/tools/error_line.hpp"
#include "ompi/tools/report_request.hpp"
#include "ompi/tools/watch/interface.h"
#include "ompi/tools/whole_job.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/placement/activity.hpp"
#include "opal/text/text.hpp"

#include <hwsplit/config.h>
#include <unistd.h>

#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstring>
#include <span>

namespace hwsplit::tool {
namespace {

// Keeps the report from raising the program's floating-point traps and signals or calling its error
// handler, and the program's locale out of the report.
class isolation {
public:
    isolation() {
        std::feholdexcept(&floating_point_);
        std::fesetround(FE_TONEAREST);
        sigemptyset(&write_signals_);
        sigaddset(&write_signals_, SIGPIPE);
        sigaddset(&write_signals_, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &write_signals_, &blocked_);
        PMPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler_);
        PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    }
    isolation(const isolation&) = delete;
    isolation& operator=(const isolation&) = delete;
    ~isolation() {
        PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler_);
        PMPI_Errhandler_free(&handler_);
        const timespec at_once{};
        while (sigtimedwait(&write_signals_, nullptr, &at_once) > 0) {
        }
        pthread_sigmask(SIG_SETMASK, &blocked_, nullptr);
        std::fesetenv(&floating_point_);
        uselocale(programs_locale_);
        if (plain_locale_ != nullptr)
            freelocale(plain_locale_);
    }

private:
    locale_t plain_locale_ = newlocale(LC_ALL_MASK, "C", nullptr);
    locale_t programs_locale_ = uselocale(plain_locale_);
    std::fenv_t floating_point_{};
    sigset_t write_signals_{};
    sigset_t blocked_{};
    MPI_Errhandler handler_ = MPI_ERRHANDLER_NULL;
};

opal::thread_record record_of(const ended_thread& thread) {
    opal::thread_record record;
    record.name = thread.name;
    record.cpus = opal::cpu_set::from_mask(thread.cpus);
    record.cpu_time = thread.cpu_time;
    if (thread.wait_time >= 0)
        record.wait_time = thread.wait_time;
    record.voluntary_switches = thread.voluntary_switches;
    record.involuntary_switches = thread.involuntary_switches;
    record.started = thread.started;
    record.ended = thread.ended;
    record.main_thread_time = thread.main_thread_time;
    return record;
}

std::uint64_t total(const opal::resident_memory& memory) {
    std::uint64_t sum = 0;
    for (const auto& [node, bytes] : memory)
        sum += bytes;
    return sum;
}

opal::activity activity_of(const watch_notes& notes) {
    std::vector<opal::thread_record> ended;
    for (const ended_thread& thread : std::span(notes.threads, notes.thread_count))
        ended.push_back(record_of(thread));
    opal::activity observed = opal::activity_at_end(std::move(ended));
    // The later reading is the better one, unless memory has been freed.
    if (notes.numa_maps != nullptr)
        if (auto earlier = opal::parse_numa_maps(notes.numa_maps);
            total(earlier) > total(observed.memory) / 10 * 11)
            observed.memory = std::move(earlier);
    return observed;
}

// A blocking call would spin, and take time from ranks that are still at work on the same core.
void wait_for_all_ranks() {
    MPI_Request request = MPI_REQUEST_NULL;
    ompi::check(PMPI_Ibarrier(MPI_COMM_WORLD, &request));
    for (int done = 0; done == 0; usleep(200))
        ompi::check(PMPI_Test(&request, &done, MPI_STATUS_IGNORE));
}

opal::placement gather(const watch_notes& notes) {
    // Read before the wait, which is none of the program's doing.
    opal::activity observed;
    std::exception_ptr fault;
    try {
        observed = activity_of(notes);
    } catch (...) {
        fault = std::current_exception();
    }
    wait_for_all_ranks();
    return ompi::gather_placement(MPI_COMM_WORLD, [&] {
        if (fault)
            std::rethrow_exception(fault);
        return std::move(observed);
    });
}

// The run cannot be repeated cheaply, so a file that fails does not cost the text.
void print_report(const opal::placement& job, report_request request) {
    try {
        write_report(job, request, stderr);
    } catch (const std::system_error& error) {
        print_error(error);
        request.save.reset();
        request.svg.reset();
        write_report(job, request, stderr);
    }
}

bool is_first_of_launcher() {
    return opal::this_launcher().rank().value_or(0) == 0;
}

// A release may have the file name of the one that hwsplit was built for, and yet differ.
bool has_another_release() {
    std::string version(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    PMPI_Get_library_version(version.data(), &length);
    version.resize(std::strcspn(version.c_str(), ",\n"));
    if (!ompi::base::is_another_release(version))
        return false;
    if (is_first_of_launcher())
        std::fprintf(stderr, WATCH_ANOTHER_MPI, opal::printable(version).c_str(), HWSPLIT_BASE_MPI);
    return true;
}

void report(const watch_notes& notes) {
    if (has_another_release() || !ompi::base::world_is_active())
        return;
    const isolation from_the_program;
    if (const auto cause = why_not_the_whole_job()) {
        if (is_first_of_launcher())
            std::fprintf(stderr, WATCH_NO_REPORT "%s\n", cause->c_str());
        return;
    }
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    try {
        const opal::placement job = gather(notes);
        if (rank == 0)
            print_report(job, read_request(notes.options));
    } catch (const std::exception& error) {
        if (rank == 0)
            print_error(error, WATCH_NO_REPORT);
    }
}

} // namespace
} // namespace hwsplit::tool

void hwsplit_watch_report(const watch_notes* notes) try {
    hwsplit::tool::report(*notes);
} catch (const std::exception& error) {
    hwsplit::tool::print_error(error, WATCH_NO_REPORT);
}
