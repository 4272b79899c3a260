/* A minimal bot, which fires at the cells of a 10x10 board in reading order. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[256];
    int shot = 0;

    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "quit", 4) == 0) {
            break;
        } else if (strncmp(line, "hello", 5) == 0) {
            puts("ready");
        } else if (strncmp(line, "game", 4) == 0) {
            shot = 0;
        } else if (strncmp(line, "shoot", 5) == 0) {
            printf("%c%d\n", 'A' + shot % 10, shot / 10 + 1);
            shot++;
        }
        fflush(stdout);
    }
    return 0;
}
