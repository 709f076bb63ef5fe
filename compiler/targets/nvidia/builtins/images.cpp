// A read-only image is a texture, and any other a surface. Instructions name the kernel's parameter
// itself, so no function may stand between the two.
#include <fmt/core.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/pixels.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

constexpr const char* sampler_constructor = "__translate_sampler_initializer";

struct Shape {
  /// As in mangled names.
  const char* name;
  const char* texture;
  const char* surface;
  /// The coordinates in PTX's order. In an array, the first is the layer.
  std::vector<unsigned> order;

  bool is_array() const { return texture[0] == 'a'; }
};

const Shape* shape_of(const llvm::Function& function) {
  static const Shape shapes[] = {
      {"image1d", "1d", "1d", {0}},
      {"image1d_buffer", "1d", "1d_buffer", {0}},
      {"image1d_array", "a1d", "a1d", {1, 0}},
      {"image2d", "2d", "2d", {0, 1}},
      {"image2d_array", "a2d", "a2d", {2, 0, 1, 1}},
      {"image3d", "3d", "3d", {0, 1, 2, 2}},
  };
  for (const ParameterType& parameter : source_parameters(function)) {
    for (const Shape& shape : shapes) {
      for (const char* access : {"_ro", "_wo", "_rw"}) {
        if (parameter.name == std::string{"ocl_"} + shape.name + access) {
          return &shape;
        }
      }
    }
  }
  return nullptr;
}

std::string parameter_name(const llvm::Argument& argument) {
  return fmt::format("{}_param_{}", argument.getParent()->getName().str(), argument.getArgNo());
}

/// One call of a function that takes an image.
class ImageCall {
 public:
  ImageCall(llvm::CallInst& call, const Shape& shape, std::set<std::uint64_t>& samplers)
      : call_{call},
        shape_{shape},
        samplers_{samplers},
        is_texture_{source_parameters(*call.getCalledFunction())[0].name.ends_with("_ro")},
        builder_{&call} {}

  /// Null if PTX, or the driver, has no such operation.
  Value* translate() {
    const bool has_sampler = call_.arg_size() > 1 && operand(1)->getType()->isPointerTy();
    if (!can_name(operand(0)) || (has_sampler && !can_name(operand(1)))) {
      return nullptr;
    }
    const std::string whole_name = source_name(*call_.getCalledFunction());
    llvm::StringRef name = whole_name;
    if (name.consume_front("get_image_")) {
      return name == "dim" ? dimensions() : query(name.str());
    }
    // A further operand is a level of a mipmap.
    if (name.starts_with("read_image") && call_.arg_size() == (has_sampler ? 3 : 2)) {
      Value* pixel = !is_texture_  ? read_surface()
                     : has_sampler ? read(symbol(operand(1)), operand(2))
                                   : read(sampler(0), operand(1));
      return pixel->getType() == call_.getType() ? pixel
                                                 : builder_.CreateFPTrunc(pixel, call_.getType());
    }
    if (name.starts_with("write_image") && call_.arg_size() == 3) {
      return write();
    }
    return nullptr;
  }

 private:
  Value* operand(unsigned index) const { return call_.getArgOperand(index); }

