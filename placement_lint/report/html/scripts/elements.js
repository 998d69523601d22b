// Builds elements. Text is only ever added as text, so nothing from a manifest becomes markup.

/** `el("td.blocked", {title}, "text", child)`. Lists are flattened, and what is falsy dropped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

const all = (root, selector) => [...root.querySelectorAll(selector)];
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
const joined = (items) => items.flatMap((item, index) => (index ? [", ", item] : [item]));

function source([text, url]) {
  return url ? el("a", { href: url }, el("code", text)) : el("code", text);
}

/** On a narrow screen each row is a block, and each cell is labelled with its heading. */
function table(headings, rows) {
  for (const cells of rows) {
    cells.forEach((cell, index) => index && (cell.dataset.label = headings[index]));
  }
  const head = el(
    "thead",
    el(
      "tr",
      headings.map((heading) => el("th", heading)),
    ),
  );
  return el(
    "table.panel.stacks",
    head,
    el(
      "tbody",
      rows.map((cells) => el("tr", cells)),
    ),
  );
}

function facts(entries) {
  const known = entries.filter(([, ...values]) => values.flat().some(Boolean));
  return el(
    "dl.panel.facts",
    known.map(([term, ...values]) => [el("dt", term), el("dd", values)]),
  );
}

const lines = (texts) => texts.map((text) => el("p", text));

function group(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
