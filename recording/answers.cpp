#include "recording/answers.hpp"

#include "bundle/record.hpp"

namespace clpc::bundle {
namespace {

// Released values never change.
namespace answers_tag {
enum : std::uint8_t { log = 1, unit_log, kernel, unit_key, stamp, given_options, reported_options };
}
namespace kernel_answers_tag {
enum : std::uint8_t { name = 1, attributes, argument };
}
namespace argument_tag {
enum : std::uint8_t { name = 1, type, address_qualifier, access_qualifier, type_qualifier };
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
  record.text(answers_tag::log, image.answers.log)
      .texts(answers_tag::unit_log, image.answers.unit_logs)
      .texts(answers_tag::unit_key, image.unit_keys)
      .text(answers_tag::given_options, image.answers.given_options)
      .text(answers_tag::reported_options, image.answers.reported_options)
      .text(answers_tag::stamp, image.stamp);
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
  ImageAnswers image{{record.text(answers_tag::log),
                      record.texts(answers_tag::unit_log),
                      {},
                      record.text(answers_tag::given_options),
                      record.text(answers_tag::reported_options)},
                     record.texts(answers_tag::unit_key),
                     record.text(answers_tag::stamp)};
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

}  // namespace clpc::bundle
