/* 3x3 convolutions over planes: the whole cost of a Value Iteration Network. */
#include "kernels/vector_kernels.h"

/* Two vectors of cells by this many channels fill the registers; both divide the paper's ten. */
#define GROUP ((size_t)(REGISTERS == 32 ? 10 : 5))
#define PAIR ((size_t)2)

/* A stencil's fields as locals, which stores through float pointers cannot be thought to change. */
typedef struct view {
    const float *input, *weights, *inside;
    size_t channels, span, pitch;
    size_t rows_end; /* From here to the span, all is padding. */
    ptrdiff_t stride;
} view;

INLINE view view_of(const fs_stencil *s)
{
    return (view){
        .input = s->input,
        .weights = s->weights,
        .inside = s->planes->inside,
        .channels = s->channels,
        .span = s->planes->span,
        .pitch = s->planes->pitch,
        .rows_end = s->planes->height * s->planes->stride,
        .stride = (ptrdiff_t)s->planes->stride,
    };
}

INLINE ptrdiff_t tap_offset(view s, size_t tap)
{
    return ((ptrdiff_t)(tap / 3) - 1) * s.stride + (ptrdiff_t)(tap % 3) - 1;
}

/* `count` channels from `first`, at the pair of vectors that begins at `cell`. */
INLINE void convolve(view s, const float *base, size_t cell, size_t first, size_t count,
                     vec sums[GROUP][PAIR])
{
    UNROLL
    for (size_t c = 0; c < count; c++) {
        UNROLL
        for (size_t v = 0; v < PAIR; v++)
            sums[c][v] =
                base ? vec_load(base + (first + c) * s.pitch + cell + v * LANES) : vec_splat(0);
    }
    if (!s.input)
        return;
    /* Unrolled by rows too, the loop would tempt the compiler to hoist 90 weights and spill. */
    const float *weights = s.weights + first * FS_TAPS;
    const float *row = s.input + cell - s.stride - 1;
#pragma GCC unroll 1
    for (size_t y = 0; y < 3; y++) {
        UNROLL
        for (size_t x = 0; x < 3; x++) {
            const vec near = vec_load(row + (ptrdiff_t)y * s.stride + x);
            const vec far = vec_load(row + (ptrdiff_t)y * s.stride + x + LANES);
            UNROLL
            for (size_t c = 0; c < count; c++) {
                const vec weight = vec_splat(weights[c * FS_TAPS + 3 * y + x]);
                sums[c][0] = vec_fma(weight, near, sums[c][0]);
                sums[c][1] = vec_fma(weight, far, sums[c][1]);
            }
        }
    }
}

INLINE void forward_group(view s, const float *base, float *output, size_t first, size_t count)
{
    for (size_t cell = 0; cell < s.span; cell += PAIR * LANES) {
        vec sums[GROUP][PAIR];
        convolve(s, base, cell, first, count, sums);
        UNROLL
        for (size_t c = 0; c < count; c++) {
            vec_store(output + (first + c) * s.pitch + cell, sums[c][0]);
            vec_store(output + (first + c) * s.pitch + cell + LANES, sums[c][1]);
        }
    }
}

void vector_stencil_forward(const fs_stencil *stencil, const float *base, float *output)
{
    const view s = view_of(stencil);
    size_t first = 0;
    for (; first + GROUP <= s.channels; first += GROUP)
        forward_group(s, base, output, first, GROUP);
    for (; first < s.channels; first++)
        forward_group(s, base, output, first, 1);
}

/*
 * The best of the earlier groups waits in `value` and `choice`. In registers it would leave AVX2
 * none to spare, and the compiler would spill the sums.
 */