  static const llvm::ConstantInt* sampler_flags(const Value* handle) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(handle);
    return call != nullptr && call->getCalledOperand()->getName() == sampler_constructor
               ? llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0))
               : nullptr;
  }

  static bool can_name(const Value* handle) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(handle);
    return argument != nullptr ? is_kernel(*argument->getParent())
                               : sampler_flags(handle) != nullptr;
  }

  std::string sampler(std::uint64_t flags) {
    samplers_.insert(flags);
    return fmt::format("clpc_sampler_{}", flags);
  }

  std::string symbol(const Value* handle) {
    if (const llvm::ConstantInt* flags = sampler_flags(handle)) {
      return sampler(flags->getZExtValue());
    }
    std::string escaped;
    for (const char each : parameter_name(*llvm::cast<llvm::Argument>(handle))) {
      escaped.append(each == '$' ? 2 : 1, each);
    }
    return escaped;
  }

  /// Adds the values to the operands, and gives "$4, $5".
  static std::string pass(const std::vector<Value*>& values, std::vector<Value*>& operands,
                          std::size_t results) {
    std::vector<std::string> names;
    for (Value* value : values) {
      names.push_back("$" + std::to_string(results + operands.size()));
      operands.push_back(value);
    }
    return base::join(names, ", ");
  }

  /// A buffer's surface alone is passed as a handle.
  std::string image(std::vector<Value*>& operands, std::size_t results) {
    if (!is_texture_ && shape_.surface == std::string_view{"1d_buffer"}) {
      return pass({builder_.CreatePtrToInt(operand(0), builder_.getInt64Ty())}, operands, results);
    }
    return symbol(operand(0));
  }

  std::vector<Value*> coordinates(Value* all) {
    std::vector<Value*> result;
    for (const unsigned index : shape_.order) {
      result.push_back(all->getType()->isVectorTy() ? builder_.CreateExtractElement(all, index)
                                                    : all);
    }
    return result;
  }

  Value* query(const std::string& property) {
    if (property.starts_with("num_")) {
      return nullptr;
    }
    std::vector<Value*> operands;
    const std::string text = fmt::format("{}.{}.b32 $0, [{}];", is_texture_ ? "txq" : "suq",
                                         property, image(operands, 1));
    Value* result = insert_ptx(builder_, builder_.getInt32Ty(), text, operands);
    return property == "array_size" ? builder_.CreateZExt(result, call_.getType()) : result;
  }

  Value* dimensions() {
    const auto* type = llvm::cast<llvm::FixedVectorType>(call_.getType());
    Value* result = llvm::Constant::getNullValue(call_.getType());
    constexpr const char* sides[] = {"width", "height", "depth"};
    for (unsigned i = 0; i < std::min(type->getNumElements(), 3U); ++i) {
      result = builder_.CreateInsertElement(result, query(sides[i]), i);
    }
    return result;
  }

  Value* read(const std::string& sampler, Value* position) {
    // PTX takes whole numbers in one dimension only for a buffer.
    if (shape_.name == std::string_view{"image1d"} && position->getType()->isIntegerTy()) {
      position = builder_.CreateSIToFP(position, builder_.getFloatTy());
    }
    const bool is_real = position->getType()->isFPOrFPVectorTy();
    std::vector<Value*> places = coordinates(position);
    if (shape_.is_array()) {
      // The hardware limits a layer only from above.
      places[0] = is_real ? insert_ptx(builder_, builder_.getInt32Ty(),
                                       "cvt.rni.sat.u32.f32 $0, $1;", places[0])
                          : builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, places[0],
                                                           builder_.getInt32(0));
    }
    llvm::Type* channel = pixel_type(call_.getType())->getScalarType();
    std::vector<Value*> operands;
    const std::string text =
        fmt::format("tex.{}.v4.{}.{} {{$0, $1, $2, $3}}, [{}, {}, {{{}}}];", shape_.texture,
                    channel->isFloatTy() ? "f32" : "s32", is_real ? "f32" : "s32",
                    symbol(operand(0)), sampler, pass(places, operands, 4));
    return four_results(channel, text, operands);
  }

  /// A surface gives only a pixel's bytes, and counts x in bytes too.
  Value* read_surface() {
    llvm::Type* word = builder_.getInt32Ty();
    Value* order = query("channel_order");
    Value* type = query("channel_data_type");
    Value* size = call_by_name(builder_, word, "__clpc_pixel_size", {order, type});
    std::vector<Value*> places = coordinates(operand(1));
    Value*& x = places[shape_.is_array() ? 1 : 0];
    x = builder_.CreateMul(x, size);
    std::vector<Value*> operands{size};
    const std::string surface = image(operands, 4);
    const std::string place = pass(places, operands, 4);
    std::string text = "{ .reg .pred fits; mov.b32 $1, 0; mov.b32 $2, 0; mov.b32 $3, 0;";
    for (const auto& [bytes, form, results] : {std::tuple{1, "b8", "$0"},
                                               {2, "b16", "$0"},
                                               {4, "b32", "$0"},
                                               {8, "v2.b32", "$0, $1"},
                                               {16, "v4.b32", "$0, $1, $2, $3"}}) {
      text +=
          fmt::format(" setp.eq.u32 fits, $4, {}; @fits suld.b.{}.{}.zero {{{}}}, [{}, {{{}}}];",
                      bytes, shape_.surface, form, results, surface, place);
    }
    Value* bytes = four_results(word, text + " }", operands);
    return builder_.CreateBitCast(
        call_by_name(builder_, bytes->getType(), "__clpc_decode_pixel", {bytes, order, type}),
        pixel_type(call_.getType()));
  }

  /// The hardware has `float` channels for `half` ones.
  llvm::Type* pixel_type(llvm::Type* type) {
    return type->isFPOrFPVectorTy() ? type->getWithNewType(builder_.getFloatTy()) : type;
  }

  Value* four_results(llvm::Type* type, const std::string& text,
                      const std::vector<Value*>& operands) {
    Value* parts = insert_ptx(builder_, llvm::StructType::get(type, type, type, type), text,
                              operands, !is_texture_);
    Value* result = llvm::PoisonValue::get(llvm::FixedVectorType::get(type, 4));
    for (unsigned i = 0; i < 4; ++i) {
      result = builder_.CreateInsertElement(result, builder_.CreateExtractValue(parts, i), i);
    }
    return result;
  }

  /// The hardware converts each channel, but stores them in the order in which it gets them.
  std::vector<Value*> channels_in_memory_order() {
    constexpr std::pair<unsigned, std::array<int, 4>> orders[] = {
        {0x10B1, {3, 1, 2, 3}},  // CLK_A
        {0x10B3, {0, 3, 2, 3}},  // CLK_RA
        {0x10B6, {2, 1, 0, 3}},  // CLK_BGRA
        {0x10B7, {3, 0, 1, 2}},  // CLK_ARGB
    };
    Value* colour = operand(2);
    if (colour->getType()->isFPOrFPVectorTy()) {
      colour = builder_.CreateFPCast(colour, pixel_type(colour->getType()));
    }
    colour = builder_.CreateBitCast(colour, llvm::FixedVectorType::get(builder_.getInt32Ty(), 4));
    Value* actual = query("channel_order");
    Value* stored = colour;
    for (const auto& [order, places] : orders) {
      Value* applies = builder_.CreateICmpEQ(actual, builder_.getInt32(order));
      stored = builder_.CreateSelect(applies, builder_.CreateShuffleVector(colour, places), stored);
    }
    std::vector<Value*> channels(4);
    for (unsigned i = 0; i < 4; ++i) {
      channels[i] = builder_.CreateExtractElement(stored, i);
    }
    return channels;
  }

  Value* write() {
    std::vector<Value*> operands;
    const std::string surface = image(operands, 0);
    const std::string place = pass(coordinates(operand(1)), operands, 0);
    const std::string colour = pass(channels_in_memory_order(), operands, 0);
    return insert_ptx(builder_, builder_.getVoidTy(),
                      fmt::format("sust.p.{}.v4.b32.trap [{}, {{{}}}], {{{}}};", shape_.surface,
                                  surface, place, colour),
                      operands);
  }

  llvm::CallInst& call_;
  const Shape& shape_;
  std::set<std::uint64_t>& samplers_;
  bool is_texture_;
  llvm::IRBuilder<> builder_;
};

