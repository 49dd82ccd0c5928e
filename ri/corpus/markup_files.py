"""Parsing HTML and XML. Nothing is fetched: no DTD, and no entity that stands for another file."""

import re
from functools import partial
from html.entities import html5

from lxml import etree

from ri.corpus.alto import read_alto
from ri.corpus.element_roles import html_role, name_of, xml_role
from ri.corpus.exclusion import or_leave_out
from ri.corpus.gutenberg import without_licence
from ri.corpus.paragraphs import paragraphs_in
from ri.corpus.passages import Passages
from ri.corpus.plain_text import decoded_text

DECLARES_ENCODING = re.compile(rb"\xff\xfe|\xfe\xff|\xef\xbb\xbf|<\?xml[^>]*encoding")  # or has a byte order mark
BLANKS_BEFORE_DECLARATION = re.compile(rb"\A(\s+)(<\?xml\s[^>]*>)")
ENTITY_DECLARATION = re.compile(rb"<!ENTITY\s+(\w+)")
ENTITY_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")


def read_html(text: str, name: str, rules: int) -> Passages:
    """The paragraphs of a web page."""
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    for error in parser.error_log.filter_from_fatals():  # the parser gives up on the rest of the page
        raise ValueError(
            f"{name}, line {error.line}: this HTML cannot be read ({error.message.strip()}); "
            f"save it as plain text{or_leave_out(name)}"
        )
    roots = [] if root is None else [root, *root.itersiblings(etree.Element)]  # text may follow </html>
    return without_licence(Passages(paragraphs_in(roots, partial(html_role, rules=rules)), "HTML paragraph"))


def _with_numbered_entities(content: bytes) -> bytes:
    """The same XML without the names, such as &eacute;, that HTML has too. Only a DTD would tell them to the parser."""
    declared = set(ENTITY_DECLARATION.findall(content))

    def numbered(reference: re.Match[bytes]) -> bytes:
        characters = html5.get(f"{reference[1].decode()};")
        if characters is None or reference[1] in declared:
            return reference[0]
        return b"".join(b"&#%d;" % ord(character) for character in characters)

    return ENTITY_REFERENCE.sub(numbered, content)


def read_xml(content: bytes, name: str, encoding: str, rules: int) -> Passages:
    """The paragraphs of an XML file. `encoding` is for one that does not declare its own."""
    content = BLANKS_BEFORE_DECLARATION.sub(rb"\2\1", content)
    parser = etree.XMLParser(load_dtd=False, no_network=True, resolve_entities="internal", huge_tree=True)
    if not DECLARES_ENCODING.match(content):
        content = decoded_text([content], name, encoding).encode()
    if not content.strip():
        return Passages([], "XML paragraph")
    try:
        root = etree.fromstring(_with_numbered_entities(content), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(
            f"{name}, line {error.lineno}: this is not XML that can be read by itself ({error.msg}); "
            f"mend it{or_leave_out(name)}. If all the files are plain text, pass format='text' or --format text"
        ) from None

    if rules >= 2 and name_of(root) == "alto":
        return read_alto(root)
    passages = paragraphs_in([root], partial(html_role, rules=rules) if name_of(root) == "html" else xml_role)
    if not passages and any(element.attrib for element in root.iterdescendants(etree.Element)):
        raise ValueError(
            f"{name} is XML with no text between its tags, and attributes are not read; "
            f"turn it into a table{or_leave_out(name)}"
        )
    has_header = next(root.iter("{*}teiHeader"), None) is not None
    return Passages(passages, "XML paragraph", ("the TEI header",) if has_header else ())