INLINE void max_group(view s, const float *base, float *value, float *choice, size_t first,
                      size_t count)
{
    const bool is_last = first + count == s.channels;
    for (size_t cell = 0; cell < s.rows_end; cell += PAIR * LANES) {
        vec sums[GROUP][PAIR];
        convolve(s, base, cell, first, count, sums);
        UNROLL
        for (size_t v = 0; v < PAIR; v++) {
            const size_t at = cell + v * LANES;
            vec best = sums[0][v];
            vec channel = vec_splat((float)(int32_t)first);
            vec chosen = channel;
            if (first > 0) {
                const vec earlier = vec_load(value + at);
                if (choice)
                    chosen = vec_if_greater(best, earlier, channel, vec_load(choice + at));
                best = vec_max(earlier, best);
            }
            UNROLL
            for (size_t c = 1; c < count; c++) {
                channel += 1.0F;
                chosen = vec_if_greater(sums[c][v], best, channel, chosen);
                best = vec_max(best, sums[c][v]);
            }
            vec_store(value + at, is_last ? best * vec_load(s.inside + at) : best);
            if (choice)
                vec_store(choice + at, chosen);
        }
    }
}

INLINE void max_groups(view s, const float *base, float *value, float *choice)
{
    size_t first = 0;
    for (; first + GROUP <= s.channels; first += GROUP)
        max_group(s, base, value, choice, first, GROUP);
    for (; first < s.channels; first++)
        max_group(s, base, value, choice, first, 1);
}

void vector_stencil_max(const fs_stencil *stencil, const float *base, float *value, float *choice)
{
    /* Two copies, so that planning spends nothing on the choices. */
    if (choice)
        max_groups(view_of(stencil), base, value, choice);
    else
        max_groups(view_of(stencil), base, value, NULL);
}

void vector_stencil_route(const fs_stencil *stencil, const float *choice, const float *d_value,
                          float *d_output, float *d_base)
{
    const view s = view_of(stencil);
    for (size_t channel = 0; channel < s.channels; channel++) {
        const vec number = vec_splat((float)channel);
        for (size_t cell = 0; cell < s.span; cell += LANES) {
            const size_t at = channel * s.pitch + cell;
            const vec d = vec_if_equal(vec_load(choice + cell), number, vec_load(d_value + cell));
            vec_store(d_output + at, d);
            vec_store(d_base + at, vec_load(d_base + at) + d);
        }
    }
}

/* One row of taps for `count` channels, so that each unaligned load serves them all. */
INLINE void weight_gradient_row(view s, const float *d_output, float *d_weights, size_t y,
                                size_t first, size_t count)
{
    vec sums[GROUP / 2][3];
    UNROLL
    for (size_t c = 0; c < count; c++)
        sums[c][0] = sums[c][1] = sums[c][2] = vec_splat(0);
    const float *row = s.input + tap_offset(s, 3 * y);
    for (size_t cell = 0; cell < s.span; cell += LANES) {
        const vec taps[3] = {vec_load(row + cell), vec_load(row + cell + 1),
                             vec_load(row + cell + 2)};
        UNROLL
        for (size_t c = 0; c < count; c++) {
            const vec d = vec_load(d_output + (first + c) * s.pitch + cell);
            UNROLL
            for (size_t x = 0; x < 3; x++)
                sums[c][x] = vec_fma(d, taps[x], sums[c][x]);
        }
    }
    UNROLL
    for (size_t c = 0; c < count; c++) {
        UNROLL
        for (size_t x = 0; x < 3; x++)
            d_weights[(first + c) * FS_TAPS + 3 * y + x] += vec_sum(sums[c][x]);
    }
}

void vector_stencil_weight_gradient(const fs_stencil *stencil, const float *d_output,
                                    float *d_weights)
{
    const view s = view_of(stencil);
    for (size_t y = 0; y < 3; y++) {
        size_t first = 0;
        for (; first + GROUP / 2 <= s.channels; first += GROUP / 2)
            weight_gradient_row(s, d_output, d_weights, y, first, GROUP / 2);
        for (; first < s.channels; first++)
            weight_gradient_row(s, d_output, d_weights, y, first, 1);
    }
}

