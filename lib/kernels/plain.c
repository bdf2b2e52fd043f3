/* Every kernel in plain C: the definition that the vector tiers are tested against. */
#include "kernels/kernels.h"

static void multiply(const fs_product *p)
{
    for (size_t i = 0; i < p->m; i++)
        for (size_t k = 0; k < p->k; k++) {
            const real a = p->a[i * p->a_row + k * p->a_column];
            for (size_t j = 0; j < p->n; j++)
                p->c[i * p->c_row + j] += a * p->b[k * p->b_row + j];
        }
}

static void multiply_indexed(const fs_indexed_product *p)
{
    for (size_t i = 0; i < p->m; i++) {
        real *c = p->c + p->c_rows[i];
        if (p->start)
            fs_copy(c, p->start, p->n);
        for (size_t k = 0; k < p->k; k++) {
            const real a = p->a[p->a_rows[i] + p->a_columns[k]];
            for (size_t j = 0; j < p->n; j++)
                c[j] += a * p->b[k * p->b_row + j];
        }
    }
}

static void rectify(real *values, uint8_t *active, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        active[i] = values[i] > 0;
        values[i] = values[i] < 0 ? 0 : values[i];
    }
}

static void keep_active(real *values, const uint8_t *active, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= (real)active[i];
}

static void pool(const fs_pooling *p, const real *input, real *output, uint8_t *winners)
{
    for (size_t i = 0; i < p->count * p->channels; i++) {
        size_t winner = 0;
        for (size_t place = 1; place < p->side * p->side; place++)
            if (input[fs_pooled_from(p, i, place)] > input[fs_pooled_from(p, i, winner)])
                winner = place;
        output[i] = input[fs_pooled_from(p, i, winner)];
        winners[i] = (uint8_t)winner;
    }
}

static void unpool(const fs_pooling *p, const real *d_output, const uint8_t *winners, real *d_input)
{
    for (size_t i = 0; i < p->count * p->channels; i++)
        for (size_t place = 0; place < p->side * p->side; place++)
            d_input[fs_pooled_from(p, i, place)] = place == winners[i] ? d_output[i] : 0;
}

static real dot(const real *a, const real *b, size_t count)
{
    real sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(real *sum, real scale, const real *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += scale * values[i];
}

static void add_rectified(real *sum, const real *rows, const real *shifts, const real *scales,
                          size_t height, size_t count)
{
    for (size_t row = 0; row < height; row++)
        for (size_t i = 0; i < count; i++) {
            const real value = rows[row * count + i] + shifts[row];
            sum[i] += scales[row] * (value < 0 ? 0 : value);
        }
}

static void exponentiate(real *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fs_exp(values[i]);
}

static void squash(real *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fs_tanh(values[i]);
}

static void squash_backward(const real *outputs, real *d_values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        d_values[i] *= 1 - outputs[i] * outputs[i];
}

static real flush(real value)
{
    return fs_abs(value) < (real)FS_NEGLIGIBLE ? 0 : value;
}

static void adam(const fs_adam_step *step, const real *gradient, real *mean, real *variance,
                 real *weights, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const real g = gradient[i] * step->gradient_scale;
        mean[i] = flush(g + step->mean_decay * (mean[i] - g));
        variance[i] = flush(g * g + step->variance_decay * (variance[i] - g * g));
        weights[i] -= step->rate * mean[i] / (fs_sqrt(variance[i]) + step->epsilon);
    }
}

static real sigmoid(real x)
{
    return 1 / (1 + fs_exp(-x));
}

static void lstm_forward(real *gates, const real *previous_cell, real *cell, real *hidden,
                         size_t size)
{
    for (size_t j = 0; j < size; j++) {
        const real input = gates[j] = sigmoid(gates[j]);
        const real forget = gates[size + j] = sigmoid(gates[size + j]);
        const real candidate = gates[2 * size + j] = fs_tanh(gates[2 * size + j]);
        const real output = gates[3 * size + j] = sigmoid(gates[3 * size + j]);
        cell[j] = forget * previous_cell[j] + input * candidate;
        hidden[j] = output * fs_tanh(cell[j]);
    }
}

static void lstm_backward(real *gates, const real *previous_cell, const real *cell,
                          const real *d_hidden, real *d_cell, size_t size)
{
    for (size_t j = 0; j < size; j++) {
        const real input = gates[j];
        const real forget = gates[size + j];
        const real candidate = gates[2 * size + j];
        const real output = gates[3 * size + j];
        const real squashed = fs_tanh(cell[j]);
        const real d = d_cell[j] + d_hidden[j] * output * (1 - squashed * squashed);
        gates[j] = d * candidate * input * (1 - input);
        gates[size + j] = d * previous_cell[j] * forget * (1 - forget);
        gates[2 * size + j] = d * input * (1 - candidate * candidate);
        gates[3 * size + j] = d_hidden[j] * squashed * output * (1 - output);
        d_cell[j] = d * forget;
    }
}

static real convolve(const fs_stencil *s, const real *base, size_t channel, size_t cell)
{
    real sum = base ? base[channel * s->planes->pitch + cell] : 0;
    if (!s->input)
        return sum;
    const real *centre = s->input + cell;
    for (size_t tap = 0; tap < FS_TAPS; tap++)
        sum += s->weights[channel * FS_TAPS + tap] * centre[fs_tap_offset(s->planes, tap)];
    return sum;
}

