// A key presses the button or link that shows it. The pages work without this script.

// A press that comes this soon after the same one is a bounce: the new row has not been read.
const BOUNCE_MS = 500;
const shown = Date.now();
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

function bounced(press) {
  const [last, at] = JSON.parse(sessionStorage.getItem("press") ?? "[]");
  sessionStorage.setItem("press", JSON.stringify([press, Date.now()]));
  // The page may have been slow to come, so the time counts from then too.
  return press === last && Date.now() - Math.max(at, shown) < BOUNCE_MS;
}

// An input method hides the letter, but not which key it was.
function keyOf(event) {
  const letter = event.key.normalize("NFKC").toUpperCase();
  return /^\w$/.test(letter) ? letter : event.code.replace(/^(Key|Digit|Numpad)/, "");
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    const done = event.key === "Escape" || (event.key === "Enter" && event.target.closest("#ruling"));
    if (done && !event.isComposing) event.target.blur();
    return;
  }
  const key = keyOf(event);
  const target = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input:not([type=checkbox])")) return target.focus();
  const bounce = target.matches("button") && bounced(key);
  if (!bounce && !event.repeat && !leaving) target.click();
});

addEventListener("click", (event) => {
  const byMouse = event.detail > 0 && event.target.closest("form[method=post] button");
  if (byMouse && bounced(`${event.clientX >> 3},${event.clientY >> 3}`)) event.preventDefault();
});

// One page sends one form, so that a second press cannot overrule the first.
addEventListener("submit", (event) => {
  if (leaving) event.preventDefault();
  leaving = true;
});

for (const box of document.querySelectorAll("[data-limit]")) {
  box.addEventListener("input", () => {
    box.setCustomValidity([...box.value].length > box.dataset.limit ? box.dataset.tooLong : "");
  });
}

const text = document.querySelector(".text");
const mention = text?.querySelector(".mention");
if (mention) text.scrollTop = mention.offsetTop - text.clientHeight / 2;
