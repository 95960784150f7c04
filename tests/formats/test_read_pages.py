"""Web pages, Word documents and PDFs lose no text."""

import io
import zipfile

import docx
import pytest

from mingshi import MingshiError, MingshiWarning
from mingshi.formats import Tally, read_documents

PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q "
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATIONS}"'
)


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        tally = Tally()
        bodies = [each.body for each in read_documents(tmp_path / name, tally=tally)]
        return "".join(bodies), " ".join(tally.problems)

    return read


def pdf_of(*pages):
    """Return a PDF whose pages draw these content streams, with a standard Chinese font."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F {font}>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def lines(*texts):
    shown = " ".join(f"<{text.encode('utf-16-be').hex()}>'" for text in texts)
    return f"BT /F 12 Tf 20 TL 50 700 Td {shown} ET"


def word_of(body, **parts):
    """Each part is a kind of relation, with a file's name and content. Its id is its kind."""

    def relations(targets):
        each = (
            f'<Relationship Id="{k}" Type="{RELATIONS}/{k}" Target="{v}"/>'
            for k, v in targets.items()
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", relations({"officeDocument": "/word/main.xml"}))
        archive.writestr(
            "word/main.xml", f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"
        )
        archive.writestr("word/_rels/main.xml.rels", relations({k: v[0] for k, v in parts.items()}))
        for name, content in parts.values():
            archive.writestr(f"word/{name}", content)
    return stream.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_a_short_web_page_loses_its_menus_and_keeps_its_headline(read):
    page = (
        '<html><head><meta charset="gb2312"></head><body><div class="nav"><a href="/">首页</a>'
        '</div><h1>战报</h1><div class="content">球队的前锋<b>陈</b>立舟攻入两球，'
        "帮助主队获胜。</div><footer>版权所有</footer></body></html>"
    )
    assert read("a.html", page.encode("gbk")) == (
        "战报\n球队的前锋陈立舟攻入两球，帮助主队获胜。",
        "",
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<figure><img src=a.jpg><figcaption>图为顾南枝</figcaption></figure>", "图为顾南枝"),
        ("<ul><li><a href=1>顾南枝</a><li><a href=2>沈听澜</a></ul>", "顾南枝\n沈听澜"),
        ("</article><div>撰稿：顾南枝</div>", "撰稿：顾南枝"),
        ("</article><article><h2>又讯</h2><p>顾南枝到场", "又讯\n顾南枝到场"),
        ("</article></body></html><p>顾南枝", "顾南枝"),
        ('<div class="has-sidebar">顾南枝<a href=1>说</a></div><script>var a</script>', "顾南枝说"),
        ("<ruby>顾<rp>(<rt>gù</rt></ruby>南<!-- x -->枝", "顾南枝"),
        ("<table><tr><td>顾南枝<td>导演<tr><td>沈听澜</table>", "顾南枝\t导演\n沈听澜"),
        (
            '<ul class="related"><li><a href=1>顾南枝</a></ul><nav><a href=2>下页</a></nav>',
            "顾南枝",
        ),
        ("<form><pre>顾南枝\n导演</pre></form>", "顾南枝\n导演"),
        ("<div>" * 400 + "顾南枝", "顾南枝"),
    ],
    ids=range(11),
)
def test_a_web_page_keeps_all_its_text(read, markup, text):
    page = f"<html><title>公示_青澜网</title><body><article><h1>公示</h1><p>名单如下。</p>{markup}"
    assert read("a.html", page) == (f"公示\n名单如下。\n{text}", "")


def test_word_paragraphs_tables_and_headers_come_in_order(read):
    word = docx.Document()
    word.add_paragraph("前锋陈").add_run("立舟\t进球").bold = True
    word.add_table(1, 1).cell(0, 0).text = "顾南枝"
    word.add_paragraph("完").paragraph_format.tab_stops.add_tab_stop(100)
    word.sections[0].header.paragraphs[0].text = "青澜晚报"
    word.sections[0].footer.paragraphs[0].text = "- 1 -"
    word.save(stream := io.BytesIO())
    assert read("a.docx", stream.getvalue()) == ("前锋陈立舟\t进球\n顾南枝\n完\n青澜晚报", "")


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (
            f"<w:r><w:ruby><w:rt>{run('nán')}</w:rt><w:rubyBase>{run('南')}</w:rubyBase></w:ruby></w:r>",
            "顾南枝",
        ),
        (f"<w:moveFrom>{run('导演')}</w:moveFrom><w:moveTo>{run('南')}</w:moveTo>", "顾南枝"),
        (
            f"<w:del><w:r><w:br/><w:delText>北</w:delText></w:r></w:del><w:ins>{run('南')}</w:ins>",
            "顾南枝",
        ),
        ("<w:r><w:cr/></w:r>", "顾\n枝"),
    ],
    ids=["pinyin", "moved", "deleted", "cr"],
)
def test_word_is_read_as_it_is_shown(read, middle, text):
    assert read("a.docx", word_of(f"<w:p>{run('顾')}{middle}{run('枝')}</w:p>")) == (text, "")