static void stencil_forward(const fs_stencil *s, const real *base, real *output)
{
    for (size_t channel = 0; channel < s->channels; channel++)
        for (size_t cell = 0; cell < s->planes->span; cell++)
            output[channel * s->planes->pitch + cell] = convolve(s, base, channel, cell);
}

static void stencil_max(const fs_stencil *s, const real *base, real *value, real *choice)
{
    for (size_t cell = 0; cell < s->planes->span; cell++) {
        real best = convolve(s, base, 0, cell);
        size_t chosen = 0;
        for (size_t channel = 1; channel < s->channels; channel++) {
            const real q = convolve(s, base, channel, cell);
            if (q > best) {
                best = q;
                chosen = channel;
            }
        }
        value[cell] = best * s->planes->inside[cell];
        if (choice)
            choice[cell] = (real)chosen;
    }
}

static void stencil_route(const fs_stencil *s, const real *choice, const real *d_value,
                          real *d_output, real *d_base)
{
    for (size_t channel = 0; channel < s->channels; channel++)
        for (size_t cell = 0; cell < s->planes->span; cell++) {
            const size_t at = channel * s->planes->pitch + cell;
            d_output[at] = choice[cell] == (real)channel ? d_value[cell] : 0;
            d_base[at] += d_output[at];
        }
}

static void stencil_weight_gradient(const fs_stencil *s, const real *d_output, real *d_weights)
{
    for (size_t channel = 0; channel < s->channels; channel++)
        for (size_t tap = 0; tap < FS_TAPS; tap++)
            d_weights[channel * FS_TAPS + tap] +=
                dot(d_output + channel * s->planes->pitch, s->input + fs_tap_offset(s->planes, tap),
                    s->planes->span);
}

static void stencil_input_gradient(const fs_stencil *s, const real *d_output, real *d_input,
                                   real *scratch)
{
    const fs_planes *planes = s->planes;
    fs_zero(scratch, planes->span);
    for (size_t channel = 0; channel < s->channels; channel++)
        for (size_t tap = 0; tap < FS_TAPS; tap++)
            add_scaled(scratch, s->weights[channel * FS_TAPS + tap],
                       d_output + channel * planes->pitch - fs_tap_offset(planes, tap),
                       planes->span);
    for (size_t cell = 0; cell < planes->span; cell++)
        d_input[cell] = flush(scratch[cell] * planes->inside[cell]);
}

static void local_forward(const fs_stencil *s, const real *base, real *output)
{
    const fs_planes *planes = s->planes;
    for (size_t channel = 0; channel < s->channels; channel++)
        for (size_t cell = 0; cell < planes->span; cell++) {
            const real *weights = s->weights + channel * FS_TAPS * planes->pitch + cell;
            real sum = base[channel * planes->pitch + cell];
            for (size_t tap = 0; tap < FS_TAPS; tap++)
                sum += weights[tap * planes->pitch] * (s->input + cell)[fs_tap_offset(planes, tap)];
            output[channel * planes->pitch + cell] = sum;
        }
}

static void local_backward(const fs_stencil *s, const real *d_output, real *d_weights,
                           real *d_input)
{
    const fs_planes *planes = s->planes;
    for (size_t plane = 0; plane < s->channels * FS_TAPS; plane++) {
        const ptrdiff_t offset = fs_tap_offset(planes, plane % FS_TAPS);
        const real *d = d_output + plane / FS_TAPS * planes->pitch;
        const real *weights = s->weights + plane * planes->pitch;
        for (size_t cell = 0; cell < planes->span; cell++) {
            d_weights[plane * planes->pitch + cell] += d[cell] * (s->input + offset)[cell];
            d_input[cell] += planes->inside[cell] * (weights - offset)[cell] * (d - offset)[cell];
        }
    }
    for (size_t cell = 0; cell < planes->span; cell++)
        d_input[cell] = flush(d_input[cell]);
}

static bool choose(const fs_planes *planes, const real *scores, size_t count, real *choice)
{
    bool finite = true;
    for (size_t cell = 0; cell < planes->span; cell++) {
        size_t chosen = 0;
        for (size_t i = 0; i < count; i++) {
            const real score = scores[i * planes->pitch + cell];
            finite = finite && isfinite(score);
            if (score > scores[chosen * planes->pitch + cell])
                chosen = i;
        }
        choice[cell] = (real)chosen;
    }
    return finite;
}

const fs_kernels fs_kernels_plain = {
    .multiply = multiply,
    .multiply_indexed = multiply_indexed,
    .rectify = rectify,
    .keep_active = keep_active,
    .pool = pool,
    .unpool = unpool,
    .dot = dot,
    .add_scaled = add_scaled,
    .add_rectified = add_rectified,
    .exp = exponentiate,
    .tanh = squash,
    .tanh_backward = squash_backward,
    .adam = adam,
    .lstm_forward = lstm_forward,
    .lstm_backward = lstm_backward,
    .stencil_forward = stencil_forward,
    .stencil_max = stencil_max,
    .stencil_route = stencil_route,
    .stencil_weight_gradient = stencil_weight_gradient,
    .stencil_input_gradient = stencil_input_gradient,
    .local_forward = local_forward,
    .local_backward = local_backward,
    .choose = choose,
};
