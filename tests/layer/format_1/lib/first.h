#pragma once
#define FIRST 100
