const known = navigator.languages.map((code) => code.slice(0, 2)).find((code) => /zh|en/.test(code));
document.documentElement.lang = known ?? "en";

addEventListener("DOMContentLoaded", () => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const filter = one("#filter");
  if (!filter) return;
  const people = all("#index [data-person]");
  const sections = all(".section");

  function show(chosen) {
    const numbers = new Set(chosen.map((person) => person.dataset.person));
    for (const each of all("[data-person]")) each.hidden = !numbers.has(each.dataset.person);
    for (const section of sections) {
      const rows = all("table:not([hidden]) > tbody > tr", section).length;
      section.hidden = !rows;
      section.querySelector("h2 small").textContent = rows.toLocaleString("en");
    }
    one("#nobody").hidden = chosen.length > 0;
    one("#filtered").hidden = chosen.length === people.length;
    one("#filtered b").textContent = filter.value;
  }

  filter.addEventListener("input", () => {
    const typed = filter.value.trim().toLowerCase();
    show(people.filter((person) => person.dataset.title.toLowerCase().includes(typed)));
  });
  one("#everyone").addEventListener("click", () => {
    filter.value = "";
    show(people);
  });
  for (const person of people) {
    person.querySelector("button").addEventListener("click", () => {
      filter.value = person.dataset.title;
      show([person]);
      one("#index").scrollIntoView({ block: "center" });
    });
  }
  for (const section of sections) {
    one(`.totals .${section.id}`).addEventListener("click", () => (section.open = true));
  }
  // A section that the reader folded would be missing from the paper.
  addEventListener("beforeprint", () => all(".section:not(.cleared)").forEach((s) => (s.open = true)));
  one("#controls").hidden = false;
});
