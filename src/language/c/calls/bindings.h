/* How generated code tells the harness about the student's functions and types.
   It comes before the student's file, so it includes nothing, and all its names have a prefix. */
#ifdef __cplusplus
extern "C" {
#endif

enum gl_kind {
    GL_VOID,
    GL_BOOL,
    GL_CHAR,
    GL_SIGNED,
    GL_UNSIGNED,
    GL_FLOAT,
    GL_POINTER,
    GL_ARRAY,
    GL_STRUCT,
    /* Only C++ has these. A box holds one value or none, as a smart pointer does. */
    GL_REFERENCE,
    GL_STRING,
    GL_SEQUENCE,
    GL_SET,
    GL_MAP,
    GL_PAIR,
    GL_BOX,
    /* An initializer_list: the address of its items, and their number. */
    GL_LISTED,
    /* What a pointer to a C function leads to. */
    GL_CODE,
    /* It can be passed on, but neither read nor written. */
    GL_OTHER
};

struct gl_type {
    enum gl_kind kind;
    const char *name;
    /* 0 if it is not known. */
    unsigned long size;
    /* What it points to or holds. A map holds pairs. */
    const struct gl_type *element;
    /* Of an array; 0 if it is not fixed. */
    unsigned long length;
    /* For a C++ class, as far as it allows them. `create` and `copy` fill raw memory. */
    void (*create)(void *at);
    void (*copy)(void *at, void *from);
    void (*destroy)(void *at);
    /* A string's `each` visits its text once, and its `add` takes a C string. */
    void (*each)(void *at, void (*visit)(void *context, void *item), void *context);
    void (*add)(void *at, void *item);
    int is_enum;
};

enum gl_role {
    GL_FUNCTION,
    GL_METHOD,
    GL_CONSTRUCTOR,
    GL_GLOBAL,
    GL_CONSTANT,
    /* The `invoke` of these two gives an address. A private field has none. */
    GL_FIELD,
    GL_BASE,
    /* A function that is private, or that no call names. */
    GL_UNCALLABLE,
    /* A method, under the name that it would have if it were static. */
    GL_NOT_STATIC,
    /* The constructor of an abstract class. */
    GL_ABSTRACT,
    /* A function that the harness cannot call, such as a member of a class template. */
    GL_UNSUPPORTED,
    /* The declaration of an operator or a function template. */
    GL_GENERIC,
    /* One of those for the types at one `site`, or the compiler's refusal of them. A method's object is its first argument. */
    GL_INSTANCE,
    GL_REFUSED,
    /* Gives what `<<` shows of its argument to gl_show_letter(). */
    GL_SHOW
};

struct gl_binding {
    enum gl_role role;
    const char *name;
    const struct gl_type *owner;
    /* Of the result or the variable. */
    const struct gl_type *type;
    void (*invoke)(void *self, void **arguments, void *result);
    /* The address of a global or a C function, or the offset of a C struct's field. */
    void *address;
    /* Ends with a null pointer. */
    const struct gl_type *const *parameters;
    const char *heading, *file;
    int line;
    const char *site;
    /* It ends in `...`, for which `invoke` gets a gl_more as its last argument. */
    int takes_more;
};

struct gl_more {
    unsigned long words[16];
    double reals[8];
};

void gl_bind(struct gl_binding binding);
/* Reports the exception that a call let out. `kinds` ends with a null pointer. */
__attribute__((__noreturn__)) void gl_thrown(const char *const *kinds, const char *message);
void gl_show_letter(char letter);
/* Stands in for a function that is declared but never defined. */
__attribute__((__noreturn__)) void gl_undefined(const char *name);

/* Each unit's function that makes its bindings. The linker drops it from a program without the harness. */
#define GL_UNIT(bind) void (*bind##_entry)(void) __attribute__((section("gl_units"))) = bind

#ifdef __cplusplus
}
#endif
