// Types that two programs share.
typedef struct {
  float3 position;
  uint id;
} Particle;

struct Wide {
  int small_one;
  long large;
};

typedef enum { SLOW = -1, STOPPED, FAST = 7 } Mode;

typedef union {
  float real;
  uchar bytes[4];
} Word;

typedef struct __attribute__((packed)) {
  char tag;
  int value;
  __attribute__((aligned(8))) short far_one;
} Packed;

typedef struct {
  char first;
  __attribute__((aligned(32))) int raised;
  Particle particles[2];
  struct {
    short grid[2][3];
  } inner;
  union {
    int as_int;
    float as_float;
  };
  Mode mode;
} Nested;
