/* Has a test framework answer gradeline's requests.

   All of a file's tests run in one process and in the framework's order, as they do without gradeline, so each meets the
   state that those before it left. Only the test whose answer is due is in the open. The others are bystanders: nothing that
   they print is shown, their time is short, and after one has crashed or hung the process starts anew without it. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "job.inc"
#include "runner.h"

#define WEAK __attribute__((weak))
/* A bystander gets one part in so many of the run's time, and those that nobody asks for get two such parts between them. */
enum { PARTS = 10, MOST_NAME = 2048 };

pid_t __fork(void);
/* The test file's main(), under the name that compile.rs gives it. */
WEAK int tests_main(int, char **, char **) __asm__("main.999");
/* endless.c and leaks.c, in the builds that have them. */
WEAK void gl_adopt_process(void), gl_watch_blocks(bool);

/* A Unity file may go without these, which Unity's own script would supply. */
WEAK void setUp(void) {}
WEAK void tearDown(void) {}

typedef struct Case {
    struct Case *next;
    const char *name;
    int number, line, rows, rows_ended;
    bool is_to_run;
    enum gl_outcome outcome;
    /* Why it failed, and on which line of the test file. `is_broken` if it met code that does not compile or link. */
    const char *message;
    int failed_line;
    bool is_broken;
} Case;

/* What outlives a process of tests. */
static struct {
    /* The request whose answer is due. */
    long due;
    /* The time that bystanders have had, of those that nobody asks for. */
    long spent;
    /* The number of a stand-in that was used, plus one. A death test's own process may be the one to use it. */
    long missing;
    /* The process has ended in order to start anew, or because it has nothing left to do. */
    bool is_retired, is_done;
    /* The last test that began. */
    char entered[MOST_NAME];
} * shared;

static struct Name {
    struct Name *next;
    const char *text;
} * left_out;

static Case *cases, *current;
static int case_count, nowhere, keyboard, blank_lines;
static bool is_muted, is_forked, is_in_test;
static long began;
static struct sigaction on_crash;

bool gl_is_passive(void) { return !shared; }

static const char *due_name(void) { return shared->due < job.requests.count ? job.requests.items[shared->due].text : ""; }
static bool is_due(const Case *test) { return is_same(test->name, due_name()); }

static bool is_asked_for(const char *name) { return position_in(&(List){job.requests.count - shared->due, job.requests.items + shared->due}, name) >= 0; }

static bool has_time_for_others(void) { return shared->spent < 2 * job.cpu / PARTS; }

static bool is_to_run(const char *name) {
    if (job.is_listing) return false;
    if (is_same(name, due_name())) return true;
    for (struct Name *next = left_out; next; next = next->next)
        if (is_same(next->text, name)) return false;
    return position_in(&job.stuck, name) < 0 && (is_asked_for(name) || has_time_for_others());
}

static Case *case_named(const char *name) {
    Case *test = cases;
    while (test && !is_same(test->name, name)) test = test->next;
    return test;
}

static bool holds(const char *text, const char *part) {
    while (*text && !starts_with(text, part)) text++;
    return *text;
}

/* The rows of a template have one heading, and two tests of one name have two. */
static const char *written_name(const char *name, int line) {
    const char *found = NULL;
    for (Entry *heading = job.headings.items; heading < job.headings.items + job.headings.count; heading++) {
        if (line < heading->first || line > heading->second) continue;
        if (!found || is_same(heading->text, name) || (!holds(name, found) && holds(name, heading->text))) found = heading->text;
    }
    return found ? found : name;
}

int gl_announce(const char *name, const char *file, int line) {
    if (file && !is_same(file, job.file)) return -1;
    name = copy_of(file ? written_name(name, line) : name, MOST_NAME - 1);
    Case **link = &cases;
    while (*link && !is_same((*link)->name, name)) link = &(*link)->next;
    if (!*link) *(*link = allocate(sizeof **link)) = (Case){.name = name, .number = case_count++, .line = line, .is_to_run = is_to_run(name)};
    (*link)->rows++;
    return (*link)->is_to_run ? (*link)->number : -1;
}

static bool is_same_file(int one, int other) {
    struct stat first, second;
    return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A stream that the tests have redirected stays as it is. */
static void mute(bool is_on) {
    if (is_on == is_muted) return;
    fflush(NULL);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        int open = stream == STDIN_FILENO ? keyboard : terminal, closed = stream == STDIN_FILENO ? blank_lines : nowhere;
        if (is_same_file(stream, is_on ? open : closed)) syscall(SYS_dup3, is_on ? closed : open, stream, 0);
    }
    is_muted = is_on;
}

/* For the reports of a crash and of memory. */
void gl_restore_output(void) { syscall(SYS_dup3, is_muted || is_forked ? nowhere : terminal, STDOUT_FILENO, 0); }

