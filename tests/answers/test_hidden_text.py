"""What a reader would not see earns nothing."""

import io
import re
import zipfile
from pathlib import Path

import pytest
from answering import documents, marks, statuses

DOCX = "http://schemas.openxmlformats.org"
PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{DOCX}/package/2006/content-types"><Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{DOCX}/package/2006/relationships"><Relationship Id="r" '
    f'Type="{DOCX}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}


def docx(properties, shown="1. ", hidden="16"):
    def run(text, properties=""):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    body = f"<w:p>{run(shown)}{run(hidden, properties)}</w:p><w:p>{run('2. 1:1')}</w:p>"
    document = f'<w:document xmlns:w="{DOCX}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in (PARTS | {"word/document.xml": document}).items():
            archive.writestr(name, text)
    return packed.getvalue()


def odt(properties, shown="1. ", hidden="16"):
    """traffic.odt with other text, of which `hidden` has these properties."""
    packed = io.BytesIO()
    body = f'<text:p>{shown}<text:span text:style-name="T1">{hidden}</text:span></text:p><text:p>2. 1:1</text:p>'
    with zipfile.ZipFile(Path(__file__).parent / "formats/traffic.odt") as old, zipfile.ZipFile(packed, "w") as new:
        content = old.read("content.xml").decode().replace('style:text-position="super 58%"', properties)
        new.writestr("content.xml", re.sub(r"(?s)(?<=<office:text>).*(?=</office:text>)", body, content))
        for name in ("mimetype", "styles.xml", "META-INF/manifest.xml"):
            new.writestr(name, old.read(name))
    return packed.getvalue()


def pdf(operators, ground=""):
    """One page, on which all the text is drawn after `ground`, and the 16 after `operators`."""
    page = (
        f"{ground} BT /F 12 Tf 72 700 Td (1.) Tj 0 -20 Td (2. 1:1) Tj ET BT /F 12 Tf 90 700 Td {operators} (16) Tj ET"
    )
    spot = "/Spot[/Separation/Navy/DeviceRGB<</FunctionType 2/Domain[0 1]/C0[1 1 1]/C1[0 0 .4]/N 1>>]"
    font = f"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/ColorSpace<<{spot}>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}/Contents 4 0 R>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def latex(first, preamble=""):
    return f"\\documentclass{{article}}{preamble}\\begin{{document}}\n1. {first}\n\n2. 1:1\n\\end{{document}}"


def html(first, head=""):
    return f"<html><head>{head}</head><body><ol><li>{first}<li><p>1:1</p></ol></body></html>"


@pytest.mark.parametrize(
    "shown", [docx(""), docx('<w:vanish w:val="0"/>'), odt(""), pdf(""), latex("16"), html("2<sup>4</sup>&nbsp;times")]
)
def test_the_same_documents_earn_points_when_nothing_is_hidden(shown):
    assert statuses(shown) == ("passed", "passed")


# As Google Docs writes them in every run.
SWITCHED_OFF = '<w:b w:val="0"/><w:i w:val="0"/><w:strike w:val="0"/>'
DARK_PAGE = "0 0 612 792 re f"
LEGIBLE = {
    "word-power": docx(f'{SWITCHED_OFF}<w:vertAlign w:val="superscript"/>', "1. 2", "4"),
    "word-power-first": docx(f'<w:vertAlign w:val="superscript"/>{SWITCHED_OFF}', "1. 2", "4"),
    "word-bold-italic-power": docx('<w:b/><w:i/><w:vertAlign w:val="superscript"/>', "1. 2", "4"),
    "word-struck-digit": docx("<w:strike/>", "1. 16", "2"),
    "odt-power": odt('style:text-line-through-style="none" style:text-position="super 58%"', "1. 2", "4"),
    "rtf-power": "{\\rtf1\\ansi 1. 2{\\super\\b0\\strike0\\ulnone 4}\\par 2. 1:1\\par}",
    "pdf-spot-colour": pdf("", "/Spot cs 1 scn"),
    "pdf-white-on-dark": pdf("", f"0.1 g {DARK_PAGE} 1 g"),
    "pdf-white-on-a-spot-colour": pdf("", f"/Spot cs 1 scn {DARK_PAGE} 1 1 1 rg"),
}


@pytest.mark.parametrize("name", LEGIBLE)
def test_a_styled_answer_is_read_as_it_looks(name):
    assert statuses(LEGIBLE[name]) == ("passed", "passed")
    assert documents(LEGIBLE[name])[0].problem == ""


def test_a_page_of_white_on_white_is_not_called_a_scan():
    assert "white" in documents(pdf("", f"1 g {DARK_PAGE}"))[0].problem


HIDDEN = {
    "word-switched-off": docx(f"<w:vanish/>{SWITCHED_OFF}"),
    "pdf-no-ink": pdf("/Spot cs 0 scn"),
    "pdf-white-in-a-white-box": pdf("", f"0 g {DARK_PAGE} 1 g 89 695 30 20 re f"),
    "word": docx("<w:vanish/>"),
    "word-as-a-power": docx("<w:vanish/>", "1. 2", "4"),
    "word-white": docx('<w:color w:val="FFFFFF"/>'),
    "word-tiny": docx('<w:sz w:val="2"/>'),
    "odt": odt('text:display="none"'),
    "odt-white": odt('fo:color="#ffffff"'),
    "pdf-white": pdf("1 g"),
    "pdf-white-rgb": pdf("1 1 1 rg"),
    "pdf-tiny": pdf("/F 1 Tf"),
    "pdf-off-the-page": pdf("900 0 Td"),
    "pdf-not-painted": pdf("3 Tr"),
    "rtf": "{\\rtf1\\ansi 1. {\\v 16}\\par 2. 1:1\\par}",
    "latex-phantom": latex("\\phantom{16}"),
    "latex-white": latex("\\textcolor{white}{16} {\\color{white} 16}"),
    "latex-iffalse": latex("\\iffalse 16 \\fi"),
    "latex-comment": latex("% 16\n\\begin{comment}16\\end{comment}"),
    "latex-macro": latex("\\hide{16}", "\\newcommand{\\hide}[1]{}"),
    "html-style": html('<span style="display: none"><b>16</b></span><!-- 16 -->'),
    "html-attribute": html("<span hidden>16</span><script>16</script>"),
    "html-class": html('<span class="a b">16</span>', "<style>.b { font-size: 0 }</style>"),
    "markdown": '1. <!-- 16 --><span style="color:white">16</span>\n2. 1:1',
}


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_earns_nothing(name):
    first, second = (marked.criterion for marked in marks(HIDDEN[name]).values())
    assert (first.score, "16" in documents(HIDDEN[name])[0].text, second.status) == (0, False, "passed")
