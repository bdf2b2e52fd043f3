#include "policy/vision.h"

#include "policy/image_config.h"

fs_vision fs_vision_declare(fs_tensors *tensors, const foresim_policy_config *config)
{
    fs_image_shape image =
        fs_image_of(config->image_height, config->image_width, config->image_channels);
    fs_vision vision = {.image_size = image.pitch};
    if (config->convolution_count == 0)
        return vision;
    image.pitch = config->observation_size;
    const fs_convnet_shape shape = fs_image_config_layers(config);
    /* The context lies just before the goal, so the layers take both as one longer goal. */
    vision.net = fs_convnet_declare(tensors, "convolution", &shape, image,
                                    (size_t)config->context_size + config->goal_size);
    vision.projection = fs_matrix_declare(
        tensors, "encoder", ".image", fs_convnet_output(&vision.net).pitch, config->encoder_size);
    return vision;
}

void fs_vision_randomise(const fs_vision *vision, real *weights, fs_random *random)
{
    fs_convnet_randomise(&vision->net, weights, random);
    fs_matrix_randomise(&vision->projection, weights, FS_RELU_GAIN, random);
}

static const real *goals_in(const fs_vision *vision, const real *observations)
{
    const fs_matrix *goal = &vision->net.layers[0].convolution.goal;
    return goal->inputs > 0 ? observations + goal->pitch - goal->inputs : NULL;
}

void fs_vision_forward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                       const fs_convnet_rows *rows, real *encoded, size_t count)
{
    const fs_convnet *net = &vision->net;
    if (net->layer_count == 0)
        return;
    for (size_t first = 0; first < count; first += FS_CONVNET_GROUP) {
        const fs_convnet_rows group = fs_convnet_from(net, rows, first);
        const real *images = observations + first * net->layers[0].input.pitch;
        fs_convnet_forward(net, pass, images, goals_in(vision, images), &group,
                           fs_min(FS_CONVNET_GROUP, count - first));
    }
    fs_matrix_forward(&vision->projection, pass, rows->maps[net->layer_count - 1], encoded, count);
}

void fs_vision_backward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                        const fs_convnet_rows *rows, const real *d_encoded,
                        const fs_convnet_scratch *scratch, size_t count)
{
    const fs_convnet *net = &vision->net;
    if (net->layer_count == 0)
        return;
    const size_t last = net->layer_count - 1;
    const fs_matrix *projection = &vision->projection;
    fs_matrix_weight_gradient(projection, pass, rows->maps[last], d_encoded, count);
    for (size_t first = 0; first < count; first += FS_CONVNET_GROUP) {
        const size_t size = fs_min(FS_CONVNET_GROUP, count - first);
        const fs_convnet_rows group = fs_convnet_from(net, rows, first);
        const real *images = observations + first * net->layers[0].input.pitch;
        fs_zero(scratch->d_maps[last], size * projection->inputs);
        fs_matrix_input_gradient(projection, pass, d_encoded + first * projection->outputs,
                                 scratch->d_maps[last], size);
        fs_convnet_backward(net, pass, images, goals_in(vision, images), &group, scratch, size);
    }
}
