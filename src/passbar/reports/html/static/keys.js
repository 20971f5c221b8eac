// Keys. Call `bindKey`, or give any link, button or field `data-key="x"`: the key then clicks or focuses it.
// Keys are named as in KeyboardEvent.key, and "g r" is one key after another.

const bindings = [];
const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", PageDown: "PgDn", PageUp: "PgUp", " ": "Space" };
const SEQUENCE_MS = 1500;
let pending = { key: "", until: 0 };

// `keys` is a key or a list of them. The latest binding of a key wins. Returns a function that unbinds it.
export function bindKey(keys, help, action, group = "This page") {
  const binding = { keys: [keys].flat(), help, action, group };
  bindings.push(binding);
  return () => bindings.includes(binding) && bindings.splice(bindings.indexOf(binding), 1);
}

function isField(element) {
  return element.matches("textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])");
}

function activeBindings() {
  const declared = [...document.querySelectorAll("[data-key]")].filter((element) => element.checkVisibility());
  return [
    ...bindings,
    ...declared.map((element) => ({
      keys: [element.dataset.key],
      help: element.dataset.keyHelp ?? element.ariaLabel ?? element.textContent.trim(),
      group: element.closest(".top-bar") ? "Everywhere" : "This page",
      action: () => (isField(element) ? element.focus() : element.click()),
    })),
  ];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const altGraph = event.getModifierState("AltGraph");
  if (event.defaultPrevented || event.isComposing || event.metaKey || ((event.ctrlKey || event.altKey) && !altGraph)) return;
  if (document.querySelector("dialog:modal")) return;
  if (isField(target)) return key === "Escape" && (event.preventDefault(), target.blur());
  if ((key === "Enter" || key === " ") && target.matches("a[href], button, summary, input")) return;

  const active = activeBindings();
  const typed = event.timeStamp < pending.until ? `${pending.key} ${key}` : key;
  const binding = active.findLast(({ keys }) => keys.includes(typed));
  const starts = !binding && active.some(({ keys }) => keys.some((one) => one.startsWith(`${typed} `)));
  pending = { key, until: starts ? event.timeStamp + SEQUENCE_MS : 0 };
  if (binding) {
    event.preventDefault();
    binding.action(event);
  }
});

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function keyCaps(key) {
  const parts = key === " " ? [key] : key.split(" ");
  return element("span", ...parts.map((part) => element("kbd", KEY_NAMES[part] ?? part.replace(/^[A-Z]$/, "⇧$&"))));
}

export function showKeys() {
  const groups = Map.groupBy(activeBindings().filter(({ help }) => help), ({ group }) => group);
  const sections = [...groups].map(([group, list]) => {
    const lines = list.flatMap(({ keys, help }) => [element("dt", help), element("dd", ...keys.map(keyCaps))]);
    return element("section", element("h3", group), element("dl", ...lines));
  });
  const dialog = document.getElementById("key-help");
  dialog.querySelector(".key-groups").replaceChildren(...sections);
  dialog.showModal();
}
