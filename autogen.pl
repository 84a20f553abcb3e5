#!/usr/bin/env perl
# Generates configure and Makefile.in. A release tarball already has them.
use strict;
use warnings;
use File::Basename qw(dirname);

chdir dirname($0) or die "autogen.pl: cannot enter the source directory: $!\n";
mkdir 'config/generated';
system('autoreconf', '--install', '--force', '--warnings=all,no-obsolete,no-portability') == 0
    or die "autogen.pl: autoreconf failed. It needs autoconf, automake, libtool, pkg-config and "
         . "autoconf-archive; ./quickstart installs them.\n";
