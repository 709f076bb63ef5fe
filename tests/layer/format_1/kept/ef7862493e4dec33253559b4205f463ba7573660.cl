#undef __clpc_definition_of_TEXT
#define __clpc_definition_of_TEXT 0
#undef __clpc_definition_of_TEXT
#define __clpc_definition_of_TEXT 1
#undef __clpc_definition_of_QUOTE
#define __clpc_definition_of_QUOTE 0
#undef __clpc_definition_of_QUOTE
#define __clpc_definition_of_QUOTE 1
#undef __clpc_definition_of_FOLDER
#define __clpc_definition_of_FOLDER 0
#undef __clpc_definition_of_FOLDER
#define __clpc_definition_of_FOLDER 1
#line 1 "<source>"
#
#ifndef __clpc_once_0
#line 1 "first.h"
#define __clpc_once_0
#line 2 "first.h"
#define FIRST 100
#endif
#line 2 "<source>"
#
#if __clpc_definition_of_FOLDER == 1 && __clpc_definition_of_QUOTE == 1 && __clpc_definition_of_TEXT == 1
#line 1 "second.h"
#ifndef SECOND_H
#define SECOND_H
#
#line 4 "second.h"
#define SECOND 2000
#endif
#line 6 "second.h"
#else
#line 2 "<source>"
#error "clpc: these macros did not name this file at build time"
#endif
#line 3 "<source>"
#
#line 4 "<source>"
kernel void k(global int* out) { *out = FIRST + SECOND + __LINE__; }
