#include "shapes.h"

kernel void move(global Particle* particles, float step) {
  particles[get_global_id(0)].position.y = step * particles[get_global_id(0)].id;
}
