"""A person's profile, in the who's who and on the store's pages."""

from fastapi.testclient import TestClient
from playwright.sync_api import expect

from mingshi import Document, KnowledgeBase, Store, find_people
from mingshi.people.writing import write_people
from mingshi.web.app import create_app

MARKUP = "</script><img src=x onerror=alert(1)>"
ARCHIVE = [
    Document("青溪市教育局局长亓望岫检查了校舍，副市长谷闻笛同行。", "a", MARKUP, "2019-09-01"),
    Document("青溪市财政局局长亓望岫作了预算报告，电话13800138000。", "b", date="2021-06-02"),
    Document("画家郦青崖，原名郦德福，女，1958年4月生，以水墨闻名。", "c"),
]


def test_the_page_finds_a_person_by_any_name_and_shows_their_timeline(page, tmp_path):
    write_people(find_people(ARCHIVE), path := tmp_path / "people.html")
    page.goto(path.as_uri())
    expect(page.locator("h2")).to_have_text("亓望岫")
    expect(page.locator(".timeline .post b")).to_have_text(["青溪市教育局局长", "青溪市财政局局长"])
    expect(page.locator(".timeline")).to_contain_text(MARKUP)
    assert "13800138000" not in path.read_text(encoding="utf-8")
    page.locator("main").get_by_role("link", name="谷闻笛").click()
    expect(page.locator("h2")).to_have_text("谷闻笛")
    page.fill("#search", "德福")
    expect(page.locator("#list a")).to_have_count(1)
    page.click("#list a")
    expect(page.locator("main")).to_contain_text("1958-04")


def test_a_page_with_nobody_opens(page, tmp_path):
    write_people([], path := tmp_path / "people.html")
    page.goto(path.as_uri())
    expect(page.locator("#list")).to_have_text("没有符合的人物。")


def test_a_listed_persons_page_has_their_posts_and_associates(path):
    kb = KnowledgeBase.from_records([{"id": "P1", "name": "亓望岫", "text": "青溪市教育局局长"}])
    (store := Store(path)).add(ARCHIVE[:1], kb, discover=True)
    client = TestClient(create_app(store), "http://127.0.0.1:8000")
    html = client.get("/person", params={"name": "亓望岫", "kind": "entity", "label": "P1"}).text
    profile = html.partition('id="profile"')[2].partition("</section>")[0]
    assert "<b>青溪市教育局局长</b>" in profile
    assert "2019-09-01" in profile
    assert ">谷闻笛</a>" in profile
