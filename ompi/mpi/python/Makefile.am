python_sources = ompi/mpi/python/hwsplit/__init__.py ompi/mpi/python/hwsplit/_calls.py \
    ompi/mpi/python/hwsplit/__main__.py ompi/mpi/python/hwsplit/_standard.py \
    ompi/mpi/python/hwsplit/_library.py ompi/mpi/python/hwsplit/py.typed

ompi/mpi/python/hwsplit/_build.py: ompi/mpi/python/hwsplit/_build.py.in Makefile
	$(substitute)

if WITH_PYTHON
packagedir = $(pythondir)/hwsplit
package_DATA = $(python_sources) ompi/mpi/python/hwsplit/_build.py

# What Python left behind would still import, as an empty package.
uninstall-hook:
	rm -rf '$(DESTDIR)$(packagedir)/__pycache__'
	-rmdir '$(DESTDIR)$(packagedir)'
endif

CLEANFILES += ompi/mpi/python/hwsplit/_build.py
EXTRA_DIST += $(python_sources) ompi/mpi/python/hwsplit/_build.py.in pyproject.toml setup.py
