# The entry points need no Fortran compiler, so a program that has one can always link.
if FORTRAN_HANDLES
libhwsplit_la_SOURCES += ompi/mpi/fortran/hwsplit.cpp ompi/mpi/fortran/linkage.hpp
if SHARED
libhwsplit_mpi_la_SOURCES += ompi/mpi/fortran/standard.cpp
endif
endif

if WITH_FORTRAN
nodist_include_HEADERS = hwsplit.mod
if WITH_F08
nodist_include_HEADERS += hwsplit_f08.mod
endif
CLEANFILES += $(nodist_include_HEADERS)
endif

# The modules hold no code, so their objects are of no use.
compile_module = $(AM_V_GEN)$(MPIFC) $(FCFLAGS) -DHW_UNGUIDED=$(HW_UNGUIDED) \
    -DHW_GUIDED=$(HW_GUIDED) -DRESOURCE_GUIDED=$(RESOURCE_GUIDED) $(1) -c $< -o $@.o && \
    rm $@.o && touch $@

hwsplit.mod: ompi/mpi/fortran/hwsplit.F90 Makefile
	$(call compile_module,$(F90_LACKS))
hwsplit_f08.mod: ompi/mpi/fortran/hwsplit.F90 Makefile
	$(call compile_module,-DF08 $(F08_LACKS))

# In an empty directory, since the compiler would read an earlier mpi_f08.mod for the MPI's.
if SHARED
if WITH_F08_OVERLAY
nodist_overlay_HEADERS += ompi/include/hwsplit/overlay/mpi_f08.mod
endif
endif
CLEANFILES += ompi/include/hwsplit/overlay/mpi_f08.mod
ompi/include/hwsplit/overlay/mpi_f08.mod: ompi/mpi/fortran/overlay.F90 hwsplit_f08.mod
	$(AM_V_GEN)rm -rf $@.d && mkdir $@.d && cp $^ $@.d && (cd $@.d && \
	    $(MPIFC) $(FCFLAGS) -DBASE -c overlay.F90 && \
	    $(MPIFC) $(FCFLAGS) $(F08_LACKS) -c overlay.F90) && mv $@.d/mpi_f08.mod $@ && rm -r $@.d

EXTRA_DIST += ompi/mpi/fortran/hwsplit.F90 ompi/mpi/fortran/overlay.F90
