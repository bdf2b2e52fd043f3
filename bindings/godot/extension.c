/* The entry point that foresim.gdextension names. */
#include "class.h"

extern const gd_class gd_grid_class, gd_flow_field_class, gd_learner_class, gd_agents_class;

static const gd_class *const classes[] = {&gd_grid_class, &gd_flow_field_class, &gd_learner_class,
                                          &gd_agents_class};

foresim_context *gd_context;

static void initialize(void *unused, GDExtensionInitializationLevel level)
{
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (size_t i = 0; i < GD_COUNT(classes); i++)
        gd_register(classes[i]);
}

static void deinitialize(void *unused, GDExtensionInitializationLevel level)
{
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (size_t i = 0; i < GD_COUNT(classes); i++)
        gd_unregister(classes[i]);
    foresim_context_destroy(gd_context);
}

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED FORESIM_API
#endif

EXPORTED GDExtensionBool foresim_godot_init(GDExtensionInterfaceGetProcAddress find,
                                            GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *initialization);

GDExtensionBool foresim_godot_init(GDExtensionInterfaceGetProcAddress find,
                                   GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){
        .minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
        .initialize = initialize,
        .deinitialize = deinitialize,
    };
    return gd_connect(find, library) && foresim_context_create(NULL, &gd_context) == FORESIM_OK;
}
