/* A Battleship bot for seatrial. It reads lines, and answers `hello`, `place` and `shoot`. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int columns, rows, ships, fleet[32];
static char touching[16];
static double parity = 1; /* the chance to hunt on the checkerboard; sweep it with mine:parity=0/0.5/1 */
static uint64_t state;
static char shot[26][26], hit[26][26];

static int below(int bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 32) * (uint64_t)bound >> 32);
}

static int is_set(char grid[26][26], int x, int y) { return x >= 0 && y >= 0 && x < columns && y < rows && grid[x][y]; }

static int beside(char grid[26][26], int x, int y) {
    return is_set(grid, x - 1, y) || is_set(grid, x + 1, y) || is_set(grid, x, y - 1) || is_set(grid, x, y + 1);
}

static int is_free(char taken[26][26], int x, int y) {
    if (x >= columns || y >= rows || taken[x][y]) return 0;
    if (!strcmp(touching, "allowed")) return 1;
    if (!strcmp(touching, "corners")) return !beside(taken, x, y);
    for (int i = 0; i < 9; i++)
        if (is_set(taken, x - 1 + i % 3, y - 1 + i / 3)) return 0;
    return 1;
}

/* Puts the ships down at random, and starts again when one finds no room. */
static void place(void) {
    char taken[26][26], answer[256];
    for (int tries = 0, placed = 0, written = 0; placed < ships; tries++) {
        if (tries % 1000 == 0) memset(taken, 0, sizeof taken), placed = written = 0;
        int x = below(columns), y = below(rows), down = below(2), length = fleet[placed], fits = 1;
        for (int i = 0; i < length; i++) fits = fits && is_free(taken, x + i * !down, y + i * down);
        if (!fits) continue;
        for (int i = 0; i < length; i++) taken[x + i * !down][y + i * down] = 1;
        written += sprintf(answer + written, "%c%d%c%d ", 'A' + x, y + 1, down ? 'v' : 'h', length);
        placed++;
    }
    puts(answer);
}

/* Fires beside a hit if it can, and hunts otherwise. Your ideas go here. */
static void shoot(void) {
    int on_black = below(1000000) < parity * 1000000, best = -1, ties = 0, best_x = 0, best_y = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            if (shot[x][y]) continue;
            int score = beside(hit, x, y) ? 2 : on_black && (x + y) % 2 == 0;
            if (score > best) best = score, ties = 0;
            if (score == best && below(++ties) == 0) best_x = x, best_y = y;
        }
    shot[best_x][best_y] = 1;
    printf("%c%d\n", 'A' + best_x, best_y + 1);
}

int main(void) {
    char line[4096], word[16], letter;
    int number, used;
    unsigned long seed;
    while (fgets(line, sizeof line, stdin) && sscanf(line, "%15s", word) == 1 && strcmp(word, "quit")) {
        if (sscanf(line, "rules %d %d %15s %*s%n", &columns, &rows, touching, &used) == 3) {
            for (char *length = strtok(line + used, " \n"); length; length = strtok(NULL, " \n")) fleet[ships++] = atoi(length);
        } else if (!strcmp(word, "set")) {
            sscanf(line, "set parity %lf", &parity);
        } else if (!strcmp(word, "hello")) {
            puts("ready");
        } else if (sscanf(line, "game %lu", &seed) == 1) {
            state = seed; /* the same seed must give the same game */
            memset(shot, 0, sizeof shot);
            memset(hit, 0, sizeof hit);
        } else if (!strcmp(word, "place")) {
            place();
        } else if (!strcmp(word, "shoot")) {
            shoot();
        } else if ((!strcmp(word, "hit") || !strcmp(word, "sunk")) && sscanf(line, "%*s %c%d", &letter, &number) == 2) {
            hit[letter - 'A'][number - 1] = 1;
        }
        fflush(stdout); /* without the flush, the answer never arrives */
    }
    return 0;
}
