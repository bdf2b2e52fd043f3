/*
 * Train one ForeSIM agent on several machines:
 *
 *     mpicc train.c $(pkg-config --cflags --libs foresim) -o train
 *     mpirun -n 4 ./train MODEL [BATCHES [SLOTS]]
 *
 * SLOTS is the whole batch, which the ranks share. If the job is killed, the same command goes on
 * from MODEL.checkpoint. Only the first rank reads or writes a file.
 */
#include <foresim/foresim.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BATCHES_BETWEEN_CHECKPOINTS = 25
};

typedef struct job {
    int rank, ranks;
    foresim_recipe recipe; /* With the slots of one rank. */
    foresim_context *context;
    foresim_env *env;
    foresim_policy *policy;
    foresim_trainer *trainer;
} job;

_Noreturn static void fail(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static void must(foresim_status status)
{
    if (status != FORESIM_OK)
        fail(foresim_last_error());
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

/* Every rank makes the same rooms and the same first weights. */
static void set_up(job *j)
{
    must(foresim_context_create(NULL, &j->context));
    foresim_curriculum *curriculum;
    must(foresim_curriculum_create(j->context, &j->recipe, NULL, 0, &curriculum));
    must(foresim_curriculum_env(curriculum, 0, &j->env)); /* This recipe has only the one. */
    foresim_policy_config network;
    must(foresim_curriculum_policy_config(curriculum, &network, sizeof network));
    must(foresim_policy_create(j->context, &network, &j->policy));
    foresim_curriculum_destroy(curriculum);

    foresim_actor_critic_config training;
    must(foresim_recipe_actor_critic_config(&j->recipe, &training, sizeof training));
    training.rank = (uint32_t)j->rank;
    training.ranks = (uint32_t)j->ranks;
    must(foresim_trainer_create_actor_critic(j->policy, &training, &j->trainer));
}

static void resume(const job *j, const char *checkpoint)
{
    uint64_t size = 0;
    FILE *file = j->rank == 0 ? fopen(checkpoint, "rb") : NULL;
    if (file && fseek(file, 0, SEEK_END) == 0)
        size = (uint64_t)ftell(file);
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    void *bytes = allocate(size, 1);
    if (file &&
        (fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, size, file) != size || fclose(file) != 0))
        fail("the checkpoint cannot be read");
    if (size > 0) {
        MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
        foresim_archive *archive;
        must(foresim_archive_load(j->context, bytes, size, &archive));
        must(foresim_trainer_restore(j->trainer, archive));
        foresim_archive_destroy(archive);
    }
    free(bytes);
}

/* So that the imaginer learns from every rank's episodes, as it would in one process. */
static void share_successes(const job *j)
{
    const int own = (int)foresim_trainer_successes_length(j->trainer);
    int *lengths = allocate((size_t)2 * (size_t)j->ranks, sizeof *lengths);
    int *starts = lengths + j->ranks;
    MPI_Allgather(&own, 1, MPI_INT, lengths, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < j->ranks; rank++)
        starts[rank + 1] = starts[rank] + lengths[rank];

    float *all = allocate((size_t)starts[j->ranks], sizeof *all);
    must(foresim_trainer_get_successes(j->trainer, all + starts[j->rank], (size_t)own));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_FLOAT, all, lengths, starts, MPI_FLOAT, MPI_COMM_WORLD);
    must(foresim_trainer_set_successes(j->trainer, all, (size_t)starts[j->ranks]));
    free(all);
    free(lengths);
}

static void average_gradient(const job *j)
{
    const size_t length = foresim_trainer_gradient_length(j->trainer);
    float *gradient = allocate(length, sizeof *gradient);
    must(foresim_trainer_get_gradient(j->trainer, gradient, length));
    MPI_Allreduce(MPI_IN_PLACE, gradient, (int)length, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    for (size_t i = 0; i < length; i++)
        gradient[i] /= (float)j->ranks;
    must(foresim_trainer_set_gradient(j->trainer, gradient, length));
    free(gradient);
}

static void train(const job *j, uint64_t batches, const char *checkpoint)
{
    const uint32_t slots = j->recipe.slots;
    foresim_progress progress;
    must(foresim_trainer_get_progress(j->trainer, &progress, sizeof progress));
    for (uint64_t batch = progress.batches; batch < batches; batch++) {
        for (uint32_t slot = 0; slot < slots; slot++)
            must(foresim_env_reset(j->env, (int32_t)slot,
                                   foresim_seed(batch, (uint64_t)j->rank * slots + slot)));
        must(foresim_trainer_collect(j->trainer, j->env));
        must(foresim_trainer_backward(j->trainer));
        share_successes(j);
        average_gradient(j);
        /* The ranks' steps differ, so the schedule counts batches. */
        must(foresim_trainer_apply(
            j->trainer, foresim_learning_rate(j->recipe.peak_rate, batch, batch, batches)));

        if (j->rank == 0 && (batch + 1) % BATCHES_BETWEEN_CHECKPOINTS == 0) {
            must(foresim_trainer_save_file(j->trainer, NULL, checkpoint));
            must(foresim_trainer_get_progress(j->trainer, &progress, sizeof progress));
            printf("batch %lu: success %.0f%%\n", (unsigned long)batch + 1, 100 * progress.success);
            (void)fflush(stdout);
        }
    }
}

int main(int argc, char **argv)
{
    job j = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &j.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &j.ranks);
    must(foresim_recipe_init(&j.recipe, sizeof j.recipe));
    const long batches = argc > 2 ? strtol(argv[2], NULL, 10) : 2000;
    const long slots = argc > 3 ? strtol(argv[3], NULL, 10) : (long)j.recipe.slots;
    char checkpoint[4096];
    if (argc < 2 || batches < 1 || slots < 1 || slots > 1 << 20 || slots % j.ranks != 0 ||
        snprintf(checkpoint, sizeof checkpoint, "%s.checkpoint", argv[1]) >= (int)sizeof checkpoint)
        fail("usage: train MODEL [BATCHES [SLOTS]], where the ranks divide SLOTS");
    j.recipe.slots = (uint32_t)(slots / j.ranks);

    set_up(&j);
    resume(&j, checkpoint);
    train(&j, (uint64_t)batches, checkpoint);
    if (j.rank == 0) {
        must(foresim_policy_save_file(j.policy, argv[1]));
        (void)remove(checkpoint);
    }
    foresim_trainer_destroy(j.trainer);
    foresim_policy_destroy(j.policy);
    foresim_env_destroy(j.env);
    foresim_context_destroy(j.context);
    MPI_Finalize();
    return 0;
}
