/* What the blocks compute. Their gradients are in test_gradients.c. */
#include "nn/adam.h"
#include "nn/attention.h"
#include "nn/convolution.h"
#include "nn/softmax.h"
#include "support.h"

START_TEST(a_masked_choice_is_never_drawn)
{
    const uint8_t allowed[] = {1, 0, 1, 0};
    float values[] = {1000, 2000, 1000 + logf(3), 1000};
    fs_softmax(fs_kernels_for(context), values, allowed, 4);
    ck_assert(values[1] == 0 && values[3] == 0);
    EXPECT_NEAR(values[2], 0.75, 1e-4);

    fs_random random = {1};
    int counts[4] = {0};
    for (int i = 0; i < 20000; i++)
        counts[fs_sample(values, allowed, 4, &random)]++;
    ck_assert_int_eq(counts[1] + counts[3], 0);
    EXPECT_NEAR(counts[2], 15000, 0.02);
    ck_assert(allowed[fs_sample((float[]){NAN, NAN, NAN, NAN}, allowed, 4, &random)]);
}
END_TEST

START_TEST(cross_entropy_accepts_any_tied_move_and_survives_a_gross_error)
{
    /* Three columns: two accepted moves, no label, and one accepted move that scores far too low.
     */
    float logits[] = {0, 5, 500, 0, 6, 0, 0, 7, 0};
    float scratch_space[9];
    const fs_choice_loss total = fs_cross_entropy(fs_kernels_for(context), logits, 3, 3, 3,
                                                  (uint8_t[]){3, 0, 2}, 1, scratch_space);
    EXPECT_NEAR(total.loss, log(1.5) + 500, 1e-7);
    ck_assert_uint_eq(total.correct, 1);
    const double expected[] = {-1.0 / 6, 0, 1, -1.0 / 6, 0, -1, 1.0 / 3, 0, 0};
    for (size_t i = 0; i < COUNT(expected); i++)
        EXPECT_NEAR(logits[i], expected[i], 1e-6);
}
END_TEST

START_TEST(attention_follows_the_papers_equations)
{
    fs_tensors tensors = {0};
    const fs_attention attention = fs_attention_declare(&tensors, 1, 1);
    float *weights = scratch(tensors.length, sizeof *weights);
    weights[attention.query.matrix.offset] = 2;
    weights[attention.key.offset] = 1;
    weights[attention.value.matrix.offset] = 10;
    fs_attention_memory memory;
    fs_attention_lay_out(&attention, &memory, &(fs_arena){.memory = scratch(4096, 1)}, 3, 2);

    /* Two sequences: neither the future nor the other sequence may leak in. */
    const fs_sequences sequences = {(float[]){1, 0.5F, 3}, (size_t[]){0, 2, 3}, 2};
    float out[3];
    fs_attention_forward(&attention,
                         &(fs_pass){.kernels = fs_kernels_for(context), .weights = weights},
                         &sequences, &memory, out);
    const double first = 1 / (1 + exp((0.5 - 1) / sqrt(2)));
    EXPECT_NEAR(out[0], 11, 1e-6);
    EXPECT_NEAR(out[1], 0.5 + 10 * first + 5 * (1 - first), 1e-6);
    EXPECT_NEAR(out[2], 33, 1e-6);
}
END_TEST

