/* hwsplit: hardware queries and splits for any MPI. See hwsplit(7).
 *
 * Every function returns an MPI error code. A communicator or info that it returns belongs to the
 * caller. One that takes a communicator is collective over it, and reports errors through its
 * handler. */
#ifndef HWSPLIT_H
#define HWSPLIT_H

#include <hwsplit/config.h>
#include <mpi.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* MPI_Get_hw_resource_info and MPI_Comm_split_type, under names that a library may use. */
int hwsplit_get_hw_resource_info(MPI_Info* hw_info);
int hwsplit_comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info,
                            MPI_Comm* newcomm);

/* Splits by the first of `resources`, such as "NUMANode,Machine", that every rank is in. */
int hwsplit_comm_split(MPI_Comm comm, const char* resources, int key, MPI_Comm* local);

/* The next level down, from the network to the CPU. Every rank gets a group, if only its own. */
int hwsplit_comm_descend(MPI_Comm comm, int key, MPI_Comm* local);

/* `local` was split from `comm`, or is MPI_COMM_NULL. These join the rank 0 of each group, join the
 * ranks that have the same rank in their group, and number the groups. */
int hwsplit_comm_leaders(MPI_Comm comm, MPI_Comm local, MPI_Comm* leaders);
int hwsplit_comm_peers(MPI_Comm comm, MPI_Comm local, MPI_Comm* peers);
int hwsplit_comm_index(MPI_Comm comm, MPI_Comm local, int* index, int* count);

/* Which of this node's instances of `resource` the process is in, or MPI_UNDEFINED. */
int hwsplit_locate(const char* resource, int* index, int* count);

/* The kernel's number of that instance, and its memory or cache size; or MPI_UNDEFINED and 0. */
int hwsplit_describe(const char* resource, int* os_index, long long* bytes);

/* This rank's share, at least 1, of the instances that it can run on: how many threads to start. */
int hwsplit_share(MPI_Comm comm, const char* resource, int* count);

/* One table of `bytes` for each group of hwsplit_comm_split, which all of the group's ranks can
 * map. `base` is the address of a pointer, as in MPI_Win_allocate_shared. */
int hwsplit_win_allocate_shared(MPI_Comm comm, const char* resources, MPI_Aint bytes, void* base,
                                MPI_Comm* local, MPI_Win* win);

/* A Cartesian communicator whose neighbours are near. Entries of `dims` that are 0 are chosen.
 * `mesh` is the size of the whole problem in each dimension, or null. */
int hwsplit_cart_create(MPI_Comm comm, int ndims, int dims[], const int periods[],
                        const double mesh[], MPI_Comm* cart);

/* The weight of the faces that cross instances of `resource`: in all, and for the worst instance.
 */
int hwsplit_cart_traffic(MPI_Comm cart, const char* resource, const double mesh[], double* total,
                         double* most);

/* Chooses among `devices`, PCI addresses such as "0000:c1:00.0", for balance and then nearness. */
int hwsplit_device_assign(MPI_Comm comm, int count, const char* const devices[], int* chosen,
                          MPI_Comm* sharers);

/* Rank 0 prints the report of hwsplit(1) for the ranks of `comm`. A null `stream` is stdout. */
int hwsplit_report(MPI_Comm comm, FILE* stream);

/* The release of the library that is loaded. HWSPLIT_VERSION_MAJOR and so on are this header's. */
int hwsplit_version(int* major, int* minor, int* patch);

/* The cause of the calling thread's last error, as MPI_Error_string would give it. */
int hwsplit_last_error(char* text, int* length);

#ifdef __cplusplus
}
#endif

#endif
