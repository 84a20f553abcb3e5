// The subroutines of the Fortran modules, which hold only interfaces.
#include "ompi/mpi/fortran/linkage.hpp"

#include <hwsplit.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <vector>

using hwsplit::fortran::finish;
using handle = const MPI_Fint*;

namespace {

// Fortran strings as C takes them. Without memory they are null, which fails on every rank.
class strings {
public:
    strings(const char* characters, std::size_t length, int count = 1) noexcept {
        try {
            for (int index = 0; index < count; ++index, characters += length)
                texts_.emplace_back(characters, length);
            for (const std::string& text : texts_)
                pointers_.push_back(text.c_str());
        } catch (const std::bad_alloc&) {
            pointers_.clear();
        }
    }

    const char* const* all() const { return pointers_.empty() ? nullptr : pointers_.data(); }
    const char* first() const { return pointers_.empty() ? nullptr : pointers_[0]; }

private:
    std::vector<std::string> texts_;
    std::vector<const char*> pointers_;
};

template <class Call>
void give_comm(MPI_Fint* output, MPI_Fint* ierror, Call call) {
    MPI_Comm comm = MPI_COMM_NULL;
    finish(ierror, call(&comm));
    *output = MPI_Comm_c2f(comm);
}

} // namespace

FORTRAN_SUBROUTINE(hwsplit_get_hw_resource_info, (MPI_Fint * hw_info, MPI_Fint* ierror)) {
    hwsplit::fortran::give_info(hwsplit_get_hw_resource_info, hw_info, ierror);
}

FORTRAN_SUBROUTINE(hwsplit_comm_split_type, (handle comm, const int* split_type, const int* key,
                                             handle info, MPI_Fint* newcomm, MPI_Fint* ierror)) {
    give_comm(newcomm, ierror, [&](MPI_Comm* result) {
        return hwsplit_comm_split_type(MPI_Comm_f2c(*comm), *split_type, *key, MPI_Info_f2c(*info),
                                       result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_comm_split, (handle comm, const char* resources, const int* key,
                                        MPI_Fint* local, MPI_Fint* ierror, std::size_t length)) {
    give_comm(local, ierror, [&](MPI_Comm* result) {
        return hwsplit_comm_split(MPI_Comm_f2c(*comm), strings(resources, length).first(), *key,
                                  result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_comm_descend,
                   (handle comm, const int* key, MPI_Fint* local, MPI_Fint* ierror)) {
    give_comm(local, ierror, [&](MPI_Comm* result) {
        return hwsplit_comm_descend(MPI_Comm_f2c(*comm), *key, result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_comm_leaders,
                   (handle comm, handle local, MPI_Fint* leaders, MPI_Fint* ierror)) {
    give_comm(leaders, ierror, [&](MPI_Comm* result) {
        return hwsplit_comm_leaders(MPI_Comm_f2c(*comm), MPI_Comm_f2c(*local), result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_comm_peers,
                   (handle comm, handle local, MPI_Fint* peers, MPI_Fint* ierror)) {
    give_comm(peers, ierror, [&](MPI_Comm* result) {
        return hwsplit_comm_peers(MPI_Comm_f2c(*comm), MPI_Comm_f2c(*local), result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_comm_index,
                   (handle comm, handle local, int* index, int* count, MPI_Fint* ierror)) {
    finish(ierror, hwsplit_comm_index(MPI_Comm_f2c(*comm), MPI_Comm_f2c(*local), index, count));
}

FORTRAN_SUBROUTINE(hwsplit_locate, (const char* resource, int* index, int* count, MPI_Fint* ierror,
                                    std::size_t length)) {
    finish(ierror, hwsplit_locate(strings(resource, length).first(), index, count));
}

FORTRAN_SUBROUTINE(hwsplit_describe, (const char* resource, int* os_index, long long* bytes,
                                      MPI_Fint* ierror, std::size_t length)) {
    finish(ierror, hwsplit_describe(strings(resource, length).first(), os_index, bytes));
}

FORTRAN_SUBROUTINE(hwsplit_share, (handle comm, const char* resource, int* count, MPI_Fint* ierror,
                                   std::size_t length)) {
    finish(ierror, hwsplit_share(MPI_Comm_f2c(*comm), strings(resource, length).first(), count));
}

FORTRAN_SUBROUTINE(hwsplit_win_allocate_shared,
                   (handle comm, const char* resources, const MPI_Aint* bytes, void* base,
                    MPI_Fint* local, MPI_Fint* win, MPI_Fint* ierror, std::size_t length)) {
    MPI_Win window = MPI_WIN_NULL;
    give_comm(local, ierror, [&](MPI_Comm* result) {
        return hwsplit_win_allocate_shared(MPI_Comm_f2c(*comm), strings(resources, length).first(),
                                           *bytes, base, result, &window);
    });
    *win = MPI_Win_c2f(window);
}

// A false logical is an int of 0, and an absent `mesh` a null pointer.
FORTRAN_SUBROUTINE(hwsplit_cart_create,
                   (handle comm, const int* ndims, int* dims, const int* periods,
                    const double* mesh, MPI_Fint* cart, MPI_Fint* ierror)) {
    give_comm(cart, ierror, [&](MPI_Comm* result) {
        return hwsplit_cart_create(MPI_Comm_f2c(*comm), *ndims, dims, periods, mesh, result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_cart_traffic,
                   (handle cart, const char* resource, const double* mesh, double* total,
                    double* most, MPI_Fint* ierror, std::size_t length)) {
    finish(ierror, hwsplit_cart_traffic(MPI_Comm_f2c(*cart), strings(resource, length).first(),
                                        mesh, total, most));
}

FORTRAN_SUBROUTINE(hwsplit_device_assign,
                   (handle comm, const int* count, const char* devices, int* chosen,
                    MPI_Fint* sharers, MPI_Fint* ierror, std::size_t length)) {
    give_comm(sharers, ierror, [&](MPI_Comm* result) {
        return hwsplit_device_assign(MPI_Comm_f2c(*comm), *count,
                                     strings(devices, length, *count).all(), chosen, result);
    });
}

FORTRAN_SUBROUTINE(hwsplit_report, (handle comm, MPI_Fint* ierror)) {
    finish(ierror, hwsplit_report(MPI_Comm_f2c(*comm), nullptr));
}

FORTRAN_SUBROUTINE(hwsplit_version, (int* major, int* minor, int* patch, MPI_Fint* ierror)) {
    finish(ierror, hwsplit_version(major, minor, patch));
}

FORTRAN_SUBROUTINE(hwsplit_last_error,
                   (char* text, int* used, MPI_Fint* ierror, std::size_t length)) {
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    finish(ierror, hwsplit_last_error(cause.data(), used));
    *used = std::min(*used, static_cast<int>(length));
    std::fill(std::copy_n(cause.data(), *used, text), text + length, ' ');
}