START_TEST(adam_clips_each_group_and_skips_a_bad_gradient)
{
    float weights[3] = {0};
    float mean[3] = {0};
    float variance[3] = {0};
    fs_adam adam = {
        .groups = {{weights, 2}, {weights + 2, 1}},
        .group_count = 2,
        .mean = mean,
        .variance = variance,
        .updates = 0,
        .clip = 1,
    };
    const fs_kernels *kernels = fs_kernels_for(context);
    ck_assert(fs_adam_update(&adam, kernels, (float[]){30, -40, 0.5F}, 0.1));
    EXPECT_NEAR(mean[0], 0.1 * 0.6, 1e-6);
    EXPECT_NEAR(mean[2], 0.1 * 0.5, 1e-6);
    EXPECT_NEAR(weights[1], 0.1, 1e-5);

    ck_assert(!fs_adam_update(&adam, kernels, (float[]){1, 1, NAN}, 0.1));
    ck_assert(fs_adam_update(&adam, kernels, (float[]){0, 0, -1}, 0.1));
    const double corrected_mean = (0.9 * 0.05 - 0.1) / (1 - 0.81);
    const double corrected_variance = (0.999 * 0.00025 + 0.001) / (1 - 0.999 * 0.999);
    EXPECT_NEAR(weights[2], -0.1 - 0.1 * corrected_mean / sqrt(corrected_variance), 1e-5);
    ck_assert_uint_eq(adam.updates, 2);
}
END_TEST

/* One output, from `weight` in PyTorch's order. */
static double convolve_naively(const fs_convolution *layer, const float *weight, const float *image,
                               size_t y, size_t x)
{
    const fs_image_shape *in = &layer->input;
    double sum = 0;
    for (size_t channel = 0; channel < in->channels; channel++)
        for (size_t line = y * layer->stride; line < y * layer->stride + layer->kernel; line++)
            for (size_t at = x * layer->stride; at < x * layer->stride + layer->kernel; at++)
                sum += (double)*weight++ * image[(line * in->width + at) * in->channels + channel];
    return sum;
}

START_TEST(a_convolution_is_pytorchs)
{
    const size_t rows = 3;
    const size_t kernel = 1 + (size_t)_i % 5;
    const size_t filters = 1 + (size_t)_i * 7 % 37;
    const size_t goal_size = (size_t)_i % 4;
    fs_image_shape in = {
        .height = kernel + (size_t)_i % 7,
        .width = kernel + (size_t)_i % 11,
        .channels = 1 + (size_t)_i % 13,
        .pitch = 0,
    };
    in.pitch = in.height * in.width * in.channels + 3;
    fs_tensors tensors = {0};
    const fs_convolution layer = fs_convolution_declare(&tensors, "layer", in, filters, kernel,
                                                        1 + (size_t)_i % 3, goal_size);
    const fs_tensor *weight = &tensors.entries[0];
    const float *stored = noisy_floats(tensors.length);
    float *weights = scratch(tensors.length, sizeof *weights);
    for (const fs_tensor *t = weight; t < weight + tensors.count; t++)
        for (size_t i = 0; i < t->count; i++)
            weights[fs_tensor_position(t, i)] = stored[t->offset + i];

    const float *x = noisy_floats(rows * in.pitch);
    const float *goals = goal_size > 0 ? noisy_floats(rows * goal_size) : NULL;
    float *y = noisy_floats(rows * layer.output.pitch);
    fs_convolution_forward(&layer,
                           &(fs_pass){.kernels = fs_kernels_for(context), .weights = weights}, x,
                           goals, y, rows);
    for (size_t i = 0; i < rows * layer.output.pitch; i++) {
        const size_t row = i / layer.output.pitch;
        const size_t cell = i % layer.output.pitch / filters;
        const size_t filter = i % filters;
        double expected = stored[layer.bias + filter];
        for (size_t g = 0; g < goal_size; g++)
            expected +=
                stored[layer.goal.offset + filter * goal_size + g] * goals[row * goal_size + g];
        expected += convolve_naively(&layer, stored + filter * (weight->count / filters),
                                     x + row * in.pitch, cell / layer.output.width,
                                     cell % layer.output.width);
        EXPECT_NEAR(y[i], expected, 1e-4);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_convolution_is_pytorchs, 0, 80);
    tcase_add_test(tests, a_masked_choice_is_never_drawn);
    tcase_add_test(tests, cross_entropy_accepts_any_tied_move_and_survives_a_gross_error);
    tcase_add_test(tests, attention_follows_the_papers_equations);
    tcase_add_test(tests, adam_clips_each_group_and_skips_a_bad_gradient);
}
