// All of the C++ runtime. Generated headers include this.
#pragma once

#include "clpc/buffer.hpp"
#include "clpc/bundle.hpp"
#include "clpc/device.hpp"
#include "clpc/error.hpp"
#include "clpc/event.hpp"
#include "clpc/image.hpp"
#include "clpc/mirror.hpp"
#include "clpc/options.hpp"
#include "clpc/parameters.hpp"
#include "clpc/program.hpp"
#include "clpc/queue.hpp"
#include "clpc/range.hpp"
#include "clpc/recording.hpp"
#include "clpc/shared_memory.hpp"
#include "clpc/vector.hpp"
