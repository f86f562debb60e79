/* Linked into a build that counts blocks: keeps a table of those in use, and reports the ones that are left at the end.
   LeakSanitizer cannot do this: the sandbox refuses its ptrace, and it passes whatever a global still reaches.

   A block that the program's own line took is a leak if it is left at all. One that a library took for it, as a vector or
   asprintf() does, is a leak only if it is lost: no variable leads to it any more. */
#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unwind.h>

#define CALLER ((uintptr_t)__builtin_return_address(0) - 1)
enum { BUCKETS = 1 << 18, SITE_BUCKETS = 1 << 12, MOST_FRAMES = 24, MOST_SITES = 256, MOST_LINES = 1024, LINES_AT_ONCE = 256 };
/* Reading the stack is slow. After this many readings, a call from the same place and depth counts as the last such one. */
enum { EXACT_STACKS = 50000 };
/* The allocator's own pointers lead into the last word of a block, and must not count as the program's. */
enum { PADDING = sizeof(void *) };
/* Which frames must be the program's own for a site to count. memory.rs has the same numbers. */
enum Rule { FIRST_FRAME, ANY_FRAME, NO_FRAME };

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t), __libc_free(void *);
FILE *_IO_fopen(const char *, const char *);
ssize_t __getdelim(char **, size_t *, int, FILE *);
extern char __executable_start[], __etext[], *__libc_stack_end, __libc_single_threaded __attribute__((weak));
/* The size of the C library's record of a thread, which newer releases tell. */
extern const uint32_t _thread_db_sizeof_pthread __attribute__((weak));
/* lines.c */
void gl_print_lines(char *heading, const uintptr_t *addresses, int count);

/* The frames, within the executable, that led to an allocation. */
typedef struct Site {
    struct Site *next;
    uintptr_t caller, frames[MOST_FRAMES];
    int count;
    /* By whether they are lost. */
    struct {
        size_t blocks, bytes;
    } left[2];
    bool is_file;
} Site;

typedef struct Block {
    struct Block *next, *next_to_scan;
    char *start;
    size_t size;
    Site *site;
    /* `is_excused`: a call's result or variable leads to it. `is_reached`: anything does. */
    bool is_plain, is_watched, is_excused, is_reached;
} Block;

static Block *buckets[BUCKETS];
static Site *sites[SITE_BUCKETS];
static bool is_locked, is_watching = true, is_in_tests, is_in_calls;

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) {}
}
static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

static bool is_in_executable(uintptr_t address) { return address >= (uintptr_t)__executable_start && address < (uintptr_t)__etext; }

/* Where the block that starts here is linked in, or would be. */
static Block **link_to(const void *start) {
    Block **link = &buckets[(uintptr_t)start / 16 % BUCKETS];
    while (*link && (*link)->start != start) link = &(*link)->next;
    return link;
}

static bool forget(void *start) {
    lock();
    Block **link = link_to(start), *block = *link;
    if (block) *link = block->next;
    unlock();
    __libc_free(block);
    return block;
}

