// A key presses the button or link that shows it. The page works without this script.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || leaving) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toUpperCase())}"]`);
  // One page takes one key, so that a second press cannot overrule the first.
  leaving = Boolean(target);
  target?.click();
});

const text = document.querySelector(".text");
const mention = text?.querySelector(".mention");
if (mention) text.scrollTop = mention.offsetTop - text.clientHeight / 2;