/// `flags` are the `CLK_` constants of Clang's header.
std::string sampler_declaration(std::uint64_t flags) {
  constexpr const char* modes[] = {"wrap", "clamp_to_edge", "clamp_to_border", "wrap", "mirror"};
  return fmt::format(
      ".global .samplerref clpc_sampler_{0} = {{ addr_mode_0 = {1}, addr_mode_1 = {1}, "
      "addr_mode_2 = {1}, filter_mode = {2}{3} }};",
      flags, modes[(flags >> 1 & 7) % std::size(modes)], (flags & 0x20) != 0 ? "linear" : "nearest",
      (flags & 1) != 0 ? "" : ", force_unnormalized_coords = 1");
}

ImageParameters find_parameters(const llvm::Module& module) {
  ImageParameters parameters;
  for (const llvm::Function& kernel : llvm::make_filter_range(module, is_kernel)) {
    for (const llvm::Argument& argument : kernel.args()) {
      const auto says = [&](const char* list) {
        return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(argument.getArgNo()))
            ->getString();
      };
      const llvm::StringRef type = says("kernel_arg_base_type");
      const llvm::StringRef access = says("kernel_arg_access_qual");
      if (type == "sampler_t") {
        parameters[parameter_name(argument)] = ".samplerref";
      } else if (type.starts_with("image") && access == "read_only") {
        parameters[parameter_name(argument)] = ".texref";
      } else if (type.starts_with("image") && access != "none") {
        parameters[parameter_name(argument)] =
            type == "image1d_buffer_t" ? ".u64 .ptr .surfref" : ".surfref";
      }
    }
  }
  return parameters;
}

}  // namespace

ImageParameters translate_images(gpu::Compilation& compilation) {
  llvm::Module& module = compilation.module();
  const auto takes_image = [](const llvm::Function& each) {
    return each.isDeclaration() && shape_of(each) != nullptr;
  };
  for (llvm::Function& function : llvm::make_filter_range(module, takes_image)) {
    inline_callers(function);
  }
  if (llvm::any_of(module, takes_image)) {
    compilation.run("always-inline,globaldce,function(sroa,early-cse,instsimplify)");
  }
  // A call that stays is refused later, as one of a function that nobody defines.
  std::set<std::uint64_t> samplers;
  for (llvm::Function& function : llvm::make_filter_range(module, takes_image)) {
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto& call = *llvm::cast<llvm::CallInst>(user);
      if (Value* result = ImageCall{call, *shape_of(function), samplers}.translate()) {
        call.replaceAllUsesWith(result);
        call.eraseFromParent();
      }
    }
  }
  if (module.getFunction("__clpc_decode_pixel") != nullptr) {
    compilation.link_source(pixel_source);
  }
  for (const std::uint64_t flags : samplers) {
    module.appendModuleInlineAsm(sampler_declaration(flags));
  }
  define_functions(module, [](Body& body) -> Value* {
    return std::string_view{sampler_constructor}.substr(2) == body.name
               ? llvm::Constant::getNullValue(body.type())
               : nullptr;
  });
  return find_parameters(module);
}

std::string declare_images(std::string ptx, const ImageParameters& parameters) {
  for (const auto& [name, type] : parameters) {
    // Its declaration is the only line that ends in the name.
    const std::size_t end = std::min(ptx.find(" " + name + ",\n"), ptx.find(" " + name + "\n"));
    if (end == std::string::npos) {
      throw base::kernel_failure("LLVM's PTX does not declare " + name);
    }
    const std::size_t start = ptx.rfind('\n', end) + 1;
    ptx.replace(start, end - start, "\t.param " + type);
  }
  return ptx;
}

}  // namespace clpc::compiler::nvidia
