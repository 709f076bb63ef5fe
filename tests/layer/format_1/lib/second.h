#ifndef SECOND_H
#define SECOND_H
#include "first.h"
#define SECOND 2000
#endif
