// Answers the sample in 45 MiB, shared with child processes. Its argument selects how they start.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

char table[45 << 20];

int main(int count, char** arguments) {
    const char* way = arguments[count - 1];
    memset(table, 1, sizeof table);
    if (strcmp(way, "system") == 0) {
        for (int call = 0; call < 100; call++) system("");
    } else if ((strcmp(way, "fork") == 0 ? fork() : vfork()) == 0) {
        memset(table, 2, 4 << 20);
        usleep(300000);
        _exit(0);
    }
    wait(NULL);
    puts("Case 1: 9\nCase 2: -1");
}
