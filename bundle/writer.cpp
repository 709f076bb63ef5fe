#include <map>

#include "base/hash.hpp"
#include "bundle/contents.hpp"
#include "bundle/layout.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

void refuse_size_if(bool is_past_limit) {
  if (is_past_limit) {
    throw Error{"the bundle would be larger than the limit of 1 GiB"};
  }
}

/// Collects the payloads. Equal ones are stored once.
class PayloadWriter {
 public:
  explicit PayloadWriter(Format format) : format_{format} {}

  RecordWriter add(const Payload& payload) {
    std::string scratch;
    const std::string_view content =
        format_ == Format::plain ? payload.view(scratch) : payload.view_as_stored(scratch);
    const std::uint64_t sum = base::checksum(content);
    auto place = offsets_.find(sum);
    if (place == offsets_.end() || bytes_.compare(place->second, content.size(), content) != 0) {
      bytes_.resize(static_cast<std::size_t>(aligned(bytes_.size())));
      place = offsets_.insert_or_assign(sum, bytes_.size()).first;
      bytes_ += content;
    }
    RecordWriter record;
    record.number(payload_tag::offset, place->second)
        .number(payload_tag::stored_size, content.size())
        .number(payload_tag::checksum, sum);
    return content.size() == payload.size ? record : record.number(payload_tag::size, payload.size);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  Format format_;
  std::string bytes_;
  std::map<std::uint64_t, std::size_t> offsets_;
};

RecordWriter size_record(const WorkSize& size) {
  return RecordWriter{}
      .number(size_tag::x, size[0])
      .number(size_tag::y, size[1])
      .number(size_tag::z, size[2]);
}

void add_settings(RecordWriter& owner, std::uint32_t tag, const std::vector<Setting>& settings) {
  for (const Setting& setting : settings) {
    owner.record(tag, RecordWriter{}
                          .text(setting_tag::name, setting.name)
                          .text(setting_tag::value, setting.value));
  }
}

RecordWriter kernel_record(const Kernel& kernel) {
  RecordWriter record;
  record.text(kernel_tag::name, kernel.name);
  record.number(kernel_tag::optional, kernel.optional ? 1 : 0);
  record.number(kernel_tag::partial_groups, kernel.partial_groups ? 1 : 0);
  if (kernel.required_size != WorkSize{}) {
    record.record(kernel_tag::required_size, size_record(kernel.required_size));
  }
  for (const WorkSize& size : kernel.local_sizes) {
    record.record(kernel_tag::local_size, size_record(size));
  }
  record.texts(kernel_tag::parameter, kernel.parameter_names);
  record.texts(kernel_tag::constant_parameter, kernel.constant_parameters);
  record.texts(kernel_tag::unwritten_parameter, kernel.unwritten_parameters);
  return record;
}

RecordWriter image_record(const Image& image, std::uint64_t kind, PayloadWriter& area) {
  RecordWriter record;
  record.text(image_tag::name, image.name);
  record.number(image_tag::kind, kind);
  record.number(image_tag::preference, image.preference);
  record.text(image_tag::options, image.options);
  add_settings(record, image_tag::condition, image.conditions);
  record.record(image_tag::payload, area.add(image.payload));
  for (const KernelUsage& usage : image.usage) {
    RecordWriter figures;
    figures.text(usage_tag::kernel, usage.kernel);
    add_settings(figures, usage_tag::figure, usage.figures);
    record.record(image_tag::usage, figures);
  }
  if (image.proven) {
    record.number(image_tag::proven, 1);
  }
  if (image.is_default) {
    record.number(image_tag::is_default, 1);
  }
  if (!image.answers.empty()) {
    record.text(image_tag::answers, image.answers);
  }
  return record;
}

RecordWriter variant_record(const Variant& variant, PayloadWriter& area) {
  RecordWriter record;
  add_settings(record, variant_tag::definition, variant.definitions);
  record.text(variant_tag::program_digest, variant.program_digest);
  record.text(variant_tag::interface_digest, variant.interface_digest);
  record.text(variant_tag::options, variant.options);
  record.record(variant_tag::interface_types, area.add(variant.interface_types));
  for (const Kernel& kernel : variant.kernels) {
    record.record(variant_tag::kernel, kernel_record(kernel));
  }
  add_settings(record, variant_tag::need, variant.needs);
  auto unknown = variant.unknown_images.begin();
  const auto add_unknown_before = [&](std::uint64_t kind) {
    for (; unknown != variant.unknown_images.end() && unknown->after_kind < kind; ++unknown) {
      record.record(variant_tag::image, image_record(unknown->image, unknown->kind, area));
    }
  };
  for (const Image& image : variant.images) {
    const auto kind = static_cast<std::uint64_t>(image.kind);
    add_unknown_before(kind);
    record.record(variant_tag::image, image_record(image, kind, area));
  }
  add_unknown_before(UINT64_MAX);
  return record;
}

}  // namespace

std::string write_contents(const Contents& contents) {
  refuse_size_if(is_too_large(contents));
  PayloadWriter area{contents.format};
  RecordWriter index;
  index.text(bundle_tag::name, contents.name);
  if (!contents.source_digest.empty()) {
    index.text(bundle_tag::source_digest, contents.source_digest);
  }
  for (const Variant& variant : contents.variants) {
    index.record(bundle_tag::variant, variant_record(variant, area));
  }
  const std::uint64_t payload_start = aligned(header::size + index.bytes().size());
  const std::uint64_t total_size = payload_start + area.bytes().size();
  refuse_size_if(total_size > max_bundle_size);

  std::string bytes{magic};
  append_integer(bytes, static_cast<std::uint64_t>(contents.format), 4);
  append_integer(bytes, index.bytes().size(), 4);
  append_integer(bytes, total_size, 8);
  append_integer(bytes, base::checksum(index.bytes()), 8);
  bytes += index.bytes();
  bytes.resize(static_cast<std::size_t>(payload_start));
  return bytes + area.bytes();
}

}  // namespace clpc::bundle
