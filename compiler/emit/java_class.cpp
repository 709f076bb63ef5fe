#include <fmt/core.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/emit/bindings.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/names.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* java_keywords =
    "_ abstract assert boolean break byte case catch char class const continue default do double "
    "else enum extends false final finally float for goto if implements import instanceof int "
    "interface long native new null package permits private protected public record return sealed "
    "short static strictfp super switch synchronized this throw throws transient true try var void "
    "volatile while yield ";

/// What generated code refers to, and what a record's member may not be called.
constexpr const char* java_names =
    "Argument Buffer Byte Double Event Float Integer List Long MemoryLayout MemorySegment Program "
    "Queue Range Short String Type BUNDLE LAYOUT TYPE clone finalize getClass hashCode notify "
    "notifyAll toString wait ";

struct JavaScalar {
  const char* opencl;
  const char* primitive;
  const char* boxed;
  const char* type;
};

/// Java has no unsigned numbers and no half, so those go by their bits.
constexpr JavaScalar java_scalars[] = {{"char uchar", "byte", "Byte", "Type.BYTE"},
                                       {"short ushort half", "short", "Short", "Type.SHORT"},
                                       {"int uint", "int", "Integer", "Type.INT"},
                                       {"long ulong", "long", "Long", "Type.LONG"},
                                       {"float", "float", "Float", "Type.FLOAT"},
                                       {"double", "double", "Double", "Type.DOUBLE"}};

/// For a scalar or an enum.
const JavaScalar& java_scalar(const Type& type) {
  const std::string& name = type.element ? type.element->name : type.name;
  for (const JavaScalar& scalar : java_scalars) {
    if (base::has_word(scalar.opencl, name)) {
      return scalar;
    }
  }
  throw base::kernel_failure("Java has no type for '" + name + "'");
}

bool has_union(const Type& record) {
  return record.kind == TypeKind::union_type ||
         std::ranges::any_of(record.fields, [](const Field& field) {
           return field.name.empty() && has_union(*field.type);
         });
}

std::string javadoc(const Signature& kernel, const std::string& indent) {
  const std::string text = base::replaced(kernel_comment(kernel, indent + " *"), "&", "&amp;");
  return indent + "/**\n" + base::replaced(text, "<", "&lt;") + indent + " */\n";
}

class JavaWriter {
 public:
  JavaWriter(const std::vector<LauncherSet>& sets, const std::string& name)
      : sets_{sets}, name_{name}, names_{sets, java_keywords + (java_names + name)} {}

  std::string members() const {
    std::string code;
    for (const TypePointer& type : names_.types) {
      code += "\n" + (type->is_record() ? record(*type) : enumeration(*type));
    }
    code += launchers(sets_[0], name_, "  ");
    for (std::size_t i = 0; i < names_.variants.size(); ++i) {
      code += fmt::format("\n  public static final class {} extends Program {{{}  }}\n",
                          names_.variants[i], launchers(sets_[i], names_.variants[i], "    "));
    }
    return code;
  }

 private:
  /// A variable would hide a type of its name.
  std::string taken() const { return java_keywords + (java_names + name_) + names_.all; }

  std::string spelt(const Type& type, bool is_boxed) const {
    if (type.is_record()) {
      return names_.by_digest.at(type.digest);
    }
    if (type.kind == TypeKind::vector || type.kind == TypeKind::array) {
      return "List<" + spelt(*type.element, true) + ">";
    }
    return is_boxed ? java_scalar(type).boxed : java_scalar(type).primitive;
  }

  /// An expression for its `Type`.
  std::string described(const Type& type) const {
    if (type.is_record()) {
      return names_.by_digest.at(type.digest) + ".TYPE";
    }
    if (type.kind == TypeKind::vector || type.kind == TypeKind::array) {
      return fmt::format("{}.{}({})", described(*type.element),
                         type.kind == TypeKind::vector ? "vector" : "array", type.count);
    }
    return java_scalar(type).type;
  }

  std::string record(const Type& type) const {
    const std::string& name = names_.by_digest.at(type.digest);
    const std::vector<Field> fields = named_fields(type);
    const std::vector<std::string> names = binding_names(names_of(fields), taken());
    const bool overlaps = has_union(type);
    std::vector<std::string> components;
    std::vector<std::string> members{fmt::format("{}.class, {}", name, type.size)};
    for (std::size_t i = 0; i < fields.size(); ++i) {
      components.push_back(spelt(*fields[i].type, overlaps) + " " + names[i]);
      members.push_back(fmt::format("{}.at({})", described(*fields[i].type), fields[i].offset));
    }
    return (overlaps ? "  /** Some members share their bytes. One that is null is not written. */\n"
                     : "") +
           parenthesised("  ", "public record " + name + "(", components, ") {") +
           parenthesised("    ", fmt::format("public static final Type<{}> TYPE = Type.of(", name),
                         members, ");") +
           "    public static final MemoryLayout LAYOUT = TYPE.layout();\n  }\n";
  }

