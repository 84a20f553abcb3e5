#include "ompi/report/report.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/report/gather.hpp"
#include "opal/render/render.hpp"
#include "opal/render/terminal.hpp"

namespace hwsplit::ompi {

void print_report(MPI_Comm comm, std::FILE* stream) {
    const opal::placement job = gather_placement(comm, opal::activity_so_far);
    run_and_agree(comm, [&] {
        if (job.ranks.empty())
            return;
        opal::report_options options;
        options.colour = opal::wants_colour(stream);
        opal::print(stream, opal::render_text(opal::analysis(job, opal::allowed_codes()), options));
    });
}

} // namespace hwsplit::ompi
