"""Prints docs/reference.md, from the declarations and comments in the public headers."""
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CPP_HEADERS = ("device queue buffer image shared_memory vector range event parameters options "
               "bundle program recording mirror").split()
INTRODUCTION = """# Reference

This page is made from the headers. C++ programs include `<clpc/clpc.hpp>`, and
its names are in the namespace `clpc`. A `detail::Count` is any integer that is not negative, and a
`Foreign` is a raw handle or an object of `opencl.hpp` or Boost.Compute. C has `<clpc/clpc.h>`.
"""
HIDDEN = [
    r"namespace (clpc::)?detail \{.*?\}  // namespace (clpc::)?detail\n",
    r"^ (private|protected):\n.*?(?=^\};)",
    r"(?<=\{\n)(?:  [^\n]*\n|\n)*?(?=^ public:)",
    r"^#define (CLPC_MIRROR\()?\w*DETAIL.*?[^\\]\n",
    r"^(#(?!define CLPC_MIRROR)(?:[^\n]*\\\n)*"
    r"|namespace clpc|\}  // namespace|extern \"C\")[^\n]*\n",
    r"^/[/*] NOLINT[^\n]*\n|^\}\n(?=\s*\Z)|CLPC_API |CLPC_(BEGIN|END)_HEADER\n",
]
SCOPE = re.compile(r"\s*(class|struct|enum|typedef|union|inline constexpr struct|public)\b")


def statements(text: str) -> Iterator[str]:
    """Gives each line with those that are indented under it, unless it opens a type."""
    pending = ""
    for line in text.splitlines(keepends=True):
        margin = " " * (len(pending) - len(pending.lstrip(" ")))
        goes_on = line.startswith((margin + "  ", margin + "}\n"))
        if not goes_on or SCOPE.match(pending) or not pending.strip():
            yield pending
            pending = ""
        pending += line
    yield pending


def without_body(statement: str) -> str:
    if statement.startswith("#define"):
        return statement[:statement.index(")") + 1] + "\n"
    depth = 0
    for match in re.finditer(r"[()]|\s+[:{]\s|\s+\{\}", statement):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        head = statement[:match.start()]
        if depth == 0 and match[0] not in "()" and re.search(r"\)( const| noexcept)*$", head):
            return head + ";\n"
    return statement


def section(header: Path, language: str) -> str:
    text = header.read_text(encoding="utf-8")
    for pattern in HIDDEN:
        text = re.sub(pattern, "", text, flags=re.DOTALL | re.MULTILINE)
    text = "".join(without_body(each) for each in statements(text))
    text = re.sub(r"\n{3,}", "\n\n", text).replace("\n\n};", "\n};").strip()
    return f"\n## {header.name}\n\n```{language}\n{text}\n```\n"


def main() -> None:
    folder = ROOT / "runtime/include/clpc"
    headers = [ROOT / "base/include/clpc/error.hpp"]
    headers += [folder / f"{name}.hpp" for name in CPP_HEADERS]
    sections = [section(header, "cpp") for header in headers] + [section(folder / "clpc.h", "c")]
    print(INTRODUCTION + "".join(sections), end="")


main()
