/* Turns a value into what a parameter, a field or a global asks for. */
#include <stdint.h>
#include <stdlib.h>

#include "harness.h"

static int worse(int one, int other) { return one == NO_FIT || other == NO_FIT ? NO_FIT : one > other ? one : other; }

static void *within(void *at, size_t offset) { return at ? (char *)at + offset : NULL; }

static int to_number(const Type *type, void *at, const Value *value) {
    bool is_letter = value->kind == TEXT && value->count == 1;
    if (!is_letter && value->kind != BOOL && value->kind != INT && value->kind != FLOAT) return NO_FIT;
    long double number = is_letter ? (unsigned char)value->text[0] : value->number;
    if (type->kind == GL_FLOAT) {
        if (at && type->size == sizeof(float)) *(float *)at = number;
        else if (at && type->size == sizeof(double)) *(double *)at = number;
        else if (at) *(long double *)at = number;
        return is_letter ? NO_FIT : (value->kind == FLOAT ? 0 : 3) + (type->size != sizeof(double));
    }
    if (type->size > sizeof(uint64_t)) return NO_FIT;
    long double half = (uint64_t)1 << (8 * type->size - 1);
    long double least = type->kind == GL_SIGNED || type->kind == GL_CHAR ? -half : 0;
    long double beyond = type->kind == GL_BOOL ? 2 : type->kind == GL_SIGNED ? half : 2 * half;
    if (!(number >= least && number < beyond)) return NO_FIT;
    uint64_t bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    if ((number < 0 ? (long double)(int64_t)bits : (long double)bits) != number) return NO_FIT;
    if (at && type->size == 1) *(uint8_t *)at = bits;
    if (at && type->size == 2) *(uint16_t *)at = bits;
    if (at && type->size == 4) *(uint32_t *)at = bits;
    if (at && type->size == 8) *(uint64_t *)at = bits;
    if (is_letter) return type->kind == GL_CHAR ? 2 : 6;
    if (value->kind == BOOL) return type->kind == GL_BOOL ? 0 : 2;
    if (value->kind == FLOAT || type->kind == GL_CHAR || type->kind == GL_BOOL) return 5;
    return type->kind == GL_UNSIGNED ? 2 : type->size != sizeof(int);
}

static void create(const Type *type, void *at) {
    if (type->create) type->create(at);
    for (size_t byte = 0; !type->create && byte < type->size; byte++) ((char *)at)[byte] = 0;
}

static bool is_letters(const Type *type) { return type->size == 1 && type->kind != GL_BOOL && type->kind < GL_FLOAT; }

/* Items beyond the value's own are zero, as after an initialiser. */
static int to_array(const Type *element, size_t length, void *at, const Value *value) {
    if (value->kind == TEXT && is_letters(element) && value->count <= length) {
        for (size_t index = 0; at && index < length; index++) ((char *)at)[index] = index < value->count ? value->text[index] : 0;
        return 1;
    }
    if (value->kind != LIST || value->count > length) return NO_FIT;
    int cost = 0;
    for (size_t index = 0; index < value->count; index++) cost = worse(cost, gl_convert(element, within(at, index * element->size), value->items[index]));
    for (size_t index = value->count; at && index < length; index++) create(element, within(at, index * element->size));
    return cost;
}

/* The rows of `int grid[rows][columns]` are as long as the value's. */
static const Type *with_length(const Type *element, const Value *list) {
    if (element->kind != GL_ARRAY || element->length > 0 || list->kind != LIST || list->count == 0) return element;
    Value *row = gl_plain(list->items[0]);
    Type *fixed = gl_allocate(sizeof *fixed);
    *fixed = *element;
    fixed->element = with_length(element->element, row);
    fixed->length = row->count + (row->kind == TEXT);
    fixed->size = fixed->length * fixed->element->size;
    return fixed;
}

static Value *own_block(const Type *element, size_t length) {
    Type *array = gl_allocate(sizeof *array);
    *array = (Type){.kind = GL_ARRAY, .name = "", .size = element->size * length, .element = element, .length = length};
    gl_append(&gl_own_blocks, gl_object(array, gl_allocate(array->size)));
    return gl_own_blocks.items[gl_own_blocks.count - 1];
}

