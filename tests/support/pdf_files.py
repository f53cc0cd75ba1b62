"""Small real PDF files."""

import textwrap

SCAN = object()
"""A page that holds only an image."""


def pdf(*pages, password=False):
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
        font,
    ]
    for page in pages:
        stream = b"q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q" if page is SCAN else _text(page)
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> "
            b"/Contents %d 0 R >>" % (len(objects) + 2),
            b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    body, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O (%s) /U (%s) >>" % (b"o" * 32, b"u" * 32)
    trailer = b"<< /Size %d /Root 1 0 R %s >>" % (len(objects) + 1, lock * password)
    return b"%sxref\n0 %d\n%strailer\n%s\nstartxref\n%d\n%%%%EOF\n" % (
        body,
        len(objects) + 1,
        table,
        trailer,
        len(body),
    )


def _text(page):
    lines = [line for given in page.split("\n") for line in textwrap.wrap(given, 100, break_on_hyphens=False)]
    shown = b" ".join(b"<%s> '" % line.encode("cp1252", "replace").hex().encode() for line in lines)
    return b"BT /F 9 Tf 11 TL 40 760 Td %s ET" % shown


def at(x, y, text, size=10, style=""):
    """In Courier, each character is 0.6 of the size wide."""
    return f"q {style} BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET Q "


def drawn(*pages, entries="", form="", font="Courier"):
    """Without a table of offsets, which PDFium rebuilds. Each page gets the `entries`, and draws `form` by `/X Do`."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>",
    ]
    resources = f"/Font << /F 3 0 R >> /XObject << /X {4 + 2 * len(pages)} 0 R >> /ExtGState << /Half << /ca 0.4 >> >>"
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Resources << {resources} >> /Contents {len(objects) + 2} 0 R {entries} >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    objects.append(f"<< /Subtype /Form /BBox [0 0 612 792] /Length {len(form)} >>\nstream\n{form}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()
