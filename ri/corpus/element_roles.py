"""What each element of HTML or XML does to the text around it."""

from enum import Enum, auto
from typing import Any


class Role(Enum):
    BLOCK = auto()  # ends a paragraph, and starts one
    PREFORMATTED = auto()  # the same, and so do the blank lines in it
    NOTE = auto()  # is a paragraph of its own, around which another goes on
    WORDS = auto()  # has whole words of a paragraph
    INLINE = auto()  # may have a part of a word
    LINE_BREAK = auto()
    INSIDE_WORD = auto()  # a line or page break that ends no word
    UNREAD = auto()


def _roles(names_by_role: dict[Role, str]) -> dict[str, Role]:
    return {name: role for role, names in names_by_role.items() for name in names.split()}


HTML_ROLES = _roles(
    {
        Role.BLOCK: """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
            figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav
            noscript ol optgroup option p search section summary table tbody td textarea tfoot th thead title tr ul""",
        Role.PREFORMATTED: "pre listing plaintext xmp",
        Role.WORDS: "audio button canvas del img input label math object q select svg text video",
        Role.LINE_BREAK: "br",
        Role.UNREAD: "annotation iframe noembed noframes rp rt script style template",
    }
)
HTML_ITEMS = {"cite", "data", "meter", "output", "progress", "time"}  # inline, but never part of a word

# XML has no fixed elements. These are the names of TEI, JATS and DocBook, which other schemas tend to share.
XML_ROLES = _roles(
    {
        Role.BLOCK: """ab body cell div h1 h2 h3 h4 h5 h6 head item lg li list listitem p para paragraph row sec
            section sp speaker table td th tr""",
        Role.NOTE: "figure fn footnote note stage",
        Role.WORDS: "gap l pc space tok token w word",
        Role.INLINE: """abbr add am app b bold c choice corr em emph emphasis ex expan g hi i italic lem orig rdg reg
            sc sic span strong sub subst sup supplied unclear""",
        Role.LINE_BREAK: "br cb lb pb",
        Role.UNREAD: "del fw teiheader",
    }
)
HOLDERS_OF_RUNNING_TEXT = {
    *("ab", "p", "para", "paragraph", "s", "seg", "sentence", "u"),
    *("head", "title", "speaker", "stage", "note", "cell", "td", "th", "li"),
}
NEVER_PARTS_OF_WORDS = {"author", "caption", "date", "headline", "label", "q", "quote", "s", "text", "title"}
AS_IN_THE_SOURCE = {"abbr", "orig", "sic"}  # of the alternatives in a TEI <choice>


def name_of(element: Any) -> str:
    """Without its namespace, in lower case. A comment has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _touches_previous(element: Any) -> bool:
    """Whether it starts right where an element with text ends."""
    previous = element.getprevious()
    return previous is not None and not previous.tail and bool(previous.text)


def _starts_next_item(element: Any) -> bool:
    """Whether it touches an element, and the case shows a new word there. A style sheet keeps such items apart."""
    for previous in element.itersiblings(preceding=True):
        if previous.tail:
            return False
        if name_of(previous):  # not a comment
            last = "".join(previous.itertext())[-1:]
            first = next(element.itertext(), "")[:1]
            return (last.islower() and first.isdecimal()) or (first.isupper() and (last.islower() or last.isdecimal()))
    return False


def html_role(element: Any, in_running_text: bool, rules: int) -> Role:
    name = name_of(element)
    if name in HTML_ROLES:
        return HTML_ROLES[name]
    if rules >= 2 and (name in HTML_ITEMS or (name not in ("sub", "sup") and _starts_next_item(element))):
        return Role.WORDS
    is_note_number = name == "sup" and "".join(element.itertext()).strip().isdecimal()
    is_next_link = name == "a" and _touches_previous(element) and name_of(element.getprevious()) == "a"
    is_custom = "-" in name
    return Role.WORDS if is_note_number or is_next_link or is_custom else Role.INLINE


def _is_other_reading(element: Any, name: str) -> bool:
    """Whether TEI gives the same words again beside it: corrected, in full, or as the editor prefers."""
    parent = element.getparent()
    if name in AS_IN_THE_SOURCE and parent is not None and name_of(parent) == "choice":
        return any(name_of(other) not in AS_IN_THE_SOURCE for other in parent)
    return name == "rdg" and any(name_of(other) in ("lem", "rdg") for other in element.itersiblings(preceding=True))


def xml_role(element: Any, in_running_text: bool) -> Role:
    """Only in running text can an element be inline: elsewhere <b> or <orig> may be a field of a record."""
    name = name_of(element)
    if _is_other_reading(element, name):
        return Role.UNREAD
    if element.get("break") == "no":
        return Role.INSIDE_WORD
    role = XML_ROLES.get(name)
    if role in (None, Role.INLINE) and not in_running_text:
        return Role.BLOCK
    if role is not None:
        return role
    return Role.WORDS if name in NEVER_PARTS_OF_WORDS or _touches_previous(element) else Role.INLINE


def holds_running_text(element: Any, role: Role) -> bool:
    """Whether an element is a paragraph or lies in one, as it does if it has text between its children."""
    if role in (Role.INLINE, Role.WORDS) or name_of(element) in HOLDERS_OF_RUNNING_TEXT:
        return True
    texts = [element.text, *(child.tail for child in element)]
    return any(text and not text.isspace() for text in texts)
