# No page has an MPI_ name, which would overwrite the MPI's own.
man_sources += \
    docs/man/hwsplit.1.in \
    docs/man/hwsplit.7.in \
    docs/man/hwsplit_comm_descend.3.in \
    docs/man/hwsplit_comm_leaders.3.in \
    docs/man/hwsplit_comm_split.3.in \
    docs/man/hwsplit_comm_split_type.3.in \
    docs/man/hwsplit_describe.3.in \
    docs/man/hwsplit_device_assign.3.in \
    docs/man/hwsplit_get_hw_resource_info.3.in \
    docs/man/hwsplit_last_error.3.in \
    docs/man/hwsplit_locate.3.in \
    docs/man/hwsplit_report.3.in \
    docs/man/hwsplit_share.3.in \
    docs/man/hwsplit_version.3.in \
    docs/man/hwsplit_win_allocate_shared.3.in
group_aliases = docs/man/hwsplit_comm_index.3 docs/man/hwsplit_comm_peers.3
device_aliases = docs/man/hwsplit_cuda_assign.3 docs/man/hwsplit_hip_assign.3

nodist_man_MANS = $(man_sources:.in=) $(group_aliases) $(device_aliases)
CLEANFILES += $(nodist_man_MANS)

$(man_sources:.in=): %: %.in docs/man/expand.awk $(wildcard $(srcdir)/examples/*.c) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -v version='$(PACKAGE_VERSION)' \
	    -v examples='$(srcdir)/examples' -f $(srcdir)/docs/man/expand.awk $< >$@
$(group_aliases):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '.so man3/hwsplit_comm_leaders.3' >$@
$(device_aliases):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '.so man3/hwsplit_device_assign.3' >$@

dist_doc_DATA = \
    docs/formats.md \
    docs/installing.md \
    docs/internals.md \
    docs/languages.md \
    docs/launchers.md \
    docs/limits.md \
    docs/mpis.md \
    docs/performance.md \
    docs/troubleshooting.md \
    docs/tutorial.md
EXTRA_DIST += $(man_sources) docs/man/expand.awk docs/placement.svg
