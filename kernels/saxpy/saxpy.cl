/// Adds `a` times `x` to `y`.
kernel void saxpy(float a, global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  y[i] += a * x[i];
}

typedef struct {
  float3 position;
  float3 velocity;
  int steps;
} Particle;

/// Moves each particle on by `seconds`.
kernel void advance(global Particle* particles, float seconds) {
  global Particle* particle = particles + get_global_id(0);
  particle->position += seconds * particle->velocity;
  ++particle->steps;
}
