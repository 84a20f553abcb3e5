// Owners of MPI handles.
//
// Communicators and groups are made and freed under their MPI_ names, so that profilers and
// checkers know the handles that a program gets. All else uses PMPI_ names and stays unseen.
#pragma once

#include <mpi.h>

#include <utility>

namespace hwsplit::ompi {

template <class Kind>
class owned {
public:
    using handle = decltype(Kind::null());

    owned() = default;
    owned(owned&& other) noexcept : handle_(other.release()) {}
    owned& operator=(owned&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~owned() {
        if (*this)
            Kind::dispose(handle_);
    }

    explicit operator bool() const { return handle_ != Kind::null(); }
    handle get() const { return handle_; }
    // For an MPI call to fill, while this owns nothing.
    handle* out() { return &handle_; }
    // The same for a call that can fail, and may then leave a handle that must not be freed.
    template <class Make>
    void make(Make fill) {
        handle made = Kind::null();
        fill(&made);
        handle_ = made;
    }
    handle release() { return std::exchange(handle_, Kind::null()); }

private:
    handle handle_ = Kind::null();
};

// MPICH's handles are all int, so the type of a handle cannot tell its kind.
struct comm_kind {
    static MPI_Comm null() { return MPI_COMM_NULL; }
    static void dispose(MPI_Comm& comm) { MPI_Comm_free(&comm); }
};

struct group_kind {
    static MPI_Group null() { return MPI_GROUP_NULL; }
    static void dispose(MPI_Group& group) {
        if (group != MPI_GROUP_EMPTY)
            MPI_Group_free(&group);
    }
};

struct info_kind {
    static MPI_Info null() { return MPI_INFO_NULL; }
    static void dispose(MPI_Info& info) { PMPI_Info_free(&info); }
};

struct errhandler_kind {
    static MPI_Errhandler null() { return MPI_ERRHANDLER_NULL; }
    static void dispose(MPI_Errhandler& handler) { PMPI_Errhandler_free(&handler); }
};

struct datatype_kind {
    static MPI_Datatype null() { return MPI_DATATYPE_NULL; }
    static void dispose(MPI_Datatype& type) { PMPI_Type_free(&type); }
};

struct op_kind {
    static MPI_Op null() { return MPI_OP_NULL; }
    static void dispose(MPI_Op& op) { PMPI_Op_free(&op); }
};

using owned_comm = owned<comm_kind>;
using owned_group = owned<group_kind>;
using owned_info = owned<info_kind>;
using owned_errhandler = owned<errhandler_kind>;
using owned_datatype = owned<datatype_kind>;
using owned_op = owned<op_kind>;

} // namespace hwsplit::ompi
