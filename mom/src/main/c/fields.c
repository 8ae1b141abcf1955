// The format of every file that the mom and its shepherds exchange. ShepherdFields.java implements the mom's side.
#include "shepherd.h"

#include <stdarg.h>

// Keeps a NUL after the end, so that even a truncated last field is a valid string.
static void append(Fields *fields, const char *bytes, size_t size) {
    fields->bytes = resize(fields->bytes, fields->size + size + 1);
    memcpy(fields->bytes + fields->size, bytes, size);
    fields->size += size;
    fields->bytes[fields->size] = '\0';
}

// Appends what can be read now, and returns whether the end of the file was reached.
bool fields_read(Fields *fields, int fd) {
    char buffer[16384];
    ssize_t size;
    while ((size = read(fd, buffer, sizeof buffer)) > 0) {
        append(fields, buffer, size);
    }
    return size == 0;
}

bool fields_load(Fields *fields, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    bool whole = fields_read(fields, fd);
    close(fd);
    return whole;
}

// Replaces the file atomically, so a reader sees either the old contents or all of the new.
bool fields_save(const Fields *fields, const char *path) {
    const char *draft = "draft";
    FILE *file = fopen(draft, "we");
    if (!file) {
        return false;
    }
    bool written = fwrite(fields->bytes, 1, fields->size, file) == fields->size;
    return fclose(file) == 0 && written && rename(draft, path) == 0;
}

void fields_add(Fields *fields, const char *form, ...) {
    va_list arguments;
    va_start(arguments, form);
    char *text;
    int length = vasprintf(&text, form, arguments);
    va_end(arguments);
    if (length < 0) {
        abort();
    }
    append(fields, text, length + 1);
    free(text);
}

void fields_add_all(Fields *fields, const Fields *others) {
    for (size_t at = 0; at < others->size; at += strlen(others->bytes + at) + 1) {
        append(fields, others->bytes + at, strlen(others->bytes + at) + 1);
    }
}

// Returns the key's next value after previous, or its first value if previous is NULL.
char *field_after(const Fields *fields, const char *key, const char *previous) {
    size_t length = strlen(key);
    size_t at = previous ? (size_t)(previous - fields->bytes) + strlen(previous) + 1 : 0;
    for (; at < fields->size; at += strlen(fields->bytes + at) + 1) {
        char *entry = fields->bytes + at;
        if (strncmp(entry, key, length) == 0 && entry[length] == '=') {
            return entry + length + 1;
        }
    }
    return NULL;
}

char *field(const Fields *fields, const char *key) {
    return field_after(fields, key, NULL);
}

int64_t field_number(const Fields *fields, const char *key, int64_t absent) {
    const char *value = field(fields, key);
    return value ? strtoll(value, NULL, 10) : absent;
}

// Returns all the key's values as a NULL-terminated array.
char **field_list(const Fields *fields, const char *key) {
    size_t count = 0;
    for (char *value = field(fields, key); value; value = field_after(fields, key, value)) {
        count++;
    }
    char **list = resize(NULL, (count + 1) * sizeof *list);
    for (size_t i = 0; i <= count; i++) {
        list[i] = field_after(fields, key, i == 0 ? NULL : list[i - 1]);
    }
    return list;
}