@pytest.mark.parametrize(
    "chunk",
    [
        ("a.html", "<p>导演顾南枝</p>"),
        ("a.txt", "导演顾南枝".encode("utf-16")),
        ("a.docx", word_of(f"<w:p>{run('导演顾南枝')}</w:p>")),
        (
            "a.mht",
            "MIME-Version: 1.0\nContent-Type: text/html\n"
            "Content-Transfer-Encoding: quoted-printable\n\n"
            + "".join(f"={byte:02X}" for byte in "<p>导演顾南枝</p>".encode()),
        ),
    ],
    ids=lambda chunk: chunk[0],
)
def test_embedded_chunks_and_footnotes_are_read(read, chunk):
    body = f'<w:p>{run("名单")}</w:p><w:altChunk r:id="aFChunk"/><w:p>{run("完")}</w:p>'
    notes = "notes.xml", f"<w:footnotes {NAMESPACES}><w:p>{run('沈听澜注')}</w:p></w:footnotes>"
    content = word_of(body, aFChunk=chunk, footnotes=notes)
    assert read("a.docx", content) == ("名单\n导演顾南枝\n完\n沈听澜注", "")


def test_an_embedded_workbook_is_reported(read):
    text, problem = read("a.docx", word_of(f"<w:p>{run('见附表')}</w:p>", package=("表.xlsx", "")))
    assert text == "见附表"
    assert "without the embedded 表.xlsx" in problem


@pytest.mark.parametrize("name", ["a.doc", "a.wps", "a.rtf", "a.docx"])
def test_a_word_file_is_told_by_its_content(read, name):
    assert read(name, word_of(f"<w:p>{run('顾南枝')}</w:p>")) == ("顾南枝", "")
    assert read(name, "<html><p>顾南枝") == ("顾南枝", "")
    for old in (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"{\\rtf1 <html>}"):
        assert "save it as .docx" in read(name, old)[1]


def test_pdf_text_is_read_and_scans_are_reported(read):
    drawn = "0 0 9 9 re f"
    stamped, recognised = PICTURE + lines("扫描件", "3"), PICTURE + "3 Tr " + lines("完")
    text, problem = read(
        "mixed.pdf", pdf_of(lines("前锋陈立", "舟进球"), drawn, stamped, recognised, "")
    )
    assert text == "前锋陈立\n舟进球\n扫描件\n完"
    assert "without page 2, 3: " in problem
    assert "OCR" in read("stamped.pdf", pdf_of(stamped))[1]
    assert "has no text layer" in read("scan.pdf", pdf_of(drawn))[1]
    assert "is not a readable PDF" in read("x.pdf", "x")[1]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "第{}页，共2页", "Page {} of 2", "{}/2"])
def test_a_sentence_runs_on_across_pdf_pages(read, footer):
    head, foot = "听澜公司年报", "联系人沈听澜"
    pages = (
        lines(head, body, foot, footer.format(n)) for n, body in ((1, "前锋陈立"), (2, "舟进球"))
    )
    assert read("a.pdf", pdf_of(*pages)) == (f"{head}\n前锋陈立\n舟进球\n{foot}", "")


def test_a_scan_in_a_folder_is_reported(tmp_path):
    (tmp_path / "a.txt").write_text("顾南枝", "utf-8")
    (tmp_path / "b.TIF").write_bytes(b"II*\0")
    tally = Tally()
    assert len(list(read_documents(tmp_path, tally=tally))) == 1
    assert "run OCR" in tally.problems[0]
    with pytest.warns(MingshiWarning, match="run OCR"):
        list(read_documents(tmp_path))


def test_entities_in_word_are_refused(tmp_path):
    notes = "notes.xml", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'.encode("utf-16")
    (tmp_path / "a.docx").write_bytes(word_of("", footnotes=notes))
    with pytest.raises(MingshiError, match="declares XML entities"):
        list(read_documents(tmp_path))


def test_a_caption_that_only_a_picture_has_is_read_once(tmp_path):
    pictures = '<img alt="局长龚树声作报告"><img alt="二维码"><img alt="会议在赣州召开">'
    (tmp_path / "a.html").write_text(f"<p>会议在赣州召开。</p>{pictures}", "utf-8")
    (document,) = read_documents(tmp_path / "a.html")
    assert document.text == "会议在赣州召开。\n局长龚树声作报告"
