/* A bot for the tests: `slotted SLOTS FAULT EVERY` has SLOTS slots, or none for 0, and commits FAULT in the games whose
   seed EVERY divides. It scans the 10x10 board, from a cell that depends on its seed and on the match so far.
   It adds a line to ./starts when it starts, and one to ./rounds with the size of its largest round so far. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    unsigned long seed, incoming;
    int first, shots, has_slipped;
} Bot;

static Bot bots[4096];
static int slots;
static const char *fault;
static char answers[4096][64];
static int questions;

static int is(const char *name) { return strcmp(fault, name) == 0; }

static void append(const char *file, int number) {
    FILE *out = fopen(file, "a");
    if (!out) return;
    fprintf(out, "%d\n", number);
    fclose(out);
}

static void answer(long slot, const char *text) {
    if (!slots || (is("bare") && slot == 1)) snprintf(answers[questions++], sizeof *answers, "%s", text);
    else snprintf(answers[questions++], sizeof *answers, "%ld %s", is("stray") && slot == 1 ? 4000 : slot, text);

    static int largest;
    if (questions > largest) append("rounds", largest = questions);
}

static void shoot(Bot *bot, long slot, int is_due) {
    int slips = is_due && bot->shots == 2 && !bot->has_slipped;
    bot->has_slipped |= slips;
    if (slips && is("crash")) exit(3);
    while (slips && is("hang")) pause();
    if (slips && is("nonsense")) return answer(slot, "hmm");
    if (slips && is("resign")) return answer(slot, "resign");
    if (is("silent") && slot == 1) return;

    int cell = (bot->first + (slips && is("repeat") ? 0 : bot->shots++)) % 100;
    char name[16];
    sprintf(name, "%c%d", 'A' + cell % 10, cell / 10 + 1);
    answer(slot, name);
    if (is("double") && slot == 1) answer(slot, name);
}

/* The answers go out in reverse, since any order is allowed. */
static void end_round(void) {
    while (questions) puts(answers[--questions]);
    fflush(stdout);
}

int main(int count, char **arguments) {
    slots = atoi(arguments[1]);
    fault = count > 2 ? arguments[2] : "none";
    unsigned long every = count > 3 ? strtoul(arguments[3], NULL, 10) : 1;
    append("starts", 1);

    char line[256], *word;
    while (fgets(line, sizeof line, stdin)) {
        long slot = strtol(line, &word, 10);
        word += *word == ' ';
        if (is("few") && slot >= 8) exit(4);
        if (is("chatty")) printf("# %200s", line);

        Bot *bot = &bots[is("shared") ? 0 : slot];
        int is_due = bot->seed % every == 0;
        if (strcmp(word, "shoot\n") == 0) shoot(bot, slot, is_due);
        else if (strncmp(word, "incoming", 8) == 0) bots[is("gossip") ? 0 : slot].incoming += (unsigned long)word[9];
        else if (strcmp(word, "match\n") == 0) bot->incoming = 0;
        else if (strncmp(word, "game", 4) == 0) {
            bot->seed = strtoul(word + 4, NULL, 10);
            bot->first = (int)((bot->seed + bot->incoming) % 100);
            bot->shots = bot->has_slipped = 0;
        } else if (strcmp(word, "place\n") == 0) {
            if (is_due && is("drown")) exit(5);
            int overlaps = is_due && is("overlap") && !bot->has_slipped++;
            const char *layout = bot->first % 2 ? "A1h5 A2h4 A3h3 A4h3 A5h2" : "F6h5 A8h4 C3v3 J1v3 A5h2";
            answer(slot, overlaps ? "A1h5 C1v4 A3h3 A4h3 A5h2" : layout);
        } else if (strncmp(word, "hello", 5) == 0) {
            printf(slots ? "ready slots %d\n" : "ready\n", slots);
            fflush(stdout);
        } else if (strcmp(word, "quit\n") == 0) break;

        if (slots ? strcmp(word, "go\n") == 0 : questions > 0) end_round();
    }
    return 0;
}