/* Sum over channels first, with aligned loads, and shift only the nine sums. */
void vector_stencil_input_gradient(const fs_stencil *stencil, const float *d_output, float *d_input,
                                   float *scratch)
{
    const size_t vectors = REGISTERS / 16;
    const view s = view_of(stencil);
    for (size_t cell = 0; cell < s.span; cell += vectors * LANES) {
        vec sums[FS_TAPS][PAIR] = {{{0}}};
        for (size_t channel = 0; channel < s.channels; channel++) {
            UNROLL
            for (size_t tap = 0; tap < FS_TAPS; tap++) {
                const vec weight = vec_splat(s.weights[channel * FS_TAPS + tap]);
                UNROLL
                for (size_t v = 0; v < vectors; v++) {
                    const vec d = vec_load(d_output + channel * s.pitch + cell + v * LANES);
                    sums[tap][v] = vec_fma(weight, d, sums[tap][v]);
                }
            }
        }
        UNROLL
        for (size_t tap = 0; tap < FS_TAPS; tap++) {
            UNROLL
            for (size_t v = 0; v < vectors; v++)
                vec_store(scratch + tap * s.pitch + cell + v * LANES, sums[tap][v]);
        }
    }
    for (size_t cell = 0; cell < s.span; cell += LANES) {
        vec sum = vec_splat(0);
        UNROLL
        for (size_t tap = 0; tap < FS_TAPS; tap++)
            sum += vec_load(scratch + tap * s.pitch + cell - tap_offset(s, tap));
        vec_store(d_input + cell, vec_flush(sum * vec_load(s.inside + cell)));
    }
}

void vector_local_forward(const fs_stencil *stencil, const float *base, float *output)
{
    const view s = view_of(stencil);
    for (size_t cell = 0; cell < s.span; cell += LANES) {
        vec taps[FS_TAPS];
        UNROLL
        for (size_t tap = 0; tap < FS_TAPS; tap++)
            taps[tap] = vec_load(s.input + cell + tap_offset(s, tap));
        for (size_t channel = 0; channel < s.channels; channel++) {
            const float *weights = s.weights + channel * FS_TAPS * s.pitch + cell;
            vec sum = vec_load(base + channel * s.pitch + cell);
            UNROLL
            for (size_t tap = 0; tap < FS_TAPS; tap++)
                sum = vec_fma(vec_load(weights + tap * s.pitch), taps[tap], sum);
            vec_store(output + channel * s.pitch + cell, sum);
        }
    }
}

void vector_local_backward(const fs_stencil *stencil, const float *d_output, float *d_weights,
                           float *d_input)
{
    const view s = view_of(stencil);
    for (size_t channel = 0; channel < s.channels; channel++)
        for (size_t cell = 0; cell < s.span; cell += LANES) {
            const float *d = d_output + channel * s.pitch + cell;
            const vec d_here = vec_load(d);
            vec sum = vec_load(d_input + cell);
            UNROLL
            for (size_t tap = 0; tap < FS_TAPS; tap++) {
                const size_t at = (channel * FS_TAPS + tap) * s.pitch + cell;
                const ptrdiff_t offset = tap_offset(s, tap);
                const vec near = vec_load(s.input + cell + offset);
                vec_store(d_weights + at, vec_fma(d_here, near, vec_load(d_weights + at)));
                sum = vec_fma(vec_load(s.weights + at - offset), vec_load(d - offset), sum);
            }
            vec_store(d_input + cell, vec_flush(sum * vec_load(s.inside + cell)));
        }
}

bool vector_choose(const fs_planes *planes, const float *scores, size_t count, float *choice)
{
    vec poison = vec_splat(0); /* Zero times infinity or NaN is NaN. */
    for (size_t cell = 0; cell < planes->span; cell += LANES) {
        vec best = vec_splat(-INFINITY);
        vec chosen = vec_splat(0);
        vec index = vec_splat(0);
        vec zero = vec_splat(0);
        for (size_t i = 0; i < count; i++) {
            const vec score = vec_load(scores + i * planes->pitch + cell);
            zero = vec_fma(score, vec_splat(0), zero);
            chosen = vec_if_greater(score, best, index, chosen);
            best = vec_max(best, score);
            index += 1.0F;
        }
        poison += zero;
        vec_store(choice + cell, chosen);
    }
    return vec_sum(poison) == 0;
}
