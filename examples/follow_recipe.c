/* Train the model of `foresim train agent --agent mapper --sensor noisy`, bit for bit. */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    foresim_recipe recipe;
    foresim_context *context;
    foresim_curriculum *curriculum;
    foresim_policy_config network;
    foresim_policy *policy;
    foresim_trainer *trainer;
    must(foresim_recipe_preset("mapper", "noisy", NULL, &recipe, sizeof recipe));
    must(foresim_context_create(NULL, &context));
    must(foresim_curriculum_create(context, &recipe, NULL, 0, &curriculum));
    must(foresim_curriculum_policy_config(curriculum, &network, sizeof network));
    must(foresim_policy_create(context, &network, &policy));
    must(foresim_trainer_create_from_recipe(policy, &recipe, &trainer));
    for (foresim_progress p = {0}; p.steps < recipe.steps;) {
        float rate = foresim_learning_rate(recipe.peak_rate, p.batches, p.steps, recipe.steps);
        must(foresim_curriculum_collect(curriculum, trainer));
        must(foresim_trainer_backward(trainer));
        must(foresim_trainer_apply(trainer, rate));
        must(foresim_trainer_get_progress(trainer, &p, sizeof p));
    }
    must(foresim_policy_save_file(policy, "agent.safetensors"));
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
    foresim_curriculum_destroy(curriculum);
    foresim_context_destroy(context);
}
