# Fills in a man page's version, and replaces each line "@EXAMPLE file@" with that example, as roff.
/^@EXAMPLE / {
    file = examples "/" substr($2, 1, length($2) - 1)
    while ((status = getline line <file) > 0) {
        gsub(/\\/, "&e", line)
        gsub(/-/, "\\-", line)
        print "\\&" line
    }
    if (status < 0)
        exit 1
    next
}
{
    sub(/@PACKAGE_VERSION@/, version)
    print
}
