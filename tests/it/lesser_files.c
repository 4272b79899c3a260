/* Preloaded by a test. As on a Windows drive, a folder with an open file cannot be renamed. As on a network share
   under macOS, the sync that Rust's standard library asks for is not supported. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int fsync(int file) {
    (void)file;
    close(creat("sync-refused", 0600));
    errno = ENOTSUP;
    return -1;
}

int fdatasync(int file) { return fsync(file); }

int rename(const char *from, const char *to) {
    char folder[PATH_MAX], link[64], open_file[PATH_MAX];
    size_t length = realpath(from, folder) ? strlen(folder) : 0;
    for (int file = 0; length > 0 && file < 256; file++) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", file);
        ssize_t size = readlink(link, open_file, sizeof open_file);
        if (size > (ssize_t)length && strncmp(open_file, folder, length) == 0 && open_file[length] == '/') {
            errno = EACCES;
            return -1;
        }
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
