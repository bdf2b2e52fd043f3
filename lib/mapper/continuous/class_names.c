#include "mapper/continuous/class_names.h"

#include "base/names.h"
#include "base/status.h"
#include "store/model.h"

foresim_status fs_class_names_check(const char *const *names, size_t count)
{
    if (!names)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "class_names is NULL");
    for (size_t i = 0; i < count; i++) {
        if (!names[i] || fs_names_match(names[i], ""))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "class %zu has no name", i);
        FS_TRY(fs_check_text("a class's name", names[i], FS_NAME_SIZE - 1));
        for (const char *letter = names[i]; *letter; letter++)
            if ((unsigned char)*letter < ' ')
                return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                               "the name of class %zu holds a line break or another control "
                               "character",
                               i);
    }
    return FORESIM_OK;
}

void fs_class_names_lay_out(fs_class_names *names, fs_arena *arena)
{
    FS_TAKE(arena, names->list, names->count, 1);
    FS_TAKE(arena, names->text, names->count, 1);
}

void fs_class_names_copy(const fs_class_names *names, const char *const *from)
{
    for (size_t i = 0; i < names->count; i++)
        names->list[i] = memcpy(names->text[i], from[i], strlen(from[i]) + 1);
}

int32_t fs_class_names_find(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fs_names_match(names[i], name))
            return (int32_t)i;
    return -1;
}

void fs_class_names_join(const fs_class_names *names, char *text)
{
    for (size_t i = 0; i < names->count; i++) {
        const size_t length = strlen(names->list[i]);
        memcpy(text, names->list[i], length + 1);
        if (i + 1 < names->count)
            text[length] = '\n';
        text += length + 1;
    }
}

bool fs_class_names_next(const char **text, char name[FS_NAME_SIZE])
{
    const size_t length = strcspn(*text, "\n");
    if (length >= FS_NAME_SIZE)
        return false;
    memcpy(name, *text, length);
    name[length] = '\0';
    *text += length + ((*text)[length] != '\0');
    return true;
}
