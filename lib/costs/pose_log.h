/* From a log of noisy poses to the cells that were driven through. */
#ifndef FS_COSTS_POSE_LOG_H
#define FS_COSTS_POSE_LOG_H

#include "terrain/line.h"

typedef struct fs_pose_reader {
    const fs_layers *layers;
    const double *poses; /* [count][2], in the map's frame. */
    size_t count, next;
    bool under_way;
    fs_line line; /* From the last cell given to the cell of the last pose read. */
} fs_pose_reader;

static inline fs_pose_reader fs_pose_reader_begin(const fs_layers *layers, const double *poses,
                                                  size_t count)
{
    return (fs_pose_reader){.layers = layers, .poses = poses, .count = count};
}

static inline bool fs_pose_reader_is_done(const fs_pose_reader *reader)
{
    return reader->next == reader->count && !reader->under_way;
}

/*
 * Write the next stretch of the drive to `cells`, and return its length. Each cell is a move from
 * the one before, clear of walls, and none comes twice. A stretch ends at a jump, a wall or the
 * edge of the map, or when `capacity` is reached; the next then begins with its last cell.
 */
size_t fs_pose_reader_next(fs_pose_reader *reader, fs_cell *cells, size_t capacity);

#endif