static void become(Value *value, const Type *type, void *at) {
    if (value->is_variable) *value = (Value){.kind = OBJECT, .type = type, .at = at, .is_variable = true};
}

/* A block of exactly the value's size, so that the sanitiser sees a step past its end. */
static int to_block(const Type *element, void **at, Value *value, const Value *plain) {
    element = with_length(element, plain);
    size_t length = plain->count + (plain->kind == TEXT);
    int cost = element->size == 0 && length > 0 ? NO_FIT : plain->kind == BUFFER ? 0 : to_array(element, length, NULL, plain);
    if (cost == NO_FIT || !at) return worse(cost, 1);
    Value *block = own_block(element, length);
    to_array(element, length, block->at, plain->kind == BUFFER ? &(Value){.kind = LIST} : plain);
    /* An empty string, in which a missing terminator shows. */
    for (size_t index = 1; plain->kind == BUFFER && element->kind == GL_CHAR && index < length; index++) ((char *)block->at)[index] = '?';
    become(value, block->type, *at = block->at);
    return cost;
}

/* A new object of the type, which a variable then stands for. */
static int to_address(const Type *type, void **at, Value *value) {
    void *own = value->kind == OBJECT ? gl_as_base(value->type, value->at, type) : NULL;
    if (own) {
        if (at) *at = own;
        return !gl_same_type(value->type, type);
    }
    int cost = type->size == 0 ? NO_FIT : gl_convert(type, NULL, value);
    if (cost == NO_FIT || !at) return cost;
    *at = own_block(type, 1)->at;
    gl_convert(type, *at, value);
    become(value, type, *at);
    return cost;
}

/* What a `void *` is to lead to: the type that C would give the literal. Null if that is not plain. */
static const Type *type_of_literal(Value *plain) {
    static const Type letter = {.kind = GL_CHAR, .name = "char", .size = 1};
    static const Type whole = {.kind = GL_SIGNED, .name = "int", .size = sizeof(int)};
    static const Type real = {.kind = GL_FLOAT, .name = "double", .size = sizeof(double)};
    if (plain->kind == TEXT || plain->kind == BUFFER) return &letter;
    if (plain->kind != LIST) return plain->kind == INT ? &whole : plain->kind == FLOAT ? &real : NULL;
    for (size_t index = 0; index < plain->count; index++) {
        if (gl_plain(plain->items[index])->kind == FLOAT) return &real;
    }
    return &whole;
}

static int to_pointer(const Type *element, void **at, Value *value) {
    if (value->kind == OBJECT && (value->type->kind == GL_POINTER || value->type->kind == GL_ARRAY)) {
        void *target = value->type->kind == GL_ARRAY ? value->at : *(void **)value->at;
        const Type *own = value->type->element;
        bool is_same = element->kind == GL_VOID || own->kind == GL_VOID || gl_same_type(own, element);
        void *base = is_same || !target ? NULL : gl_as_base(own, target, element);
        if (at && (is_same || base)) *at = is_same ? target : base;
        if (is_same || base) return !is_same;
    }
    if (value->kind == OBJECT && gl_as_base(value->type, value->at, element)) return worse(to_address(element, at, value), 1);
    Value *plain = gl_plain(value);
    if (plain->kind == NONE && !(value->is_variable && element->kind == GL_POINTER)) {
        if (at) *at = NULL;
        return 0;
    }
    const Type *own = element->kind != GL_VOID ? NULL : value->kind == OBJECT ? value->type : type_of_literal(plain);
    if (own) return worse(to_pointer(own, at, value), 4);
    bool is_several = plain->kind == LIST || plain->kind == BUFFER || (plain->kind == TEXT && is_letters(element));
    if (is_several && to_block(element, NULL, value, plain) != NO_FIT) return to_block(element, at, value, plain);
    return value->is_variable || plain->kind == MAP ? worse(to_address(element, at, value), 2) : NO_FIT;
}

int gl_replace(Value *target, bool stores, Value *value) {
    if (stores && target->type->destroy) target->type->destroy(target->at);
    return gl_convert(target->type, stores ? target->at : NULL, value);
}