/* The frames before the caller's are those of this file. */
static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *given) {
    Site *site = given;
    uintptr_t address = _Unwind_GetIP(context) - 1;
    if (address == site->caller && site->count < 0) site->count = 0;
    if (site->count >= 0 && is_in_executable(address)) site->frames[site->count++] = address;
    return site->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool is_same_site(const Site *one, const Site *other) {
    int same = 0;
    while (same < one->count && one->frames[same] == other->frames[same]) same++;
    return one->caller == other->caller && one->count == other->count && same == one->count;
}

static Site *kept(const Site *site) {
    uintptr_t hash = site->caller;
    for (int index = 0; index < site->count; index++) hash = hash * 31 + site->frames[index];
    lock();
    Site **link = &sites[hash % SITE_BUCKETS];
    while (*link && !is_same_site(*link, site)) link = &(*link)->next;
    if (!*link && (*link = __libc_malloc(sizeof *site))) **link = *site;
    unlock();
    return *link;
}

static Site *site_of(uintptr_t caller, bool is_plain) {
    static __thread bool is_unwinding;
    static size_t readings;
    static Site *recent[SITE_BUCKETS];
    Site **last = &recent[(caller ^ (is_plain ? 0 : (uintptr_t)__builtin_frame_address(0) / 16)) % SITE_BUCKETS], *known = *last;
    if (known && known->caller == caller && (is_plain || readings >= EXACT_STACKS)) return known;
    Site site = {.caller = caller, .frames = {caller}, .count = is_plain};
    if (!is_plain && !is_unwinding) {
        is_unwinding = true;
        site.count = -1;
        _Unwind_Backtrace(note_frame, &site);
        if (site.count < 0) site.count = 0;
        is_unwinding = false;
        readings++;
    }
    return *last = kept(&site);
}

/* A plain block is one that the executable took with a function of C's, so its caller says all. */
static void *note(void *start, size_t size, uintptr_t caller, bool is_from_c) {
    if (!start) return NULL;
    forget(start);
    bool is_plain = is_from_c && is_in_executable(caller);
    Site *site = site_of(caller, is_plain);
    Block *block = site ? __libc_malloc(sizeof *block) : NULL;
    if (!block) return start;
    *block = (Block){.start = start, .size = size, .site = site, .is_plain = is_plain, .is_watched = is_watching};
    lock();
    *link_to(start) = block;
    unlock();
    return start;
}

static size_t padded(size_t size) { return size > SIZE_MAX - PADDING ? size : size + PADDING; }
static size_t product(size_t count, size_t size) { return size && count > SIZE_MAX / size ? SIZE_MAX : count * size; }
static void *take(size_t alignment, size_t size, uintptr_t caller, bool is_from_c) {
    return note(__libc_memalign(alignment, padded(size)), size, caller, is_from_c);
}

void *malloc(size_t size) { return take(1, size, CALLER, true); }
void *calloc(size_t count, size_t size) { return note(__libc_calloc(padded(product(count, size)), 1), count * size, CALLER, true); }
void *aligned_alloc(size_t alignment, size_t size) { return take(alignment, size, CALLER, true); }
void *memalign(size_t alignment, size_t size) { return take(alignment, size, CALLER, true); }
void *valloc(size_t size) { return take(getauxval(AT_PAGESZ), size, CALLER, true); }
int posix_memalign(void **start, size_t alignment, size_t size) { return (*start = take(alignment, size, CALLER, true)) ? 0 : ENOMEM; }

/* std::__throw_bad_alloc() */
void _ZSt17__throw_bad_allocv(void) __attribute__((weak));

static void *or_throw(void *start) {
    if (!start && _ZSt17__throw_bad_allocv) _ZSt17__throw_bad_allocv();
    return start;
}

/* operator new or new[]: plain, nothrow, aligned, and both. The library's `delete` ends in free(). */
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration can have none.
#define OPERATORS(name) \
    void *name(size_t size) { return or_throw(take(1, size, CALLER, false)); } \
    void *name##RKSt9nothrow_t(size_t size) { return take(1, size, CALLER, false); } \
    void *name##St11align_val_t(size_t size, size_t alignment) { return or_throw(take(alignment, size, CALLER, false)); } \
    void *name##St11align_val_tRKSt9nothrow_t(size_t size, size_t alignment) { return take(alignment, size, CALLER, false); }
// NOLINTEND(bugprone-macro-parentheses)
OPERATORS(_Znwm)
OPERATORS(_Znam)

/* A block that is freed twice is a memory error, and no concern of this build. */
void free(void *start) {
    if (forget(start)) __libc_free(start);
}

static void *resize(void *old, size_t size, uintptr_t caller) {
    void *start = __libc_realloc(old, size || !old ? padded(size) : 0);
    if (start || size == 0) forget(old);
    return note(start, size, caller, true);
}

void *realloc(void *old, size_t size) { return resize(old, size, CALLER); }
void *reallocarray(void *old, size_t count, size_t size) { return resize(old, product(count, size), CALLER); }

/* What these functions take is the caller's to give back. */
static char *duplicate(const char *text, size_t most, uintptr_t caller) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    char *copy = note(__libc_calloc(padded(length + 1), 1), length + 1, caller, true);
    while (copy && length-- > 0) copy[length] = text[length];
    return copy;
}

char *strdup(const char *text) { return duplicate(text, SIZE_MAX, CALLER); }
char *strndup(const char *text, size_t most) { return duplicate(text, most, CALLER); }

