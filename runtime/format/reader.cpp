#include "clpc/error.hpp"
#include "format/contents.hpp"
#include "format/layout.hpp"
#include "format/record.hpp"
#include "objects/message.hpp"

namespace clpc::format {
namespace {

/// Fills the items in place. Growing the list would need code to move each kind, in every program.
template <class Item, class... Context>
void read_list(std::vector<Item>& items, const Record& owner, std::uint32_t tag,
               void (*read)(Item&, const Record&, const Context&...), const Context&... context) {
  const std::vector<Record> records = owner.records(tag);
  std::vector<Item>(records.size()).swap(items);
  for (std::size_t i = 0; i < records.size(); ++i) {
    read(items[i], records[i], context...);
  }
}

void read_size(WorkSize& size, const Record& record) {
  size = {static_cast<std::size_t>(record.number(size_tag::x)),
          static_cast<std::size_t>(record.number(size_tag::y)),
          static_cast<std::size_t>(record.number(size_tag::z))};
}

void read_setting(Setting& setting, const Record& record) {
  record.read(setting_tag::name, setting.name);
  record.read(setting_tag::value, setting.value);
}

void read_usage(KernelUsage& usage, const Record& record) {
  record.read(usage_tag::kernel, usage.kernel);
  read_list(usage.figures, record, usage_tag::figure, read_setting);
}

void read_kernel(Kernel& kernel, const Record& record) {
  record.read(kernel_tag::name, kernel.name);
  record.texts(kernel_tag::parameter).swap(kernel.parameter_names);
  kernel.optional = record.number(kernel_tag::optional) != 0;
  kernel.partial_groups = record.number(kernel_tag::partial_groups) != 0;
  read_size(kernel.required_size, record.record(kernel_tag::required_size));
  read_list(kernel.local_sizes, record, kernel_tag::local_size, read_size);
}

/// The part of the storage that follows the index.
struct PayloadArea {
  std::shared_ptr<const Storage> storage;
  std::uint64_t start;
  Purpose purpose;

  Payload locate(const Record& record) const {
    const std::uint64_t available = storage->size() - start;
    const std::uint64_t offset = record.number(payload_tag::offset);
    const std::uint64_t size = record.number(payload_tag::size);
    if (offset > available || size > available - offset) {
      report_damage("a part lies outside it");
    }
    return {storage, start + offset, size, record.number(payload_tag::checksum)};
  }
};

void read_image(Image& image, const Record& record, const PayloadArea& area) {
  const std::uint64_t kind = record.number(image_tag::kind);
  if (kind < 1 || kind > static_cast<std::uint64_t>(ImageKind::source)) {
    report_damage("an image is of no known kind");
  }
  record.read(image_tag::name, image.name);
  image.kind = static_cast<ImageKind>(kind);
  image.preference = record.number(image_tag::preference);
  record.read(image_tag::options, image.options);
  read_list(image.conditions, record, image_tag::condition, read_setting);
  image.payload = area.locate(record.record(image_tag::payload));
  image.proven = record.number(image_tag::proven) != 0;
  if (area.purpose == Purpose::everything) {
    read_list(image.usage, record, image_tag::usage, read_usage);
  }
}

void read_variant(Variant& variant, const Record& record, const PayloadArea& area) {
  read_list(variant.definitions, record, variant_tag::definition, read_setting);
  record.read(variant_tag::program_digest, variant.program_digest);
  record.read(variant_tag::interface_digest, variant.interface_digest);
  record.read(variant_tag::options, variant.options);
  read_list(variant.kernels, record, variant_tag::kernel, read_kernel);
  variant.interface_types = area.locate(record.record(variant_tag::interface_types));
  read_list(variant.images, record, variant_tag::image, read_image, area);
}

/// Checks the header, and gives where the index is.
Payload locate_index(const std::shared_ptr<const Storage>& storage) {
  std::string scratch;
  const std::uint64_t size = storage->size();
  const std::string_view head =
      storage->read(0, size < header::size ? size : header::size, scratch);
  if (head.substr(0, magic.size()) != magic) {
    detail::throw_error({"this is not a clpc bundle"}, invalid_binary);
  }
  const std::uint64_t version = read_integer(head, header::version, 4);
  if (version > current_version) {
    detail::throw_error({"the bundle has format ", version, ", and this clpc reads up to ",
                         current_version, ": upgrade clpc, or rebuild the bundle"},
                        invalid_binary);
  }
  const std::uint64_t stated = read_integer(head, header::total_size, 8);
  if (stated != size) {
    report_damage(detail::message({"it has ", size, " bytes, not ", stated}));
  }
  if (size > max_bundle_size) {
    detail::throw_error({"the bundle is larger than the limit of 1 GiB"}, invalid_binary);
  }
  const std::uint64_t index_size = read_integer(head, header::index_size, 4);
  if (version == 0 || aligned(header::size + index_size) > size) {
    report_damage("its header is not valid");
  }
  return {storage, header::size, index_size, read_integer(head, header::index_checksum, 8)};
}

}  // namespace

Contents read_contents(const std::shared_ptr<const Storage>& storage, Purpose purpose) {
  const Payload index = locate_index(storage);
  const PayloadArea area{storage, aligned(index.offset + index.size), purpose};
  std::string scratch;
  const Record record{index.view(scratch)};

  Contents contents;
  record.read(bundle_tag::name, contents.name);
  read_list(contents.variants, record, bundle_tag::variant, read_variant, area);
  if (contents.variants.empty()) {
    report_damage("it holds no program");
  }
  return contents;
}

Contents open_contents(const std::string& path, Purpose purpose) {
  const auto storage = Storage::file(path);
  try {
    return read_contents(storage, purpose);
  } catch (const Error& error) {
    detail::throw_error({"cannot read '", path, "': ", error.what()}, error.status());
  }
}

}  // namespace clpc::format
