#include "testsuite/picture/rom/scene.h"

const volatile SceneSettings scene_settings = {.magic = SCENE_MAGIC, .scene = SCENE, .fixed = FIXED};
