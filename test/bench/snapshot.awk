# Prints a snapshot of `nodes` nodes with 100 ranks each. With odd=1, no two nodes are placed alike.
# With cores=N, each node has N cores of 2 CPUs and a rank on each; with unbound=1, on all.
function lists(count, size,    text, i) {
    for (i = 0; i < count; i++)
        text = text (i ? "," : "") "\"" i * size (size > 1 ? "-" (i + 1) * size - 1 : "") "\""
    return text
}
function value(column, node, rank) {
    if (column == "node")
        return node
    if (column == "binding")
        return odd ? int(rand() * cores) : unbound ? cores : rank
    return column == "allowed" ? cores : 0
}
BEGIN {
    srand(1)
    ranks = cores ? cores : 100
    cores = cores ? cores : 128
    printf "{\"format\":\"hwsplit-snapshot\",\"version\":1,\"launcher\":\"slurm\",\"threads\":null,"
    printf "\"topologies\":[{\"devices\":[],\"resources\":{\"Machine\":[%s],", lists(1, 2 * cores)
    printf "\"Package\":[%s],\"NUMANode\":[%s],", lists(cores / 64, 128), lists(cores / 16, 32)
    printf "\"L3Cache\":[%s],\"Core\":[%s],\"PU\":[%s]}}],", lists(cores / 8, 16), lists(cores, 2), lists(2 * cores, 1)
    printf "\"cpu_sets\":[%s,\"0-%d\"],", lists(cores, 2), 2 * cores - 1
    printf "\"contexts\":[{\"variables\":{},\"problem\":\"\"}],\"nodes\":["
    for (node = 0; node < nodes; node++)
        printf "%s{\"name\":\"nid%06d\",\"topology\":0,\"memory\":1000000}", node ? "," : "", node
    printf "],\"ranks\":{"
    split("node binding allowed context", columns)
    for (c = 1; c <= 4; c++) {
        printf "%s\"%s\":[", (c > 1 ? "," : ""), columns[c]
        for (i = 0; i < nodes * ranks; i++)
            printf "%s%d", i ? "," : "", value(columns[c], int(i / ranks), i % ranks)
        printf "]"
    }
    print "}}"
}
