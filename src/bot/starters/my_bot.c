/* A Battleship bot for seatrial. Your ideas go into `shoot` and `place`, and `main` speaks the protocol for them. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIDE 26
#define MAX_SHIPS 32
#define SLOTS 1024 /* how many bots play at once */

typedef struct {
    int x, y; /* column and row, from 0 */
} Cell;
typedef bool Grid[MAX_SIDE][MAX_SIDE]; /* by column and row */

static int columns, rows;
static char touching[16];
static char turns[16] = "alternate"; /* or "again-on-hit", where a hit earns another shot */
static char hit_rule[16] = "plain";  /* or "named", where a result ends as in `hit B7 ship 3` */
static char salvo[16] = "1";         /* or more, or "ships": results then come after a volley's last shot */
static int fleet[MAX_SHIPS], ships;
static double parity = 1; /* the chance to hunt on the checkerboard; sweep it with mine:parity=0/0.5/1 */

/* Plays one solo game, or the games of one match, and starts as zeros. Keep all that changes in here. */
typedef struct {
    uint64_t random_state;
    Grid shot, beside_hit;
} Bot;

/* A random number from 0 up to but not including `bound`. */
static int random_below(Bot *bot, int bound) {
    bot->random_state = bot->random_state * 6364136223846793005u + 1442695040888963407u;
    return (int)((bot->random_state >> 32) * (uint64_t)bound >> 32);
}

static bool is_set(Grid grid, int x, int y) {
    return x >= 0 && y >= 0 && x < columns && y < rows && grid[x][y];
}

static bool is_set_beside(Grid grid, int x, int y) {
    return is_set(grid, x - 1, y) || is_set(grid, x + 1, y) || is_set(grid, x, y - 1) || is_set(grid, x, y + 1);
}

static bool is_set_diagonally(Grid grid, int x, int y) {
    return is_set(grid, x - 1, y - 1) || is_set(grid, x + 1, y - 1) || is_set(grid, x - 1, y + 1) ||
           is_set(grid, x + 1, y + 1);
}

/* Whether the rules allow another ship on this cell. */
static bool is_free(Grid taken, int x, int y) {
    if (x >= columns || y >= rows || taken[x][y]) return false;
    if (strcmp(touching, "allowed") == 0) return true;
    if (is_set_beside(taken, x, y)) return false;
    return strcmp(touching, "corners") == 0 || !is_set_diagonally(taken, x, y);
}

/* Places the ships at random, and starts again every 1000 tries in case one has no room left. */
static void place(Bot *bot, char *answer) {
    Grid taken;
    int placed = 0;
    int written = 0;
    for (int tries = 0; placed < ships; tries++) {
        if (tries % 1000 == 0) {
            memset(taken, 0, sizeof taken);
            placed = 0;
            written = 0;
        }

        int length = fleet[placed];
        int x = random_below(bot, columns);
        int y = random_below(bot, rows);
        int dy = random_below(bot, 2);
        int dx = 1 - dy;
        bool fits = true;
        for (int i = 0; i < length; i++) fits = fits && is_free(taken, x + i * dx, y + i * dy);
        if (!fits) continue;

        for (int i = 0; i < length; i++) taken[x + i * dx][y + i * dy] = true;
        written += sprintf(answer + written, "%c%d%c%d ", 'A' + x, y + 1, dy ? 'v' : 'h', length);
        placed++;
    }
}

/* Fires beside a hit if it can, and hunts otherwise. Your ideas go here. */
static void shoot(Bot *bot, char *answer) {
    bool uses_checkerboard = random_below(bot, 1000000) < parity * 1000000;
    int best_score = 0;
    Cell best[MAX_SIDE * MAX_SIDE];
    int count = 0;
    for (int x = 0; x < columns; x++) {
        for (int y = 0; y < rows; y++) {
            int score = uses_checkerboard && (x + y) % 2 == 0;
            if (bot->beside_hit[x][y]) score = 2;
            if (bot->shot[x][y]) score = -1;

            if (score > best_score) {
                best_score = score;
                count = 0;
            }
            best[count] = (Cell){x, y};
            count += score == best_score;
        }
    }
    if (count == 0) {
        strcpy(answer, "resign"); /* gives up this game, and keeps the bot running */
        return;
    }

    Cell cell = best[random_below(bot, count)];
    bot->shot[cell.x][cell.y] = true;
    sprintf(answer, "%c%d", 'A' + cell.x, cell.y + 1);
}

