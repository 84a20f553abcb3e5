# Prints a snapshot of `nodes` nodes with 100 ranks each. With odd=1, no two nodes are placed alike.
function lists(count, size,    text, i) {
    for (i = 0; i < count; i++)
        text = text (i ? "," : "") "\"" i * size (size > 1 ? "-" (i + 1) * size - 1 : "") "\""
    return text
}
function value(column, node, rank) {
    if (column == "node")
        return node
    if (column == "binding")
        return odd ? int(rand() * 128) : rank
    return column == "allowed" ? 128 : 0
}
BEGIN {
    srand(1)
    printf "{\"format\":\"hwsplit-snapshot\",\"version\":1,\"launcher\":\"slurm\",\"threads\":null,"
    printf "\"topologies\":[{\"devices\":[],\"resources\":{\"Machine\":[%s],", lists(1, 256)
    printf "\"Package\":[%s],\"NUMANode\":[%s],", lists(2, 128), lists(8, 32)
    printf "\"L3Cache\":[%s],\"Core\":[%s],\"PU\":[%s]}}],", lists(16, 16), lists(128, 2), lists(256, 1)
    printf "\"cpu_sets\":[%s,\"0-255\"],", lists(128, 2)
    printf "\"contexts\":[{\"variables\":{},\"problem\":\"\"}],\"nodes\":["
    for (node = 0; node < nodes; node++)
        printf "%s{\"name\":\"nid%06d\",\"topology\":0,\"memory\":1000000}", node ? "," : "", node
    printf "],\"ranks\":{"
    split("node binding allowed context", columns)
    for (c = 1; c <= 4; c++) {
        printf "%s\"%s\":[", (c > 1 ? "," : ""), columns[c]
        for (i = 0; i < nodes * 100; i++)
            printf "%s%d", i ? "," : "", value(columns[c], int(i / 100), i % 100)
        printf "]"
    }
    print "}}"
}
