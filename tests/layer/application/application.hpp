// What the application's scenarios share.
#pragma once

#include <string>

#include "transcript.hpp"

using Words = std::vector<std::string>;

inline cl_platform_id platform;
inline std::vector<cl_device_id> devices(8);
inline cl_context context;

std::string text_of(const std::string& path);
cl_program create(const std::string& source);
cl_int build(cl_program program, const std::string& options);
/// What the kernel `k` writes first. -1 if it does not run.
int value_of(cl_program program, cl_device_id device = devices[0], std::size_t items = 1);

/// A SPIR-V file, and the value for its constant 1. The function is asked for by name.
void specialise(const Words& arguments);
/// Reads a program-scope variable, and builds again between launches with each of the options.
void use_variable(const Words& arguments);
/// Asks for the function of this name between two builds.
void ask_for_function(const Words& arguments);
/// Builds one program for all devices, and one with the device's largest work-group.
void build_by_device(const Words& arguments);
/// Adds a picture to a buffer and doubles that through a sub-buffer.
void use_pictures(const Words& arguments);
void use_command_buffer(const Words& arguments);
void use_sub_devices(const Words& arguments);