static void new_game(Bot *bot, uint64_t seed) {
    bot->random_state = seed; /* the same seed must give the same game */
    memset(bot->shot, 0, sizeof bot->shot);
    memset(bot->beside_hit, 0, sizeof bot->beside_hit);
}

/* Hears a line that needs no answer, such as `miss B7`, `sunk B7 3 B5v3`, `incoming C4` or `over won`. */
static void hear(Bot *bot, const char *word, const char *details) {
    if (strcmp(word, "hit") == 0 || strcmp(word, "sunk") == 0) {
        int x = details[0] - 'A', y = atoi(details + 1) - 1;
        if (x > 0) bot->beside_hit[x - 1][y] = true;
        if (y > 0) bot->beside_hit[x][y - 1] = true;
        if (x + 1 < columns) bot->beside_hit[x + 1][y] = true;
        if (y + 1 < rows) bot->beside_hit[x][y + 1] = true;
    } else if (strcmp(word, "illegal") == 0) {
        fprintf(stderr, "illegal %s\n", details); /* only with --retries; the same question follows */
    }
}

/* Reads `COLUMNS ROWS TOUCHING SUNK LENGTH...`. */
static void read_rules(char *rules) {
    int fleet_start = 0;
    sscanf(rules, "%d %d %15s %*s%n", &columns, &rows, touching, &fleet_start);
    for (char *length = strtok(rules + fleet_start, " "); length; length = strtok(NULL, " ")) {
        fleet[ships++] = atoi(length);
    }
}

/* Ends `text` after its first word, and returns the rest. */
static char *cut(char *text) {
    char *space = strchr(text, ' ');
    if (!space) return text + strlen(text);
    *space = '\0';
    return space + 1;
}

/* Passes a line to the bot with this `number`. */
static void pass_on(const char *number, char *word) {
    static Bot bots[SLOTS];
    Bot *bot = &bots[atoi(number)];
    const char *details = cut(word);
    char line[256];
    strcat(strcpy(line, number), " ");
    char *answer = line + strlen(line);

    if (strcmp(word, "shoot") == 0) shoot(bot, answer);
    else if (strcmp(word, "place") == 0) place(bot, answer);
    else if (strcmp(word, "match") == 0) memset(bot, 0, sizeof *bot);
    else if (strcmp(word, "game") == 0) new_game(bot, strtoul(details, NULL, 10));
    else hear(bot, word, details);
    if (answer[0]) puts(line);
}

static void greet(void) {
    if (parity >= 0 && parity <= 1) printf("ready slots %d reusable\n", SLOTS);
    else puts("refuse parity is 0 to 1");
}

int main(void) {
    char first[4096];
    while (fgets(first, sizeof first, stdin)) {
        first[strcspn(first, "\n")] = '\0';
        char *rest = cut(first);
        if (isdigit(first[0])) {
            pass_on(first, rest);
            continue;
        }

        if (strcmp(first, "rules") == 0) read_rules(rest);
        else if (strcmp(first, "set") == 0) sscanf(rest, "parity %lf", &parity);
        else if (strcmp(first, "turns") == 0) sscanf(rest, "%15s", turns);
        else if (strcmp(first, "hits") == 0) sscanf(rest, "%15s", hit_rule);
        else if (strcmp(first, "salvo") == 0) sscanf(rest, "%15s", salvo);
        else if (strcmp(first, "hello") == 0) greet();
        else if (strcmp(first, "quit") == 0) break;
        fflush(stdout); /* at `hello` and `go`; without the flush, the answers never arrive */
    }
    return 0;
}
