#include "logs.h"

#include "output.h"

#include <foresim/formats.h>
#include <stdlib.h>
#include <string.h>

typedef struct log_file {
    const char *path;
    foresim_pose_log *log;
    char *fault; /* Why it would be refused alone, or NULL. */
} log_file;

/* NULL, with the library's message set, if it refuses the files' runs. */
static foresim_demos *demos_of(const foresim_plan *plan, const log_file *files, size_t count)
{
    size_t poses = 0;
    size_t runs = 0;
    for (size_t i = 0; i < count; i++) {
        poses += foresim_pose_log_count(files[i].log);
        runs += foresim_pose_log_run_count(files[i].log);
    }
    double *positions = allocate(poses, 2 * sizeof *positions);
    double *times = allocate(poses, sizeof *times); /* A clock that stays at 0 tells of no stop. */
    size_t *run_sizes = allocate(runs, sizeof *run_sizes);
    for (size_t i = 0, pose = 0, run = 0; i < count; i++) {
        const foresim_pose_log *log = files[i].log;
        const size_t own_poses = foresim_pose_log_count(log);
        const size_t own_runs = foresim_pose_log_run_count(log);
        memcpy(positions + 2 * pose, foresim_pose_log_positions(log),
               2 * own_poses * sizeof *positions);
        if (foresim_pose_log_times(log))
            memcpy(times + pose, foresim_pose_log_times(log), own_poses * sizeof *times);
        memcpy(run_sizes + run, foresim_pose_log_run_sizes(log), own_runs * sizeof *run_sizes);
        pose += own_poses;
        run += own_runs;
    }
    foresim_demos *demos = NULL;
    const foresim_status status =
        foresim_demos_create(plan, positions, 2 * poses, times, poses, run_sizes, runs, &demos);
    if (status != FORESIM_ERROR_ARGUMENT)
        must(status);
    free(positions);
    free(times);
    free(run_sizes);
    return demos;
}

/* Move the files that pass alone to the front, in their order, and count them. */
static size_t sort_out_faulty(const foresim_plan *plan, log_file *files, size_t count)
{
    log_file *faulty = allocate(count, sizeof *faulty);
    size_t sound = 0;
    for (size_t i = 0; i < count; i++) {
        foresim_demos *alone = demos_of(plan, &files[i], 1);
        if (alone) {
            files[sound++] = files[i];
        } else {
            files[i].fault = text_of("%s", foresim_last_error());
            faulty[i - sound] = files[i];
        }
        foresim_demos_destroy(alone);
    }
    memcpy(files + sound, faulty, (count - sound) * sizeof *files);
    free(faulty);
    return sound;
}

/* Many logs together show the cause better than one short log does. */
_Noreturn static void refuse(const log_file *files, size_t count, const char *map,
                             const char *joint_fault)
{
    if (count == 1)
        fail("%s, on %s: %s", files->path, map, files->fault ? files->fault : joint_fault);
    fail("%s and %zu more, on %s: %s", files->path, count - 1, map, joint_fault);
}

static foresim_demos *check_and_cut(const foresim_plan *plan, log_file *files, size_t count,
                                    const char *map)
{
    foresim_demos *demos = demos_of(plan, files, count);
    if (count == 1 && demos)
        return demos;
    char *joint_fault = text_of("%s", foresim_last_error());
    const size_t sound = sort_out_faulty(plan, files, count);
    const size_t first_blamed = sound < count ? sound : 0;
    if (!demos || sound == 0)
        refuse(files + first_blamed, count - first_blamed, map, demos ? files->fault : joint_fault);
    free(joint_fault);
    if (sound == count)
        return demos;

    for (size_t i = sound; i < count; i++)
        note("%s: is left out: %s", files[i].path, files[i].fault);
    foresim_demos_destroy(demos);
    demos = demos_of(plan, files, sound);
    if (!demos)
        refuse(files, sound, map, foresim_last_error());
    return demos;
}

foresim_demos *read_demos(const foresim_plan *plan, const options *o)
{
    log_file *files = allocate(o->demo_count, sizeof *files);
    for (size_t i = 0; i < o->demo_count; i++) {
        files[i].path = o->demos[i];
        must(foresim_pose_log_read_columns(files[i].path, o->columns, &files[i].log));
        for (size_t n = 0; foresim_pose_log_notice(files[i].log, n); n++)
            note("%s: %s", files[i].path, foresim_pose_log_notice(files[i].log, n));
    }
    foresim_demos *demos = check_and_cut(plan, files, o->demo_count, o->map);
    for (size_t i = 0; i < o->demo_count; i++) {
        foresim_pose_log_destroy(files[i].log);
        free(files[i].fault);
    }
    free(files);
    return demos;
}

double *points_of_trip(const foresim_demos *demos, size_t index, size_t *count)
{
    must(foresim_demos_trip(demos, index, NULL, 0, count));
    double *points = allocate(*count, 2 * sizeof *points);
    must(foresim_demos_trip(demos, index, points, 2 * *count, count));
    return points;
}
