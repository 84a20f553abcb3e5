# Files that name the installation's directories, which only make knows in full.
from_to = $$(realpath -ms --relative-to='$(1)' '$(2)')
python_to_libdir = $(call from_to,$(pythondir)/hwsplit,$(libdir))
own_rpath = $(if $(shell echo '$(libdir)' | grep -E '$(SYSTEM_LIBDIRS)/*$$'),,$(rpath_flag))
rpath_flag = -Wl,-rpath,$${libdir}
plain_names = prefix bindir libdir includedir datadir mandir pythondir have_python \
    PACKAGE_VERSION VERSION_MAJOR BASE_NAME MPI_LIBRARY RUNTIME_DIR \
    MPICC MPICXX MPIFC MPIEXEC HW_UNGUIDED HW_GUIDED RESOURCE_GUIDED
substitute = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
    sed -e 's|@RPATH[@]|$(strip $(own_rpath) $(MPI_RPATH) $(RUNTIME_LIBS))|g' \
        -e 's|@STATIC_LIBS[@]|$(HWLOC_LIBS) -lstdc++ -lm $(LIBS)|g' \
        -e "s|@LIBDIR_TO_INCLUDEDIR[@]|$(call from_to,$(libdir),$(includedir))|g" \
        -e "s|@PYTHON_TO_LIBDIR[@]|$(python_to_libdir)|g" \
        $(foreach name,$(plain_names),-e 's|@$(name)[@]|$($(name))|g') $< >$@

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = config/hwsplit.pc
if SHARED
pkgconfig_DATA += config/hwsplit-mpi.pc
endif

config/%.pc: config/%.pc.in Makefile
	$(substitute)

CLEANFILES += $(pkgconfig_DATA)
EXTRA_DIST += config/hwsplit.pc.in config/hwsplit-mpi.pc.in

cmakedir = $(libdir)/cmake/hwsplit
cmake_DATA = config/hwsplit-config.cmake config/hwsplit-config-version.cmake

config/%.cmake: config/%.cmake.in Makefile
	$(substitute)

CLEANFILES += $(cmake_DATA)
EXTRA_DIST += config/hwsplit-config.cmake.in config/hwsplit-config-version.cmake.in

modulefiledir = $(datadir)/modulefiles/hwsplit
modulefile_DATA = config/modulefiles/$(PACKAGE_VERSION)

$(modulefile_DATA): config/modulefile.in Makefile
	$(substitute)

CLEANFILES += $(modulefile_DATA)
EXTRA_DIST += config/modulefile.in
