/* Follows Unity's headers, or its implementation, and tells the runner what it finds. The linker sends each RUN_TEST here. */
#include <stdio.h>

#include "runner.h"

enum { GL_MOST_SAID = 1000, GL_MOST_NAME = 300, GL_MOST_RUNS = 10000 };

/* The lines that Unity has printed in this test. A failure is `FILE:LINE:TEST:FAIL: MESSAGE`. */
static char gl_said[GL_MOST_SAID];
static int gl_said_length;

void gl_unity_put(int letter) {
    if (gl_said_length < GL_MOST_SAID - 1) gl_said[gl_said_length++] = letter == '\n' ? 0 : (char)letter;
    putchar(letter);
}

static const char *gl_after(const char *text, const char *mark) {
    for (; *text; text++) {
        int same = 0;
        while (mark[same] && text[same] == mark[same]) same++;
        if (!mark[same]) return text + same;
    }
    return NULL;
}

static bool gl_is_same(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

/* Unity does not tell beforehand how often it will run a test, so each further run is a case of its own. */
static int gl_open(const char *group, const char *test, int line) {
    static const char *groups[GL_MOST_RUNS], *tests[GL_MOST_RUNS];
    static int count;
    int runs = 1;
    for (int index = 0; index < count; index++) runs += gl_is_same(tests[index], test) && gl_is_same(groups[index], group);
    if (count < GL_MOST_RUNS) groups[count] = group, tests[count++] = test;
    char name[GL_MOST_NAME];
    snprintf(name, sizeof name, runs > 1 ? "%s%s%s.run %d" : "%s%s%s", group, *group ? "." : "", test, runs);
    int number = gl_announce(name, NULL, line);
    if (number >= 0) gl_begin(number);
    gl_said_length = 0;
    return number;
}

static void gl_close(unsigned long failures, unsigned long ignores) {
    enum gl_outcome outcome = Unity.TestFailures > failures ? GL_FAILED : Unity.TestIgnores > ignores ? GL_SKIPPED : GL_PASSED;
    gl_said[gl_said_length] = 0;
    for (const char *said = gl_said; outcome != GL_PASSED && said < gl_said + gl_said_length; said++) {
        const char *message = said == gl_said || !said[-1] ? gl_after(said, outcome == GL_FAILED ? ":FAIL" : ":IGNORE") : NULL;
        int line = 0;
        if (!message) continue;
        for (const char *digit = gl_after(said, ":"); *digit >= '0' && *digit <= '9'; digit++) line = 10 * line + *digit - '0';
        while (*message == ':' || *message == ' ') message++;
        gl_note(*message || outcome == GL_SKIPPED ? message : "The test failed.", NULL, line);
    }
    gl_end(outcome);
}

void __real_UnityDefaultTestRun(UnityTestFunction body, const char *name, int line);

void __wrap_UnityDefaultTestRun(UnityTestFunction body, const char *name, int line) {
    unsigned long failures = Unity.TestFailures, ignores = Unity.TestIgnores;
    if (gl_open("", name, line) < 0) return;
    __real_UnityDefaultTestRun(body, name, line);
    gl_close(failures, ignores);
}

#ifdef TEST_GROUP
void __real_UnityTestRunner(unityfunction *, unityfunction *, unityfunction *, const char *, const char *, const char *, const char *, unsigned);

void __wrap_UnityTestRunner(unityfunction *set_up, unityfunction *body, unityfunction *tear_down, const char *title, const char *group, const char *name,
                            const char *file, unsigned line) {
    unsigned long failures = Unity.TestFailures, ignores = Unity.TestIgnores;
    if (gl_open(group, name, line) < 0) return;
    __real_UnityTestRunner(set_up, body, tear_down, title, group, name, file, line);
    gl_close(failures, ignores);
}
#endif

char **gl_prepare(char *program) {
    static char *arguments[2];
    arguments[0] = program;
    return arguments;
}

/* A file without a main() has been given one. */
int gl_run_all(int count, char **arguments) { return 0; }
