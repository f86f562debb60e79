/* Between the runner, which speaks gradeline's protocol, and the adapter of one framework. */
#ifndef GL_RUNNER_H
#define GL_RUNNER_H
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum gl_outcome { GL_SKIPPED, GL_PASSED, GL_FAILED };

/* The framework has this test, or this row of one. Gives the number of its case, or -1 if it is not to run. */
int gl_announce(const char *name, const char *file, int line);
/* The case's fixture is being set up, or one of its rows begins. */
void gl_enter(int number);
void gl_begin(int number);
/* Why the row in hand fails, if it does. */
void gl_note(const char *message, const char *file, int line);
void gl_end(enum gl_outcome outcome);
/* A death test has started the executable anew, so the framework runs on its own. */
bool gl_is_passive(void);

/* The adapter's. The first gives the arguments for main(), and the second is main() for a file that has none. */
char **gl_prepare(char *program);
int gl_run_all(int count, char **arguments);

#ifdef __cplusplus
}
#endif

#endif
