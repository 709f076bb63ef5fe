// Reading, writing and measuring images.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using ImageOperand = spv::ImageOperandsMask;

bool is_object(const Value& value, llvm::StringRef name) {
  const auto* type = llvm::dyn_cast<llvm::TargetExtType>(value.type);
  return type != nullptr && type->getName() == name;
}

Value write_constant_sampler(Call& call) {
  const std::optional<std::uint64_t> bits = call.constant(0);
  if (!bits) {
    throw Untranslatable{"a sampler that is not a constant"};
  }
  // The bits are CLK_NORMALIZED_COORDS_TRUE, three for the addressing, and then CLK_FILTER_….
  Module& module = call.builder.module;
  const bool is_linear = (*bits & 0x20) != 0;
  return {module.declare(Op::OpConstantSampler, call.builder.type_of(call.type),
                         {word(*bits >> 1 & 7), word(*bits & 1), is_linear ? 1U : 0U}),
          call.type};
}

/// Adds the arguments from `first` on: a sample, a level, or two gradients.
void add_image_operands(Call& call, Words& operands, unsigned first) {
  const unsigned end = call.size();
  if (first == end) {
    return;
  }
  const bool is_multisampled = ImageType{call[0].type}.is_multisampled;
  operands.push_back(word(is_multisampled    ? ImageOperand::Sample
                          : end - first == 2 ? ImageOperand::Grad
                                             : ImageOperand::Lod));
  for (unsigned i = first; i < end; ++i) {
    // A volume's gradients have a fourth component in OpenCL C alone.
    Value value = call[i];
    if (width_of(value.type) == 4) {
      value = call.builder.emit(Op::OpVectorShuffle,
                                llvm::FixedVectorType::get(value.type->getScalarType(), 3),
                                {value.id, value.id, 0, 1, 2});
    }
    operands.push_back(value.id);
  }
  if (!is_multisampled) {
    call.builder.module.require(Capability::ImageMipmap);
  }
}

/// Pixels go as `float`, since not every driver that has `half` takes it here.
llvm::Type* pixel_type(llvm::Type* type) {
  return type->getScalarType()->isHalfTy()
             ? shaped_like(type, llvm::Type::getFloatTy(type->getContext()))
             : type;
}

Value converted(Builder& builder, const Value& value, llvm::Type* type) {
  return value.type == type ? value : builder.emit(Op::OpFConvert, type, {value.id});
}

Value read_sampled(Call& call) {
  Builder& builder = call.builder;
  Module& module = builder.module;
  const Id sampled_type =
      module.declare(Op::OpTypeSampledImage, 0, {builder.type_of(call[0].type)});
  Words operands{module.new_id(), call[2].id};
  builder.perform(Op::OpSampledImage, {sampled_type, operands[0], call[0].id, call[1].id});
  add_image_operands(call, operands, 3);
  if (call.size() == 3) {
    llvm::append_values(operands, word(ImageOperand::Lod),
                        builder.number(llvm::Type::getFloatTy(builder.context.llvm), 0));
  }
  // It gives four components, even of a depth image.
  llvm::Type* type = pixel_type(call.type);
  const Value pixel = builder.emit(Op::OpImageSampleExplicitLod,
                                   llvm::FixedVectorType::get(type->getScalarType(), 4), operands);
  return type->isVectorTy() ? pixel : builder.emit(Op::OpCompositeExtract, type, {pixel.id, 0});
}

Value read_pixel(Call& call) {
  if (is_object(call[1], "spirv.Sampler")) {
    return converted(call.builder, read_sampled(call), call.type);
  }
  Words operands{call[0].id, call[1].id};
  add_image_operands(call, operands, 2);
  return converted(call.builder,
                   call.builder.emit(Op::OpImageRead, pixel_type(call.type), operands), call.type);
}

void write_pixel(Call& call) {
  if (call.size() > 3) {
    // The validator refuses a level here.
    throw Untranslatable{"a write to a mipmap's level"};
  }
  const Value pixel = converted(call.builder, call[2], pixel_type(call[2].type));
  call.builder.perform(Op::OpImageWrite, {call[0].id, call[1].id, pixel.id});
}

/// The sides, and then an array's length.
Value query_sizes(Call& call) {
  Builder& builder = call.builder;
  const ImageType image{call[0].type};
  const unsigned count = (image.dimensions == spv::Dim::Dim3D   ? 3
                          : image.dimensions == spv::Dim::Dim2D ? 2
                                                                : 1) +
                         (image.is_array ? 1 : 0);
  llvm::Type* type = builder.integer_type(32);
  if (count > 1) {
    type = llvm::FixedVectorType::get(type, count);
  }
  return image.dimensions == spv::Dim::Buffer || image.is_multisampled
             ? builder.emit(Op::OpImageQuerySize, type, {call[0].id})
             : builder.emit(Op::OpImageQuerySizeLod, type, {call[0].id, builder.constant(0)});
}

Value query_size(Call& call, llvm::StringRef which) {
  Builder& builder = call.builder;
  const Value sizes = query_sizes(call);
  if (which == "dim") {
    // A volume's fourth component is 0.
    Words operands{sizes.id, builder.number(sizes.type, 0), 0, 1, 2, 3};
    operands.resize(2 + width_of(call.type));
    return builder.emit(Op::OpVectorShuffle, call.type, operands);
  }
  const unsigned index = which == "width" ? 0 : which == "height" ? 1 : width_of(sizes.type) - 1;
  const Value size =
      sizes.type->isVectorTy()
          ? builder.emit(Op::OpCompositeExtract, builder.integer_type(32), {sizes.id, index})
          : sizes;
  return size.type == call.type ? size : builder.emit(Op::OpUConvert, call.type, {size.id});
}

struct ImageQuery {
  const char* name;
  Op opcode;
  /// SPIR-V counts formats from 0, and OpenCL C from CLK_R and CLK_SNORM_INT8.
  std::uint32_t first = 0;
};

constexpr ImageQuery image_queries[] = {
    {"channel_order", Op::OpImageQueryOrder, 0x10B0},
    {"channel_data_type", Op::OpImageQueryFormat, 0x10D0},
    {"num_samples", Op::OpImageQuerySamples},
    {"num_mip_levels", Op::OpImageQueryLevels},
};

}  // namespace

std::optional<Value> translate_image(Call& call) {
  llvm::StringRef name = call.name;
  Builder& builder = call.builder;
  if (name == "translate_sampler_initializer") {
    return write_constant_sampler(call);
  }
  if (name.starts_with("read_image")) {
    return read_pixel(call);
  }
  if (name.starts_with("write_image")) {
    write_pixel(call);
    return Value{};
  }
  if (!name.consume_front("get_image_")) {
    return std::nullopt;
  }
  if (llvm::is_contained({"width", "height", "depth", "dim", "array_size"}, name)) {
    return query_size(call, name);
  }
  const ImageQuery* query = find_row(image_queries, name);
  if (query == nullptr) {
    return std::nullopt;
  }
  if (query->opcode == Op::OpImageQueryLevels) {
    builder.module.require(Capability::ImageMipmap);
  }
  const Value answer = builder.emit(query->opcode, call.type, {call[0].id});
  return builder.emit(Op::OpIAdd, call.type, {answer.id, builder.constant(query->first)});
}

}  // namespace clpc::compiler::spirv
