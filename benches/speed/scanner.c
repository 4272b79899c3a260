/* The least that a bot can do: it fires at the 10x10 board in reading order. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[256];
    int shot = 0;
    while (fgets(line, sizeof line, stdin) && line[0] != 'q') {
        if (line[0] == 'g') shot = 0;
        if (strncmp(line, "hello", 5) == 0) puts("ready");
        if (strncmp(line, "shoot", 5) == 0) printf("%c%d\n", 'A' + shot % 10, shot / 10 + 1), shot++;
        fflush(stdout);
    }
    return 0;
}
