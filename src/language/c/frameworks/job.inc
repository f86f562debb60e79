/* A part of runner.c. Reads the job that job.rs writes, and writes events. A program may have its own strlen() or write(), so this uses neither. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_OWN_DESCRIPTOR = 50, CHUNK = 1 << 16, MOST_MESSAGE = 1000 };

/* A number, a second number and a text. */
typedef struct {
    long first, second;
    const char *text;
} Entry;

typedef struct {
    long count;
    Entry *items;
} List;

static struct {
    /* The names of the framework and of the test file. */
    const char *framework, *file;
    /* The result of a test that never runs. */
    const char *unrun;
    /* In microseconds. */
    long cpu, wall;
    bool is_listing;
    /* The test file's lines. */
    List lines;
    /* Each written test: the first and last line of its heading, and its name. */
    List headings;
    /* What does not compile: the line, and the error. */
    List errors;
    /* What is not defined: the address and size of its stand-in, and the error. */
    List missing;
    /* The tests that were taken out of the file, each with the number of its error. */
    List dropped;
    List stuck, requests;
    /* For each request: its result if that is known already. */
    List known;
} job;

static int report, terminal;
static long loaded_at;

static void *allocate(size_t size) {
    static char *room;
    static size_t left;
    size = (size + 15) & ~15UL;
    if (size > left) {
        left = size + CHUNK;
        room = (char *)syscall(SYS_mmap, 0, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED) _exit(1);
    }
    left -= size;
    return (room += size) - size;
}

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

static bool starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

static bool is_same(const char *one, const char *other) { return starts_with(one, other) && !one[length_of(other)]; }

static const char *copy_of(const char *text, size_t most) {
    size_t length = length_of(text) < most ? length_of(text) : most;
    char *copy = allocate(length + 1);
    while (length-- > 0) copy[length] = text[length];
    return copy;
}

static long microseconds(clockid_t clock) {
    struct timespec now;
    syscall(SYS_clock_gettime, clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int open_aside(const char *path, int flags) {
    int first = syscall(SYS_openat, AT_FDCWD, path, flags, 0600), moved = syscall(SYS_fcntl, first, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    syscall(SYS_close, first);
    return moved;
}

/* Each field ends with a zero byte. */
static const char *read_text(const char **at) {
    const char *text = *at;
    *at += length_of(text) + 1;
    return text;
}

static long read_number(const char **at) {
    long number = 0;
    for (const char *digit = read_text(at); *digit; digit++) number = 10 * number + *digit - '0';
    return number;
}

static void read_job(const char *path) {
    int file = open_aside(path, O_RDONLY);
    const char *at = (char *)syscall(SYS_mmap, 0, syscall(SYS_lseek, file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (at == MAP_FAILED) _exit(1);
    syscall(SYS_close, file);
    job.framework = read_text(&at);
    job.file = read_text(&at);
    job.unrun = read_text(&at);
    job.cpu = read_number(&at);
    job.wall = read_number(&at);
    job.is_listing = read_number(&at);
    List *lists[] = {&job.lines, &job.headings, &job.errors, &job.missing, &job.dropped, &job.stuck, &job.requests, &job.known, NULL};
    for (List **list = lists; *list; list++) {
        (*list)->count = read_number(&at);
        (*list)->items = allocate((*list)->count * sizeof(Entry));
        for (Entry *entry = (*list)->items; entry < (*list)->items + (*list)->count; entry++) {
            entry->first = read_number(&at);
            entry->second = read_number(&at);
            entry->text = read_text(&at);
        }
    }
}

static long position_in(const List *list, const char *text) {
    for (long index = 0; index < list->count; index++)
        if (is_same(list->items[index].text, text)) return index;
    return -1;
}

static char pending[4096];
static size_t pending_size;

static void flush_event(void) {
    syscall(SYS_write, report, pending, pending_size);
    pending_size = 0;
}

static void put_byte(char byte) {
    if (pending_size == sizeof pending) flush_event();
    pending[pending_size++] = byte;
}

static void put(const char *json) {
    while (*json) put_byte(*json++);
}

/* The length of the character that starts here, or 0 if it is no valid UTF-8. */
static size_t character_at(const unsigned char *text) {
    size_t length = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf5 ? 4 : 0;
    for (size_t index = 1; index < length; index++)
        if ((text[index] & 0xc0) != 0x80) return 0;
    unsigned start = length > 2 ? *text << 8 | text[1] : 0;
    return (start >= 0xe080 && start < 0xe0a0) || (start >= 0xeda0 && start < 0xee00) || (start >= 0xf080 && start < 0xf090) || start >= 0xf490 ? 0 : length;
}

static void put_text(const char *text) {
    put_byte('"');
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < ' ' || *at == '"' || *at == '\\' ? 0 : character_at(at);
        if (length == 0) {
            put("\\u00");
            put_byte("0123456789abcdef"[*at >> 4]);
            put_byte("0123456789abcdef"[*at++ & 15]);
        }
        while (length-- > 0) put_byte(*at++);
    }
    put_byte('"');
}

static void start_event(const char *json) {
    char start[32];
    snprintf(start, sizeof start, "[%lde-6,", microseconds(CLOCK_MONOTONIC) - loaded_at);
    put(start);
    put(json);
}

static void send_event(const char *json) {
    static const char notice[] = "\x1b]7717;\x07";
    put(json);
    put("]\n");
    flush_event();
    syscall(SYS_write, terminal, notice, sizeof notice - 1);
}