/* By name from a dict, whose missing fields are zero, or in order from a list of them all. */
static int to_struct(const Type *type, void *at, const Value *value) {
    if ((value->kind != MAP && value->kind != LIST) || (type->destroy && !type->create)) return NO_FIT;
    if (at) create(type, at);
    /* Without an object, any address will do to learn the fields' types. */
    Value *owner = gl_object(type, at ? at : gl_allocate(type->size));
    int cost = value->kind == LIST && type->kind == GL_STRUCT ? 3 : 0;
    size_t used = 0;
    EACH_BINDING (next) {
        Value *field = gl_field(owner, next);
        if (field && value->kind == LIST) cost = worse(cost, used < value->count ? gl_replace(field, at, value->items[used++]) : NO_FIT);
        for (size_t key = 0; field && value->kind == MAP && key < value->count; key += 2) {
            if (!gl_is_same_key(value->items[key], gl_text(next->name, gl_length(next->name)))) continue;
            cost = worse(cost, gl_replace(field, at, value->items[key + 1]));
            used += 2;
        }
    }
    return used == value->count ? cost : NO_FIT;
}

static int to_container(const Type *type, void *at, const Value *value) {
    bool is_map = type->kind == GL_MAP;
    if (!type->create || !type->add || (value->kind != (is_map ? MAP : LIST) && value->kind != BUFFER)) return NO_FIT;
    if (at) type->create(at);
    int cost = type->kind == GL_SET;
    for (size_t index = 0; value->kind != BUFFER && index < value->count; index += 1 + is_map) {
        Value *item = is_map ? gl_new((Value){.kind = LIST, .count = 2, .items = value->items + index}) : value->items[index];
        void *made = at ? gl_allocate(type->element->size) : NULL;
        cost = worse(cost, gl_convert(type->element, made, item));
        if (at) type->add(at, made);
    }
    return cost;
}

/* Only a compiler can make one, but libstdc++ and libc++ lay it out alike. */
static int to_listed(const Type *type, void **at, Value *value) {
    if (value->kind != LIST) return NO_FIT;
    if (at) *(size_t *)(at + 1) = value->count;
    return to_block(type->element, at, gl_new(*value), value);
}

static int to_string(const Type *type, void *at, const Value *value) {
    if (value->kind != TEXT && value->kind != BUFFER) return NO_FIT;
    if (!at) return 0;
    char *text = gl_allocate(value->count + 1);
    if (value->kind == TEXT) gl_copy(text, value->text, value->count);
    type->create(at);
    type->add(at, text);
    return 0;
}

int gl_convert(const Type *type, void *at, Value *value) {
    if (type->kind == GL_REFERENCE) {
        bool points_to_one = value->kind == OBJECT && value->type->kind == GL_POINTER && type->element->kind == GL_STRUCT;
        return to_address(type->element, at, points_to_one ? gl_followed(value) : value);
    }
    if (type->kind == GL_POINTER) return to_pointer(type->element, at, value);
    void *same = value->kind == OBJECT && type->kind != GL_ARRAY ? gl_as_base(value->type, value->at, type) : NULL;
    if (same && (type->copy || !type->destroy)) {
        if (at && type->copy) type->copy(at, same);
        else if (at) gl_copy(at, same, type->size);
        return !gl_same_type(value->type, type);
    }
    Value *plain = gl_plain(value);
    switch (type->kind) {
    case GL_BOOL:
    case GL_CHAR:
    case GL_SIGNED:
    case GL_UNSIGNED:
    case GL_FLOAT: return to_number(type, at, plain);
    case GL_ARRAY: return to_array(type->element, type->length, at, plain);
    case GL_STRUCT:
    case GL_PAIR: return to_struct(type, at, plain);
    case GL_STRING: return to_string(type, at, plain);
    case GL_SEQUENCE:
    case GL_SET:
    case GL_MAP: return to_container(type, at, plain);
    case GL_LISTED: return to_listed(type, at, plain);
    case GL_BOX:
        if (at && plain->kind == NONE) type->create(at);
        return plain->kind == NONE ? 0 : NO_FIT;
    default: return NO_FIT;
    }
}
