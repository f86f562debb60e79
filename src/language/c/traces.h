/* The runtime of a traced program. syntax/tracing.rs describes it. It stands among the student's code, so it includes no
   header whose names the program may use for its own. */
#ifndef GRADELINE_TRACES
#define GRADELINE_TRACES
#define GRADELINE_QUOTED(text) #text
#define GRADELINE_SYMBOL(prefix, name) GRADELINE_QUOTED(prefix) name

enum { GRADELINE_MOST_NOTES = 5000, GRADELINE_NOTE_BYTES = 1400, GRADELINE_MOST_LETTERS = 40 };
struct gradeline_note {
    const char *head;
    int length;
    char values[GRADELINE_NOTE_BYTES];
};
__attribute__((weak)) int gradeline_notes;
extern int gradeline_flush(void *stream) __asm__(GRADELINE_SYMBOL(__USER_LABEL_PREFIX__, "fflush"));

static inline void gradeline_begin(struct gradeline_note *note, const char *head) {
    note->head = head;
    note->length = 0;
    note->values[0] = 0;
}

__attribute__((format(printf, 2, 3))) static inline void gradeline_add(struct gradeline_note *note, const char *format, ...) {
    __builtin_va_list values;
    if (gradeline_notes > GRADELINE_MOST_NOTES || note->length >= GRADELINE_NOTE_BYTES) return;
    __builtin_va_start(values, format);
    note->length += __builtin_vsnprintf(note->values + note->length, (unsigned)(GRADELINE_NOTE_BYTES - note->length), format, values);
    __builtin_va_end(values);
}

static inline void gradeline_say(const struct gradeline_note *note) {
    if (gradeline_notes > GRADELINE_MOST_NOTES) return;
    if (gradeline_notes++ == GRADELINE_MOST_NOTES) __builtin_printf("\033]7717;\"untraced\"\007");
    else __builtin_printf("\033]7717;%s%s]}}\007", note->head, note->length > 0 && note->length < GRADELINE_NOTE_BYTES ? note->values + 1 : "");
    gradeline_flush(0);
}

static inline void gradeline_leave(void) {
    if (gradeline_notes > GRADELINE_MOST_NOTES) return;
    __builtin_printf("\033]7717;\"left\"\007");
    gradeline_flush(0);
}

/* As C writes it, inside a string of JSON. */
static inline void gradeline_add_letter(struct gradeline_note *note, char letter) {
    if (letter == '\n') gradeline_add(note, "\\\\n");
    else if (letter == '"' || letter == '\\') gradeline_add(note, "\\\\\\%c", letter);
    else if (letter >= ' ' && letter <= '~') gradeline_add(note, "%c", letter);
    else gradeline_add(note, letter ? "\\\\x%02x" : "\\\\%d", (unsigned char)letter);
}

static inline void gradeline_letter(struct gradeline_note *note, char letter) {
    gradeline_add(note, "'");
    gradeline_add_letter(note, letter);
    gradeline_add(note, "'");
}

static inline void gradeline_text(struct gradeline_note *note, const char *text) {
    int count = 0;
    gradeline_add(note, text ? "\\\"" : "NULL");
    if (!text) return;
    for (; count < GRADELINE_MOST_LETTERS && text[count]; count++) gradeline_add_letter(note, text[count]);
    gradeline_add(note, count == GRADELINE_MOST_LETTERS ? "...\\\"" : "\\\"");
}

static inline void gradeline_whole(struct gradeline_note *note, long long number) { gradeline_add(note, "%lld", number); }
static inline void gradeline_unsigned(struct gradeline_note *note, unsigned long long number) { gradeline_add(note, "%llu", number); }
static inline void gradeline_single(struct gradeline_note *note, double number) { gradeline_add(note, "%.7g", number); }
static inline void gradeline_double(struct gradeline_note *note, double number) { gradeline_add(note, "%.15g", number); }
static inline void gradeline_truth(struct gradeline_note *note, int truth) { gradeline_add(note, truth ? "true" : "false"); }

#ifdef __cplusplus
template <class T> struct gradeline_kind {};
template <class T> static void gradeline_show(gradeline_note *, const T &, gradeline_kind<T>, long) {}
#define GRADELINE_SHOWS(type, function) \
    static inline void gradeline_show(gradeline_note *note, type value, gradeline_kind<type>, int) { function(note, value); }
GRADELINE_SHOWS(bool, gradeline_truth)
GRADELINE_SHOWS(char, gradeline_letter)
GRADELINE_SHOWS(short, gradeline_whole)
GRADELINE_SHOWS(int, gradeline_whole)
GRADELINE_SHOWS(long, gradeline_whole)
GRADELINE_SHOWS(long long, gradeline_whole)
GRADELINE_SHOWS(unsigned, gradeline_unsigned)
GRADELINE_SHOWS(unsigned long, gradeline_unsigned)
GRADELINE_SHOWS(unsigned long long, gradeline_unsigned)
GRADELINE_SHOWS(float, gradeline_single)
GRADELINE_SHOWS(double, gradeline_double)
GRADELINE_SHOWS(char *, gradeline_text)
GRADELINE_SHOWS(const char *, gradeline_text)

template <__SIZE_TYPE__ Size> static void gradeline_show(gradeline_note *note, const char *text, gradeline_kind<char[Size]>, int) {
    gradeline_text(note, text);
}

/* The library's strings are known by `traits_type`, so that no method of a student's class is run. */
template <class T, class = typename T::traits_type>
static auto gradeline_show(gradeline_note *note, const T &text, gradeline_kind<T>, int) -> decltype(gradeline_text(note, text.c_str())) {
    gradeline_text(note, text.c_str());
}

template <class T> static void gradeline_any(gradeline_note *note, const T &value) { gradeline_show(note, value, gradeline_kind<T>(), 0); }
#else
static inline void gradeline_other(struct gradeline_note *note, ...) { (void)note; }
#define gradeline_any(note, value) \
    _Generic((value), _Bool: gradeline_truth, char: gradeline_letter, short: gradeline_whole, int: gradeline_whole, long: gradeline_whole, \
        long long: gradeline_whole, unsigned: gradeline_unsigned, unsigned long: gradeline_unsigned,                                       \
        unsigned long long: gradeline_unsigned, float: gradeline_single, double: gradeline_double, char *: gradeline_text,                 \
        const char *: gradeline_text, default: gradeline_other)(note, value)
#endif

/* A value of another type stays empty. */
#define gradeline_value(note, name, value) (gradeline_add(note, ",[\"%s\",\"", name), gradeline_any(note, value), gradeline_add(note, "\"]"))
#endif
