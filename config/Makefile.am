# Files that name the installation's directories, which only make knows in full.
substitute = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
    case "$(libdir)" in /usr/lib* | /lib*) rpath= ;; *) rpath='-Wl,-rpath,$${libdir}' ;; esac && \
    sed -e 's|@prefix[@]|$(prefix)|g' \
        -e 's|@libdir[@]|$(libdir)|g' \
        -e 's|@includedir[@]|$(includedir)|g' \
        -e "s|@RPATH[@]|$$rpath$(MPI_RPATH)|g" \
        -e 's|@STATIC_LIBS[@]|$(HWLOC_LIBS) -lstdc++ -lm $(LIBS)|g' \
        -e 's|@MPICC[@]|$(MPICC)|g' \
        -e 's|@BASE_NAME[@]|$(BASE_NAME)|g' \
        -e 's|@PACKAGE_VERSION[@]|$(PACKAGE_VERSION)|g' $(srcdir)/$@.in >$@

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = config/hwsplit.pc
if SHARED
pkgconfig_DATA += config/hwsplit-mpi.pc
endif

config/%.pc: config/%.pc.in Makefile
	$(substitute)

CLEANFILES += $(pkgconfig_DATA)
EXTRA_DIST += config/hwsplit.pc.in config/hwsplit-mpi.pc.in