static void set_timers(bool is_on) {
    long cpu = is_on * job.cpu / PARTS, wall = is_on * job.wall / PARTS;
    syscall(SYS_setitimer, ITIMER_VIRTUAL, &(struct itimerval){.it_value = {cpu / 1000000, cpu % 1000000}}, NULL);
    syscall(SYS_setitimer, ITIMER_REAL, &(struct itimerval){.it_value = {wall / 1000000, wall % 1000000}}, NULL);
}

static _Noreturn void retire(void) {
    shared->is_retired = true;
    _exit(0);
}

static void put_line(long line) { put_text(line > 0 && line <= job.lines.count ? job.lines.items[line - 1].text : ""); }

static void put_result(const Case *test) {
    if (test->is_broken) {
        put("{\"does-not-compile\":{\"error\":"), put_text(test->message);
        put(",\"line\":"), put_line(test->failed_line), put("}}");
    } else if (test->outcome == GL_FAILED) {
        put("{\"failed\":{\"has_started\":true,\"error\":{\"message\":\"\",\"kinds\":["), put_text(test->message ? test->message : "The test failed.");
        put(",\"AssertionError\"]},\"line\":"), put_line(test->failed_line ? test->failed_line : test->line), put("}}");
    } else if (test->outcome == GL_SKIPPED) {
        put("{\"skipped\":"), put_text(test->message && *test->message ? test->message : "by the test file"), put("}");
    } else {
        put("\"passed\"");
    }
}

/* With the result of `test`, or else with this JSON. */
static void answer(const Case *test, const char *json) {
    start_event("{\"tested\":");
    if (test) put_result(test);
    else put(json);
    send_event("}");
    if (++shared->due < job.requests.count) return;
    shared->is_done = true;
    _exit(0);
}

static Case broken(const Entry *error, int line) { return (Case){.message = error->text, .failed_line = line, .is_broken = true}; }

/* Gives each answer that is due and known. `is_over` once the framework has ended. */
static void answer_what_is_due(bool is_over) {
    for (;;) {
        Case *test = case_named(due_name()), gone;
        long dropped = position_in(&job.dropped, due_name());
        if (*job.known.items[shared->due].text) {
            answer(NULL, job.known.items[shared->due].text);
        } else if (dropped >= 0) {
            const Entry *error = &job.errors.items[job.dropped.items[dropped].first];
            gone = broken(error, error->first);
            answer(&gone, NULL);
        } else if (test && !test->is_to_run) {
            retire();
        } else if (test && (test->is_broken || test->rows_ended == test->rows)) {
            answer(test, NULL);
        } else if (is_over) {
            answer(NULL, job.unrun);
        } else {
            return;
        }
    }
}

void gl_enter(int number) {
    for (current = cases; current->number != number;) current = current->next;
    if (!is_asked_for(current->name) && !has_time_for_others()) {
        shared->entered[0] = 0;
        retire();
    }
    for (size_t index = 0; index <= length_of(current->name); index++) shared->entered[index] = current->name[index];
    is_in_test = true;
    mute(!is_due(current));
    set_timers(is_muted);
    began = microseconds(CLOCK_PROCESS_CPUTIME_ID);
}

void gl_begin(int number) {
    gl_enter(number);
    if (gl_watch_blocks) gl_watch_blocks(!is_muted);
}

void gl_note(const char *message, const char *file, int line) {
    if (!current || current->message || is_forked) return;
    current->message = copy_of(message, MOST_MESSAGE);
    if (!file || is_same(file, job.file)) current->failed_line = line;
}

/* The test in hand, or the one that is due, has met code that does not compile or link. Nothing can go on from there. */
static _Noreturn void give_up(const Entry *error, int line) {
    if (is_forked || job.is_listing) _exit(1);
    if (!current || is_due(current)) {
        Case test = broken(error, line);
        fflush(NULL);
        answer(&test, NULL);
    }
    retire();
}

_Noreturn void gl_does_not_compile(int number) {
    if (!shared) _exit(0);
    give_up(&job.errors.items[number], job.errors.items[number].first);
}

static _Noreturn void give_up_on_missing(void) { give_up(&job.missing.items[shared->missing - 1], current ? current->line : 0); }

/* What is not defined has an address at which nothing lies. Any other fault comes again, for the reporter of crashes. */
static void on_fault(int signal, siginfo_t *info, void *unused) {
    (void)unused;
    for (long index = 0; index < job.missing.count; index++) {
        if ((uintptr_t)info->si_addr - job.missing.items[index].first >= (uintptr_t)job.missing.items[index].second) continue;
        shared->missing = index + 1;
        give_up_on_missing();
    }
    sigaction(signal, &on_crash, NULL);
}