  std::string enumeration(const Type& type) const {
    const std::vector<std::string> names = binding_names(names_of(type.enumerators), java_keywords);
    const std::string primitive = java_scalar(type).primitive;
    std::string code = fmt::format("  public interface {} {{\n", names_.by_digest.at(type.digest));
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto bits = static_cast<std::int64_t>(std::stoull(type.enumerators[i].value));
      const bool is_plain = primitive == "int" && bits == static_cast<std::int32_t>(bits);
      code += fmt::format(
          "    {} {} = {};\n", primitive, names[i],
          is_plain ? std::to_string(bits)
                   : fmt::format("{}{}L", primitive == "long" ? "" : "(" + primitive + ") ", bits));
    }
    return code + "  }\n";
  }

  /// The parameter's type, and the `Argument` that it becomes.
  std::pair<std::string, std::string> passing(const Parameter& parameter,
                                              const std::string& name) const {
    const Type& type = *parameter.type;
    const Type& element = *buffer_element(parameter.type);
    const auto made = [&](const char* kind, const std::string& further) {
      return fmt::format("Argument.{}(\"{}\", {})", kind, name, further);
    };
    switch (parameter.kind) {
      case ParameterKind::global_pointer:
      case ParameterKind::constant_pointer:
        if (element.kind == TypeKind::opaque) {
          return {"Buffer<?>", made("buffer", name)};
        }
        return {"Buffer<" + spelt(element, true) + ">",
                made("buffer", described(element) + ", " + name)};
      case ParameterKind::local_pointer:
        return {"long",
                made("local", fmt::format("{}, {}", std::max<std::uint64_t>(type.size, 1), name))};
      case ParameterKind::value:
        if (type.kind == TypeKind::scalar && type.name == "half") {
          return {"float", made("value", "Type.SHORT, Float.floatToFloat16(" + name + ")")};
        }
        return {spelt(type, false), made("value", described(type) + ", " + name)};
      default:
        return {"long", made("handle", name)};
    }
  }

  std::string launchers(const LauncherSet& set, const std::string& owner,
                        const std::string& indent) const {
    std::string code = fmt::format(R"(
{0}public {1}(Queue queue) {{
{0}  this(queue, "");
{0}}}

{0}/** The options are those of clBuildProgram. A -D chooses a variant. */
{0}public {1}(Queue queue, String options) {{
{0}  super(BUNDLE, {2}, queue, options);
{0}}}
)",
                                   indent, owner, byte_literal(set.selector));
    const std::vector<std::string> methods = binding_names(set.kernel_names(), java_keywords);
    for (std::size_t index = 0; index < methods.size(); ++index) {
      const Signature& kernel = set.interface.kernels[index];
      const std::vector<std::string> names =
          binding_names(names_of(kernel.parameters), taken() + " queue range after");
      std::vector<std::string> parameters{"Queue queue", "Range range"};
      std::vector<std::string> arguments{fmt::format("{}, queue, range, after", index)};
      for (std::size_t i = 0; i < names.size(); ++i) {
        const auto [type, argument] = passing(kernel.parameters[i], names[i]);
        parameters.push_back(type + " " + names[i]);
        arguments.push_back(argument);
      }
      parameters.emplace_back("Event... after");
      code += "\n" + javadoc(kernel, indent) +
              parenthesised(indent, "public Event " + methods[index] + "(", parameters, ") {") +
              parenthesised(indent + "  ", "return launch(", arguments, ");") + indent + "}\n";
    }
    return code;
  }

  const std::vector<LauncherSet>& sets_;
  const std::string name_;
  const OuterNames names_;
};

}  // namespace

void JavaClass::check() const {
  if (!base::is_identifier(name) || base::has_word(java_keywords + std::string{java_names}, name)) {
    throw base::setup_failure("'" + name +
                              "' cannot be the Java class; name the file like Kernels.java");
  }
  for (const std::string& part : package) {
    if (!base::is_identifier(part) || base::has_word(java_keywords, part)) {
      throw base::setup_failure("'" + part + "' cannot be in the name of a Java package");
    }
  }
}

std::string java_class(const bundle::Contents& contents, const std::string& bundle,
                       const std::vector<bundle::Setting>& comments, const JavaClass& place) {
  const std::vector<LauncherSet> sets = launcher_sets(contents, comments);
  const std::string members = JavaWriter{sets, place.name}.members();
  std::string imports;
  for (const char* name :
       {"clpc.Argument", "clpc.Buffer", "clpc.Event", "clpc.Program", "clpc.Queue", "clpc.Range",
        "clpc.Type", "java.lang.foreign.MemoryLayout", "java.lang.foreign.MemorySegment",
        "java.util.List"}) {
    imports += fmt::format("import {};\n", name);
  }
  return fmt::format(
      R"(// Generated by clpc: do not edit.
{}{}
/** Launchers for the OpenCL program {}. */
public final class {} extends Program {{{}
  private static final MemorySegment BUNDLE = bundle(
      {});
}}
)",
      place.package.empty() ? "" : "package " + base::join(place.package, ".") + ";\n\n", imports,
      identifier_for_stem(contents.name), place.name, members,
      base::join(byte_literals(bundle), ",\n      "));
}

}  // namespace clpc::compiler
