/* A minimal bot, which fires at the cells of a 10x10 board in reading order.
   `scanner SLOTS WAIT` has this many slots, or none for 0, and waits this many microseconds before each round. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    static int shots[4096];
    int slots = count > 1 ? atoi(arguments[1]) : 0;
    int wait = count > 2 ? atoi(arguments[2]) : 0;
    char line[256];

    while (fgets(line, sizeof line, stdin)) {
        char *word = line;
        long slot = strtol(line, &word, 10);
        word += *word == ' ';

        int ends_round = strcmp(word, "go\n") == 0;
        if (strcmp(word, "shoot\n") == 0) {
            int shot = shots[slot]++;
            if (slots) printf("%ld %c%d\n", slot, 'A' + shot % 10, shot / 10 + 1);
            else printf("%c%d\n", 'A' + shot % 10, shot / 10 + 1);
            ends_round = !slots;
        } else if (strncmp(word, "game", 4) == 0) {
            shots[slot] = 0;
        } else if (strncmp(word, "hello", 5) == 0) {
            printf(slots ? "ready slots %d\n" : "ready\n", slots);
            fflush(stdout);
        } else if (strncmp(word, "quit", 4) == 0) {
            break;
        }

        if (ends_round) {
            if (wait) usleep((useconds_t)wait);
            fflush(stdout);
        }
    }
    return 0;
}
