// Shows a placeholder such as [EMAIL_kqzmbtdfgh] as a quiet tag, so that the sentence around it reads on.
import { element } from "/static/keys.js";

const PLACEHOLDER = /\[([A-Z][A-Z0-9_]*)_([b-v]{10})\]/;

export function markPlaceholders(root) {
  for (const holder of root.querySelectorAll("[data-masked]")) {
    const [first, ...rest] = holder.textContent.split(PLACEHOLDER);
    if (!rest.length) continue;
    holder.replaceChildren(first);
    for (let at = 0; at < rest.length; at += 3) {
      const [kind, code, after] = rest.slice(at, at + 3);
      const tag = element("span", `${kind.toLowerCase().replaceAll("_", " ")} `, element("small", code.slice(0, 4)));
      Object.assign(tag, { className: "placeholder", title: `Masked: [${kind}_${code}]` });
      holder.append(tag, after);
    }
  }
}
