const one = (selector) => document.querySelector(selector);
const { words, documents, people } = JSON.parse(one("#data").textContent);
const language = navigator.languages.map((code) => code.slice(0, 2)).find((code) => code in words) ?? "en";
const t = words[language];
const PAGE = 100;

// Strings become text nodes, so nothing from a document is ever read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat().filter((child) => child));
  return element;
}

function linkTo(number, ...children) {
  const link = make("a", "", ...children);
  link.href = `#${encodeURIComponent(people[number].id)}`;
  return link;
}

const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? t.document : t.documents}`;
const between = (first, last) => (first === last ? first : `${first} – ${last}`);
const source = (number) => documents[number].slice(0, 2).reverse().filter(Boolean).join(" · ");

function marked(sentence, strings) {
  const found = strings.filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = found.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return sentence.split(new RegExp(`(${pattern})`)).map((piece, at) => (at % 2 ? make("mark", "", piece) : piece));
}

function quoted([, value, doc, sentence]) {
  return make("small", "quote", "“", marked(sentence, [value]), `” — ${source(doc)}`);
}

function bars(person) {
  const dates = person.sources.map(([doc]) => documents[doc][2]).filter(Boolean);
  const month = (date) => 12 * Number(date.split("-")[0]) + Number(date.split("-")[1] ?? 1) - 1;
  const [first, last] = [month(dates[0] ?? "0"), month(dates.at(-1) ?? "0")];
  if (dates.length < 5 || last - first < 2) return null;
  const step = Math.ceil((last - first + 1) / 60);
  const counts = new Array(Math.floor((last - first) / step) + 1).fill(0);
  for (const date of dates) counts[Math.floor((month(date) - first) / step)] += 1;
  const most = Math.max(...counts);
  const chart = make("div", "bars", counts.map(() => make("span", "")));
  counts.forEach((count, at) => {
    const start = first + at * step;
    chart.children[at].style.height = `${count && Math.max((100 * count) / most, 5)}%`;
    chart.children[at].title = `${Math.floor(start / 12)}-${String((start % 12) + 1).padStart(2, "0")}: ${count}`;
  });
  return chart;
}

function timeline(person) {
  const posts = person.facts.filter((fact) => fact[0] === "post" && fact[4]);
  const events = [
    ...posts.map((fact) => [fact[4], make("li", "post", make("time", "", fact[4]), make("b", "", fact[1]))]),
    ...person.sources.map(([doc, sentence]) => [
      documents[doc][2],
      make("li", "", make("time", "", documents[doc][2] || t.undated), make("small", "", source(doc)),
        make("p", "", marked(sentence, person.names))),
    ]),
  ];
  events.sort(([a], [b]) => !a - !b || (a < b ? -1 : a > b ? 1 : 0));
  return make("ol", "timeline", events.map(([, item]) => item));
}

function section(title, rows) {
  const list = make("dl", "", rows.flatMap(([term, ...value]) => [make("dt", "", term), make("dd", "", ...value)]));
  return rows.length ? [title && make("h3", "", title), list] : [];
}

function profile(person) {
  const [level, ...basis] = person.grouping;
  const other = (number) => linkTo(number, people[number].names[0]);
  const rival = (number) => make("p", "", other(number), make("small", "", `${people[number].about} · ${counted(people[number].count)}`));
  const back = make("a", "back", `← ${t.back}`);
  back.href = "#";
  const facts = (posts) => person.facts.filter((fact) => (fact[0] === "post") === posts);
  return [
    back,
    make("h2", "", person.names[0], " ", person.listed && make("span", "badge", t.in_list)),
    make("p", "", person.about),
    make("small", "", [person.id, counted(person.count), between(...person.dates)].filter(Boolean).join(" · ")),
    ...section("", [
      person.names.length > 1 && [t.aliases, person.names.slice(1).join("、")],
      [t.grouping, make("span", `badge ${level}`, t[level]), make("small", "", basis.map((each) => t[each]).join(" · "))],
      person.same.length && [t.same, person.same.map(rival)],
      person.associates.length && [t.associates, person.associates.map(other)],
    ].filter(Boolean)),
    ...section(t.particulars, facts(false).map((fact) => [t[fact[0]], make("b", "", fact[1]), quoted(fact)])),
    ...section(t.posts, facts(true).map((fact) => [between(fact[4], fact[5]) || t.undated, make("b", "", fact[1]), quoted(fact)])),
    make("h3", "", t.timeline),
    person.sources.length < person.count && make("small", "", t.sampled),
    bars(person),
    timeline(person),
  ].filter(Boolean);
}

const numbers = new Map(people.map((person, number) => [`#${encodeURIComponent(person.id)}`, number]));
const searched = people.map((person) => [...person.names, person.about, ...person.facts.map((fact) => fact[1])].join("\n").toLowerCase());
let shown = PAGE;

function list() {
  const typed = one("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = [...people.keys()].filter((number) => typed.every((word) => searched[number].includes(word)));
  const named = (number) => people[number].names.some((name) => name.toLowerCase().includes(typed[0] ?? ""));
  const ranked = [...found.filter(named), ...found.filter((number) => !named(number))];
  const links = ranked.slice(0, shown).map((number) => {
    const { names, count, about } = people[number];
    return linkTo(number, make("b", "", names[0], " ", make("small", "", names.slice(1, 3).join("、"))),
      make("small", "", String(count)), make("small", "about", about));
  });
  const more = make("button", "", `${t.more} (${(found.length - shown).toLocaleString("en")})`);
  more.addEventListener("click", () => {
    shown *= 2;
    list();
  });
  one("#list").replaceChildren(...links, found.length > shown ? more : found.length ? "" : make("p", "", t.nobody));
  markChosen();
}

function markChosen() {
  for (const link of one("#list").querySelectorAll("a")) {
    link.ariaCurrent = numbers.get(link.hash) === (numbers.get(location.hash) ?? 0) ? "true" : null;
  }
}

function choose() {
  const person = people[numbers.get(location.hash) ?? 0];
  document.body.classList.toggle("chosen", numbers.has(location.hash));
  one("#profile").replaceChildren(...(person ? profile(person) : []));
  one("#profile").scrollTop = 0;
  markChosen();
}

document.documentElement.lang = language;
one("#title").textContent = t.title;
one("#totals").textContent = `${people.length.toLocaleString("en")} ${t.people} · ${counted(documents.length)}`;
one("#search").placeholder = one("#search").ariaLabel = t.search;
one("#search").addEventListener("input", () => {
  shown = PAGE;
  list();
});
addEventListener("hashchange", choose);
list();
choose();