static ssize_t read_until(char **line, size_t *room, int end, FILE *file, uintptr_t caller) {
    const char *given = *line;
    ssize_t length = __getdelim(line, room, end, file);
    /* A block that was only filled stays that of the line which took it. */
    if (*line != given) note(*line, *room, caller, true);
    return length;
}

ssize_t getline(char **line, size_t *room, FILE *file) { return read_until(line, room, '\n', file, CALLER); }
ssize_t getdelim(char **line, size_t *room, int end, FILE *file) { return read_until(line, room, end, file, CALLER); }

FILE *fopen(const char *path, const char *mode) {
    FILE *file = _IO_fopen(path, mode);
    Block *block = file ? *link_to(file) : NULL;
    Site *site = block ? site_of(CALLER, is_in_executable(CALLER)) : NULL;
    if (site) (block->site = site)->is_file = true;
    return file;
}

/* For a test file: only what is taken while this is on can be a leak. */
void gl_watch_blocks(bool is_on) {
    is_in_tests = true;
    is_watching = is_on;
}

/* An array from new[] may start after its length. */
static Block *block_of(void *pointer) { return *link_to(pointer) ? *link_to(pointer) : *link_to((size_t *)pointer - 1); }

/* Excuses the block, and all that it leads to. Gives false if it was excused already. */
bool gl_mark_reached(void *pointer) {
    Block *first = block_of(pointer), *last = first;
    if (!first || first->is_excused) return !first;
    first->is_excused = true;
    first->next_to_scan = NULL;
    for (Block *block = first; block; block = block->next_to_scan) {
        for (size_t index = 0; index < block->size / sizeof(void *); index++) {
            Block *reached = block_of(((void **)block->start)[index]);
            if (!reached || reached->is_excused) continue;
            reached->is_excused = true;
            reached->next_to_scan = NULL;
            last = last->next_to_scan = reached;
        }
    }
    return true;
}

#define EACH_BLOCK(block) \
    for (int bucket = 0; bucket < BUCKETS; bucket++) \
        for (Block * (block) = buckets[bucket]; (block); (block) = (block)->next)

/* Only the harness of calls asks for this. */
void gl_clear_marks(void) {
    is_in_calls = true;
    EACH_BLOCK (block) block->is_excused = false;
}

/* All blocks by their address, and those that are reached and not yet scanned. */
static Block **sorted, *to_scan;
static size_t sorted_count;

static Block *merged(Block *one, Block *other) {
    Block *first = NULL, **link = &first;
    while (one && other) {
        Block **lower = one->start < other->start ? &one : &other;
        *link = *lower;
        link = &(*lower)->next_to_scan;
        *lower = *link;
    }
    *link = one ? one : other;
    return first;
}

/* A merge sort, as a program may have a qsort() of its own. */
static bool sort_blocks(void) {
    Block *runs[64] = {0}, *all = NULL;
    EACH_BLOCK (block) {
        Block *run = block, **place = runs;
        for (block->next_to_scan = NULL; *place; *place++ = NULL) run = merged(*place, run);
        *place = run;
        sorted_count++;
    }
    for (int index = 0; index < 64; index++) all = merged(runs[index], all);
    sorted = __libc_calloc(sorted_count + 1, sizeof(void *));
    for (size_t index = 0; sorted && all; all = all->next_to_scan) sorted[index++] = all;
    return sorted;
}

static void reach(Block *block) {
    if (block->is_reached) return;
    block->is_reached = true;
    block->next_to_scan = to_scan;
    to_scan = block;
}

/* A pointer to any byte of a block keeps it. The harness's own blocks also hold what a call has let go of. */
static void follow(const char *pointer) {
    size_t low = 0, high = sorted_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted[middle]->start <= pointer) low = middle + 1;
        else high = middle;
    }
    Block *block = low ? sorted[low - 1] : NULL;
    if (block && (pointer == block->start || pointer < block->start + block->size) && !(is_in_calls && block->is_plain)) reach(block);
}

static void scan(uintptr_t start, size_t size) {
    for (uintptr_t word = (start + sizeof word - 1) & -sizeof word; word + sizeof word <= start + size; word += sizeof word) follow(*(char **)word);
}

