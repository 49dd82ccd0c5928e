"""Small archives, Word documents and PDFs, made in memory."""

import io
import tarfile
import warnings
import zipfile

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def as_tar(members, compression=""):
    """`members` are pairs of a name and a content."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=f"w:{compression}") as archive:
        for name, content in members:
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return file.getvalue()


def as_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members:
            archive.writestr(name, content)
    return file.getvalue()


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def as_docx(body, **parts):
    """`body` is WordprocessingML, and so is each part, such as `footnotes`."""
    document = docx.Document()
    document.element.body[:0] = list(docx.oxml.parse_xml(f"<w:body {WORD_NAMESPACES}>{body}</w:body>"))
    for kind, content in parts.items():
        xml = f"<w:{kind} {WORD_NAMESPACES}>{content}</w:{kind}>".encode()
        part = Part(PackURI(f"/word/{kind}.xml"), "application/xml", xml, document.part.package)
        document.part.relate_to(part, f"{RELATIONSHIPS}/{kind}")
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def as_pdf(*pages):
    """Each page is its lines of text, or None for a picture. The file is all ASCII."""
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for lines in pages:
        drawing = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        if lines is not None:
            drawing = "BT /F 10 Tf 12 TL 20 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        page = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources {font} /Contents {len(objects) + 2} 0 R"
        objects += [f"<< {page} >>", f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream"]
    numbered = [f"{number} 0 obj\n{content}\nendobj" for number, content in enumerate(objects, 1)]
    return "\n".join(["%PDF-1.4", *numbered, "trailer\n<< /Root 1 0 R >>", "%%EOF\n"]).encode()
