#include "testsuite/findings/program_rom/scenes.h"

const volatile SceneChoice choice = {SCENE_MAGIC, SCENE, FAULTY};
