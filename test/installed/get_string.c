/* MPI_Info_get_string keeps the standard's rules, whether it is the MPI's or the layer's. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static MPI_Info info;

static int differs(const char* key, int room, int found, int length, const char* expected) {
    char value[1000] = "untouched";
    int flag = -1;
    const int code = MPI_Info_get_string(info, key, &room, value, &flag);
    printf("%s: %d %d %d %s\n", key, code, flag, room, value);
    return code != MPI_SUCCESS || flag != found || room != length || strcmp(value, expected) != 0;
}

int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "false");
    const int wrong = differs("key", 1000, 1, 6, "false") + differs("key", 6, 1, 6, "false") +
                      differs("key", 5, 1, 6, "fals") + differs("key", 1, 1, 6, "") +
                      differs("key", 0, 1, 6, "untouched") + differs("other", 9, 0, 9, "untouched");
    MPI_Info_free(&info);
    MPI_Finalize();
    return wrong;
}