void gl_end(enum gl_outcome outcome) {
    if (is_forked) _exit(0);
    if (shared->missing) give_up_on_missing();
    if (is_muted) set_timers(false);
    if (!is_asked_for(current->name)) shared->spent += microseconds(CLOCK_PROCESS_CPUTIME_ID) - began;
    /* A skipped row gives way to one that ran, and a failure that the test expects is none. */
    if (outcome > current->outcome) current->outcome = outcome;
    if (current->outcome == GL_PASSED) current->message = NULL;
    current->rows_ended++;
    is_in_test = false;
    fflush(NULL);
    mute(true);
    /* A later test may give back what this one took, so blocks are counted when all have run. */
    if (gl_watch_blocks) gl_watch_blocks(false);
    else answer_what_is_due(false);
}

static void send_listing(void) {
    const char *comma = "";
    start_event("{\"listed\":{\"framework\":"), put_text(job.framework), put(",\"tests\":[");
    for (Case *test = cases; test; test = test->next, comma = ",") put(comma), put_text(test->name);
    for (long index = 0; index < job.dropped.count; index++, comma = ",") put(comma), put_text(job.dropped.items[index].text);
    send_event("]}}");
}

static void finish(void) {
    if (is_forked || shared->is_done) return;
    mute(false);
    if (job.is_listing) send_listing();
    else if (!gl_watch_blocks) answer_what_is_due(true);
    shared->is_done = true;
    if (job.is_listing) _exit(0);
}

/* The file's main() may end with exit(). Before the tests, or within one, that is the program's doing. */
static void finish_at_exit(void) {
    if (cases && !is_in_test) finish();
}

int __wrap_main(int count, char **arguments) {
    if (shared) {
        arguments = gl_prepare(arguments[0]);
        for (count = 0; arguments[count];) count++;
    }
    int status = tests_main ? tests_main(count, arguments, environ) : gl_run_all(count, arguments);
    finish();
    return is_forked ? status : 0;
}

/* Ends as the process of tests did, so that its crash or exit is seen as the program's own. */
static _Noreturn void end_like(int status) {
    if (WIFSIGNALED(status)) {
        sigaction(WTERMSIG(status), &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        syscall(SYS_kill, syscall(SYS_getpid), WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

/* Gives false if what ended the process was the doing of the test that is due. */
static bool can_start_anew(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool is_bystander = shared->entered[0] && !is_same(shared->entered, due_name());
    /* gradeline has asked where the run is, and so ended it. */
    if (signal == SIGPROF || shared->is_done) return false;
    if (signal == SIGVTALRM || signal == SIGALRM) shared->spent += job.cpu / PARTS;
    if (is_bystander) {
        struct Name *name = allocate(sizeof *name);
        *name = (struct Name){left_out, copy_of(shared->entered, MOST_NAME)};
        left_out = name;
    }
    return is_bystander || shared->is_retired;
}

/* Input for a main() that waits for Enter once its tests have run. */
static int open_blank_lines(void) {
    int ends[2];
    if (syscall(SYS_pipe2, ends, 0) < 0) return nowhere;
    syscall(SYS_write, ends[1], "\n\n\n\n", 4);
    int moved = syscall(SYS_fcntl, ends[0], F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    syscall(SYS_close, ends[0]), syscall(SYS_close, ends[1]);
    return moved;
}

static void note_fork(void) { is_forked = true; }

/* The arguments are the paths of the job and of the report file. This comes before the program's globals are made, and
   returns only in a process of tests. */
__attribute__((constructor(103))) static void supervise(int count, char **arguments) {
    terminal = syscall(SYS_fcntl, STDOUT_FILENO, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    keyboard = syscall(SYS_fcntl, STDIN_FILENO, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    nowhere = open_aside("/dev/null", O_RDWR);
    is_forked = count != 3 || starts_with(arguments[1], "--");
    if (is_forked) return;
    read_job(arguments[1]);
    report = open_aside(arguments[2], O_WRONLY | O_CREAT | O_APPEND);
    shared = (void *)syscall(SYS_mmap, 0, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    loaded_at = microseconds(CLOCK_MONOTONIC);
    start_event("{\"loaded\":{\"functions\":[]}");
    send_event("}");
    for (;;) {
        shared->is_retired = shared->entered[0] = shared->missing = 0;
        pid_t child = __fork();
        if (child == 0) break;
        int status = 0;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) < 0) {
            start_event("{\"fault\":\"broken\"");
            send_event("}");
            _exit(1);
        }
        if (!can_start_anew(status)) end_like(status);
    }
    if (gl_adopt_process) gl_adopt_process();
    if (gl_watch_blocks) gl_watch_blocks(false);
    atexit(finish_at_exit);
    pthread_atfork(NULL, NULL, note_fork);
    if (job.missing.count) sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, &on_crash);
    blank_lines = open_blank_lines();
    if (job.is_listing) mute(true);
    else answer_what_is_due(false);
}