static int scan_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS && object->dlpi_tls_data) scan((uintptr_t)object->dlpi_tls_data, part->p_memsz);
        if (part->p_type != PT_LOAD) continue;
        if (part->p_flags & PF_W) scan(start, part->p_memsz);
        /* The loader keeps what it takes for a thread beside that thread's stack. */
        for (size_t index = 0; object->dlpi_addr == getauxval(AT_BASE) && index < sorted_count; index++)
            if (sorted[index]->site->caller - start < part->p_memsz) reach(sorted[index]);
    }
    return 0;
}

/* Counts how often the stack enters the executable: for this code, for _start, and once more if main() has not returned. */
static _Unwind_Reason_Code count_entries(struct _Unwind_Context *context, void *given) {
    int *changes = given;
    *changes += is_in_executable(_Unwind_GetIP(context) - 1) != *changes % 2;
    return _URC_NO_REASON;
}

/* Gives false if a thread still runs, as its stack is not known. */
static bool mark_all_reached(void) {
    struct stat threads;
    bool is_alone = (&__libc_single_threaded && __libc_single_threaded) || (stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 3);
    if (!is_alone || !sort_blocks()) return false;
    dl_iterate_phdr(scan_globals, NULL);
    for (pthread_key_t key = 0; key < 1024; key++) follow(pthread_getspecific(key));
    scan(pthread_self(), &_thread_db_sizeof_pthread ? _thread_db_sizeof_pthread : 0);
    int changes = 0;
    __builtin_unwind_init();
    _Unwind_Backtrace(count_entries, &changes);
    if (changes > 4 && !is_in_calls) scan((uintptr_t)&changes, __libc_stack_end - (char *)&changes);
    for (size_t index = 0; index < sorted_count; index++)
        if (sorted[index]->is_excused) reach(sorted[index]);
    while (to_scan) {
        Block *block = to_scan;
        to_scan = block->next_to_scan;
        scan((uintptr_t)block->start, block->size);
    }
    return true;
}

static char heading[MOST_SITES * (64 + 5 * MOST_FRAMES)];
static uintptr_t addresses[MOST_LINES];
static int heading_length, address_count, site_count;

/* Adds its blocks, bytes, kind and rule to the heading, and then the number of the line of each frame. */
static void add_site(const Site *site, bool is_lost) {
    enum Rule rule = !is_lost ? FIRST_FRAME : is_in_tests ? NO_FRAME : ANY_FRAME;
    int frames = is_lost ? site->count : 1;
    if (!site->left[is_lost].blocks || site_count == MOST_SITES || address_count + frames > MOST_LINES) return;
    site_count++;
    heading_length += sprintf(heading + heading_length, " %zu,%zu,%d,%d", site->left[is_lost].blocks, site->left[is_lost].bytes, site->is_file, rule);
    for (int frame = 0; frame < frames; frame++) {
        int line = 0;
        while (line < address_count && addresses[line] != site->frames[frame]) line++;
        address_count += line == address_count;
        addresses[line] = site->frames[frame];
        heading_length += sprintf(heading + heading_length, ",%d", line);
    }
}

/* As a destructor it runs after the program's own. */
__attribute__((destructor(101))) void gl_report_leaks(void) {
    bool knows_lost = mark_all_reached();
    EACH_BLOCK (block) {
        bool is_lost = knows_lost && !block->is_reached;
        if (block->is_excused || !block->is_watched || !(is_lost || is_in_executable(block->site->caller))) continue;
        /* Of a block that is still reached, only the caller matters. */
        Site *site = is_lost || block->site->is_file ? block->site : kept(&(Site){.caller = block->site->caller, .frames = {block->site->caller}, .count = 1});
        if (!site) continue;
        site->left[is_lost].blocks++;
        site->left[is_lost].bytes += block->size;
    }
    heading_length = sprintf(heading, "\ngradeline-leaks:");
    for (int is_lost = 0; is_lost < 2; is_lost++)
        for (int bucket = 0; bucket < SITE_BUCKETS; bucket++)
            for (Site *site = sites[bucket]; site; site = site->next) add_site(site, is_lost);
    fflush(NULL);
    for (int done = 0; done == 0 || done < address_count; done += LINES_AT_ONCE) gl_print_lines(done ? "" : heading, addresses + done, address_count - done);
}
