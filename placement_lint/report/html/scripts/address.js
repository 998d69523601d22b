// The address holds all that is on the screen: `#findings?severity=error&open=1f2e`.

const PAGE_SIZE = 100;
/** What names one thing or one page, and so is dropped when the view or a filter changes. */
const PASSING = { at: "", workload: "", id: "", page: "" };

const state = {
  view: "",
  parameters: new URLSearchParams(),
  /** Whether the page is being printed, and so has no folds and no pages. */
  whole: false,

  read() {
    const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
    this.view = view;
    this.parameters = new URLSearchParams(query);
  },

  get filters() {
    return { ...Object.fromEntries(this.parameters), ...PASSING };
  },

  get(name) {
    return this.parameters.get(name) ?? "";
  },

  list(name) {
    return this.get(name).split(" ").filter(Boolean);
  },

  /** Changes the address without a step in the history. An empty value is taken out. */
  change(changes) {
    const address = addressOf(this.view, { ...Object.fromEntries(this.parameters), ...changes });
    this.parameters = new URLSearchParams(address.split("?")[1]);
    try {
      history.replaceState(null, "", address);
    } catch {
      // A sandboxed frame has no address to change, and Safari limits how often. The page goes on.
    }
  },
};

function addressOf(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#${view}${`${query}` && "?"}${query}`;
}

const linkTo = (view, parameters, ...children) =>
  el("a", { href: addressOf(view, parameters) }, children);

/** The items on the page that the address names, and links to the pages beside it. */
function paged(items, size = PAGE_SIZE) {
  const last = Math.ceil(items.length / size);
  if (state.whole || last <= 1) return [items, null];
  const page = Math.min(Math.max(parseInt(state.get("page")) || 1, 1), last);
  const turn = (to, text) =>
    to >= 1 &&
    to <= last &&
    linkTo(state.view, { ...Object.fromEntries(state.parameters), page: to }, text);
  const links = [
    turn(page - 1, "← Previous"),
    el("span", `Page ${page} of ${last}`),
    turn(page + 1, "Next →"),
  ];
  return [items.slice((page - 1) * size, page * size), el("p.pages", links)];
}
