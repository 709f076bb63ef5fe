#include <algorithm>

#include "bundle/contents.hpp"
#include "bundle/layout.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {
namespace {

template <class Read, class... Context>
auto read_list(const Record& owner, std::uint32_t tag, Read read, const Context&... context) {
  std::vector<decltype(read(owner, context...))> items;
  for (const Record& record : owner.records(tag)) {
    items.push_back(read(record, context...));
  }
  return items;
}

WorkSize read_size(const Record& record) {
  return {static_cast<std::size_t>(record.number(size_tag::x)),
          static_cast<std::size_t>(record.number(size_tag::y)),
          static_cast<std::size_t>(record.number(size_tag::z))};
}

Setting read_setting(const Record& record) {
  return {record.text(setting_tag::name), record.text(setting_tag::value)};
}

KernelUsage read_usage(const Record& record) {
  return {record.text(usage_tag::kernel), read_list(record, usage_tag::figure, read_setting)};
}

Kernel read_kernel(const Record& record) {
  return {record.text(kernel_tag::name),
          record.texts(kernel_tag::parameter),
          record.number(kernel_tag::optional) != 0,
          record.number(kernel_tag::partial_groups) != 0,
          read_size(record.record(kernel_tag::required_size)),
          read_list(record, kernel_tag::local_size, read_size),
          record.texts(kernel_tag::constant_parameter),
          record.texts(kernel_tag::unwritten_parameter)};
}

/// The part of the storage that follows the index.
struct PayloadArea {
  std::shared_ptr<const Storage> storage;
  std::uint64_t start;
  Purpose purpose;
  Format format;

  Payload locate(const Record& record) const {
    const std::uint64_t available = storage->size() - start;
    const std::uint64_t offset = record.number(payload_tag::offset);
    const std::uint64_t stored_size = record.number(payload_tag::stored_size);
    if (offset > available || stored_size > available - offset) {
      report_damage("a part lies outside it");
    }
    const std::uint64_t size = format == Format::plain ? 0 : record.number(payload_tag::size);
    return {storage, start + offset, stored_size, record.number(payload_tag::checksum),
            std::max(size, stored_size)};
  }
};

/// All but its kind.
Image read_image(const Record& record, const PayloadArea& area) {
  Image image;
  image.name = record.text(image_tag::name);
  image.preference = record.number(image_tag::preference);
  image.options = record.text(image_tag::options);
  image.conditions = read_list(record, image_tag::condition, read_setting);
  image.payload = area.locate(record.record(image_tag::payload));
  image.proven = record.number(image_tag::proven) != 0;
  image.is_default = record.number(image_tag::is_default) != 0;
  image.answers = record.text(image_tag::answers);
  if (area.purpose == Purpose::everything) {
    image.usage = read_list(record, image_tag::usage, read_usage);
  }
  return image;
}

Variant read_variant(const Record& record, const PayloadArea& area) {
  Variant variant;
  variant.definitions = read_list(record, variant_tag::definition, read_setting);
  variant.program_digest = record.text(variant_tag::program_digest);
  variant.interface_digest = record.text(variant_tag::interface_digest);
  variant.options = record.text(variant_tag::options);
  variant.kernels = read_list(record, variant_tag::kernel, read_kernel);
  variant.interface_types = area.locate(record.record(variant_tag::interface_types));
  variant.needs = read_list(record, variant_tag::need, read_setting);
  std::uint64_t last_known_kind = 0;
  for (const Record& image : record.records(variant_tag::image)) {
    const std::uint64_t kind = image.number(image_tag::kind);
    if (kind < 1 || kind > static_cast<std::uint64_t>(ImageKind::source)) {
      variant.unknown_images.push_back({kind, last_known_kind, read_image(image, area)});
    } else {
      variant.images.push_back(read_image(image, area));
      variant.images.back().kind = static_cast<ImageKind>(kind);
      last_known_kind = kind;
    }
  }
  return variant;
}

struct Header {
  Format format;
  Payload index;
};

Header read_header(const std::shared_ptr<const Storage>& storage) {
  std::string scratch;
  const std::uint64_t size = storage->size();
  const std::string_view head =
      storage->read(0, size < header::size ? size : header::size, scratch);
  if (head.substr(0, magic.size()) != magic) {
    throw Error{"this is not a clpc bundle", invalid_binary};
  }
  const std::uint64_t version = read_integer(head, header::version, 4);
  constexpr auto latest = static_cast<std::uint64_t>(Format::latest);
  if (version > latest) {
    throw Error{"the bundle has format " + std::to_string(version) +
                    ", and this clpc reads up to " + std::to_string(latest) +
                    ": upgrade clpc, or rebuild the bundle",
                invalid_binary};
  }
  const std::uint64_t stated = read_integer(head, header::total_size, 8);
  if (stated != size) {
    report_damage("it has " + std::to_string(size) + " bytes, not " + std::to_string(stated));
  }
  if (size > max_bundle_size) {
    throw Error{"the bundle is larger than the limit of 1 GiB", invalid_binary};
  }
  const std::uint64_t index_size = read_integer(head, header::index_size, 4);
  if (version == 0 || aligned(header::size + index_size) > size) {
    report_damage("its header is not valid");
  }
  return {static_cast<Format>(version),
          {storage, header::size, index_size, read_integer(head, header::index_checksum, 8),
           index_size}};
}

}  // namespace

Contents read_contents(const std::shared_ptr<const Storage>& storage, Purpose purpose) {
  const auto [format, index] = read_header(storage);
  const PayloadArea area{storage, aligned(index.offset + index.size), purpose, format};
  std::string scratch;
  const Record record{index.view(scratch)};

  Contents contents;
  contents.format = format;
  contents.name = record.text(bundle_tag::name);
  contents.source_digest = record.text(bundle_tag::source_digest);
  contents.variants = read_list(record, bundle_tag::variant, read_variant, area);
  if (contents.variants.empty()) {
    report_damage("it holds no program");
  }
  if (format != Format::plain && is_too_large(contents)) {
    throw Error{"the bundle would decompress to more than the limit of 1 GiB", invalid_binary};
  }
  return contents;
}

Contents open_contents(const std::string& path, Purpose purpose) {
  const auto storage = Storage::file(path);
  try {
    return read_contents(storage, purpose);
  } catch (const Error& error) {
    throw Error{"cannot read '" + path + "': " + error.what(), error.status()};
  }
}

std::vector<Contents> find_contents(std::string_view bytes) {
  std::vector<Contents> found;
  for (std::size_t at = 0; (at = bytes.find(magic, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = bytes.substr(at);
    const std::uint64_t size =
        rest.size() < header::size ? 0 : read_integer(rest, header::total_size, 8);
    try {
      if (size <= rest.size()) {
        found.push_back(
            read_contents(Storage::borrowing(rest.substr(0, static_cast<std::size_t>(size)))));
      }
    } catch (const Error&) {
      continue;  // The runtime itself has these bytes, to compare with.
    }
  }
  return found;
}

}  // namespace clpc::bundle
