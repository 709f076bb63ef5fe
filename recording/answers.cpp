#include "recording/answers.hpp"

#include "bundle/record.hpp"

namespace clpc::recording {
namespace {

using bundle::Record;
using bundle::RecordWriter;

// Released values never change.
namespace answers_tag {
enum : std::uint8_t {
  log = 1,
  unit_log,
  kernel,
  unit_key,
  stamp,
  given_options,
  reported_options,
  unit,
  launch,
  has_only_names
};
}
namespace kernel_answers_tag {
enum : std::uint8_t { name = 1, attributes, argument };
}
namespace argument_tag {
enum : std::uint8_t { name = 1, type, address_qualifier, access_qualifier, type_qualifier };
}

/// A unit's record has the same two tags as the whole.
void write_step(RecordWriter& record, const StepAnswers& step) {
  record.text(answers_tag::log, step.log);
  if (step.options) {
    record.text(answers_tag::reported_options, *step.options);
  }
}

std::optional<std::string> optional_text(const Record& record, std::uint32_t tag) {
  return record.texts(tag).empty() ? std::nullopt : std::optional{record.text(tag)};
}

StepAnswers read_step(const Record& record) {
  return {record.text(answers_tag::log), optional_text(record, answers_tag::reported_options)};
}

}  // namespace

std::vector<std::string> Answers::kernel_names() const {
  std::vector<std::string> names;
  for (const KernelAnswers& kernel : kernels) {
    names.push_back(kernel.name);
  }
  return names;
}

const KernelAnswers* Answers::find(const std::string& kernel) const {
  for (const KernelAnswers& each : kernels) {
    if (each.name == kernel) {
      return &each;
    }
  }
  return nullptr;
}

std::string write_answers(const ImageAnswers& image) {
  RecordWriter record;
  write_step(record, image.answers.step);
  for (const StepAnswers& unit : image.answers.units) {
    RecordWriter fields;
    write_step(fields, unit);
    record.record(answers_tag::unit, fields);
  }
  record.texts(answers_tag::unit_key, image.unit_keys)
      .text(answers_tag::stamp, image.stamp)
      .texts(answers_tag::launch, {image.launches.begin(), image.launches.end()})
      .number(answers_tag::has_only_names, image.answers.has_only_names ? 1 : 0);
  if (image.given_options) {
    record.text(answers_tag::given_options, *image.given_options);
  }
  for (const KernelAnswers& kernel : image.answers.kernels) {
    RecordWriter fields;
    fields.text(kernel_answers_tag::name, kernel.name)
        .text(kernel_answers_tag::attributes, kernel.attributes);
    for (const ArgumentAnswers& argument : kernel.arguments) {
      fields.record(kernel_answers_tag::argument,
                    RecordWriter{}
                        .text(argument_tag::name, argument.name)
                        .text(argument_tag::type, argument.type)
                        .number(argument_tag::address_qualifier, argument.address_qualifier)
                        .number(argument_tag::access_qualifier, argument.access_qualifier)
                        .number(argument_tag::type_qualifier, argument.type_qualifier));
    }
    record.record(answers_tag::kernel, fields);
  }
  return record.bytes();
}

ImageAnswers read_answers(std::string_view bytes) {
  const Record record{bytes};
  const std::vector<std::string> launches = record.texts(answers_tag::launch);
  ImageAnswers image{{read_step(record)},
                     record.texts(answers_tag::unit_key),
                     record.text(answers_tag::stamp),
                     {launches.begin(), launches.end()},
                     optional_text(record, answers_tag::given_options)};
  image.answers.has_only_names = record.number(answers_tag::has_only_names) != 0;
  for (const std::string& log : record.texts(answers_tag::unit_log)) {
    image.answers.units.push_back({log});
  }
  for (const Record& fields : record.records(answers_tag::unit)) {
    image.answers.units.push_back(read_step(fields));
  }
  for (const Record& fields : record.records(answers_tag::kernel)) {
    KernelAnswers& kernel = image.answers.kernels.emplace_back();
    kernel.name = fields.text(kernel_answers_tag::name);
    kernel.attributes = fields.text(kernel_answers_tag::attributes);
    for (const Record& argument : fields.records(kernel_answers_tag::argument)) {
      kernel.arguments.push_back({argument.text(argument_tag::name),
                                  argument.text(argument_tag::type),
                                  argument.number(argument_tag::address_qualifier),
                                  argument.number(argument_tag::access_qualifier),
                                  argument.number(argument_tag::type_qualifier)});
    }
  }
  return image;
}

}  // namespace clpc::recording
