/* A bot for the tests: `rogue FAULT EVERY` commits FAULT in the games whose seed EVERY divides.
   Otherwise it scans the 10x10 board, and places one layout. It adds its process ids to ./pids.
   With a third argument, it adds the lines that it is sent to ./heard. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *fault;

static int is(const char *name) { return strcmp(fault, name) == 0; }

static void append(const char *file, const char *line) {
    FILE *out = fopen(file, "a");
    fputs(line, out);
    fclose(out);
}

static void sign_in(void) {
    char line[32];
    snprintf(line, sizeof line, "%ld\n", (long)getpid());
    append("pids", line);
}

/* A number that differs from one game to the next, even across processes. */
static int count_starts(void) {
    struct stat file;
    append("starts", ".");
    stat("starts", &file);
    return (int)file.st_size;
}

static void misfire(void) {
    fputs("last words\n", stderr);
    if (is("crash")) exit(3);
    if (is("nonsense")) puts("hmm");
    if (is("numbers")) puts("1 8");
    if (is("repeat")) puts("A1");
    if (is("off-board")) puts("K1");
    if (is("resign")) puts("Resign");
    if (is("binary")) puts("\xff\xfe");
    while (is("hang")) pause();
    while (is("endless")) putchar('x');
    while (is("flood")) puts("A1");
}

int main(int count, char **arguments) {
    fault = count > 1 ? arguments[1] : "none";
    unsigned long every = count > 2 ? strtoul(arguments[2], NULL, 10) : 1, seed = 0;
    int shot = 0, start = 0, needs_gaps = 0;
    char line[256];
    sign_in();
    if (fork() == 0) {
        sign_in();
        close(0), close(1), close(2);
        sleep(300);
        return 0;
    }
    if (is("fragile") && count_starts() % 3 != 0) exit(5);
    while (is("deaf")) puts(shot++ ? "A1h5 A2h4 A3h3 A4h3 A5h2" : "ready");
    while (fgets(line, sizeof line, stdin)) {
        int is_due = seed % every == 0;
        if (is("listen") || count > 3) append("heard", line);
        if (is("picky") && strstr(line, " A1h")) exit(4);
        if (strstr(line, " never ") && !is("touch")) needs_gaps = 1;
        if (is("flaky") && strcmp(line, "place\n") == 0 && seed % 5 < 2) exit(6);
        if (is("fragile") && strcmp(line, "place\n") == 0 && is_due) exit(6);
        if (is("refuse") && strstr(line, "rules 12 ")) puts("Refuse  too wide");
        sscanf(line, "set start %d", &start);
        if (sscanf(line, "game %lu", &seed) == 1) shot = is("unseeded") ? count_starts() % 97 : start;
        if (strncmp(line, "hello", 5) == 0) puts(is("sloppy") ? " Ready \r" : "ready");
        if (strcmp(line, "place\n") == 0) {
            if (is("overlap") && is_due) puts("A1h5 C1v4 A3h3 A4h3 A5h2");
            else if (needs_gaps) puts("A1h5 A3h4 A5h3 A7h3 A9h2");
            else puts(is("sloppy") ? " a1H5  a2h4\ta3h3 a4h3 a5h2 \r" : "A1h5 A2h4 A3h3 A4h3 A5h2");
        }
        if (strcmp(line, "shoot\n") == 0) {
            for (int i = 0; is("noisy") && i < 300; i++) fprintf(stderr, "%1000d\n", i);
            if (is("slow")) usleep(200);
            if (shot == 2 && is_due && strstr("crash nonsense numbers repeat off-board resign binary hang endless flood", fault)) misfire();
            else printf(is("sloppy") ? " %c%d \r\n" : "%c%d\n", (is("sloppy") ? 'a' : 'A') + shot % 10, shot / 10 % 10 + 1);
            shot++;
        }
        if (!is("unflushed")) fflush(stdout);
        if (strcmp(line, "quit\n") == 0) break;
    }
    while (is("stubborn")) pause();
    return 0;
}
