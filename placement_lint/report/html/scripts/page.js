// Reads the data, and keeps the screen and the address in step.

/** Each makes the function that draws its section from the address. */
const VIEWS = {
  findings: findingsView,
  coverage: coverageView,
  workloads: workloadsView,
  pools: poolsView,
  matrix: matrixView,
};

async function unpacked(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const bytes = Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
}

/** Turns the numbers by which the parts refer to each other into references. */
function linked({ clusters, outcomes, rows }) {
  clusters.forEach((cluster, index) => {
    cluster.index = index;
    cluster.title = cluster.name || (clusters.length > 1 ? "no known cluster" : "this tree");
    cluster.columns.forEach((column, index) =>
      Object.assign(column, { index, pool: cluster.pools[column.pool] }),
    );
    cluster.columnsNamed = group(cluster.columns, (column) => column.pool?.name ?? column.title);
    for (const pool of cluster.pools) {
      const text = [pool.name, pool.kind, pool.source[0], ...pool.labels, ...pool.taints].join(" ");
      Object.assign(pool, { cluster, text: text.toLowerCase() });
    }
    for (const workload of cluster.workloads) {
      const text = [workload.title, workload.detail, workload.rendering, workload.source[0]].join(
        " ",
      );
      const cell = (column) => outcomes[rows[workload.row][column.index]];
      Object.assign(workload, { cluster, cell, text: text.toLowerCase() });
    }
  });
  const workloads = clusters.flatMap((cluster) => cluster.workloads);
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  workloads.sort(
    (a, b) => RANKS.indexOf(a.verdict) - RANKS.indexOf(b.verdict) || byName(a.title, b.title),
  );
  return {
    clusters,
    workloads,
    pools: clusters.flatMap((cluster) => cluster.pools),
    causes: new Map(),
  };
}

/** A chosen cluster narrows the namespaces and pools on offer. What is chosen stays on offer. */
function offerChoices(form, data) {
  const clusters = data.clusters.filter(({ title }) => ["", title].includes(state.get("cluster")));
  const choices = {
    cluster: data.clusters.length > 1 ? data.clusters.map((cluster) => cluster.title) : [],
    namespace: clusters.flatMap(({ workloads }) => workloads.map((each) => each.namespace)).sort(),
    pool: clusters.flatMap((cluster) => [...cluster.columnsNamed.keys()]).sort(),
    verdict: RANKS.filter((verdict) => verdict !== "stays"),
  };
  for (const select of all(form, "select")) {
    if (choices[select.name] && select !== document.activeElement) {
      const values = [...new Set([...choices[select.name], state.get(select.name)])].filter(
        Boolean,
      );
      const text = (value) => (select.name === "verdict" && VERDICTS[value]?.[1]) || value;
      fill(
        select,
        select.options[0],
        values.map((value) => new Option(text(value), value)),
      );
    }
    select.hidden = select.length === 1;
  }
}

class View {
  constructor(section, data) {
    this.section = section;
    this.data = data;
    this.tab = document.querySelector(`nav a[href="#${section.id}"]`);
    this.form = section.querySelector(".filters");
    this.drawResults = VIEWS[section.id]?.(section, data) ?? (() => ({}));
    section.querySelector("h2").tabIndex = -1;
    if (!this.form) return;
    this.controls = all(this.form, "[name]");
    this.remark = el("p.empty", { role: "status" });
    this.form.after(this.remark);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target }) =>
      this.filter({ [target.name]: target.value }),
    );
    this.form.addEventListener("reset", (event) => {
      event.preventDefault();
      this.filter(Object.fromEntries(this.filterNames.map((name) => [name, ""])));
      this.controls[0].focus({ preventScroll: true });
    });
  }

  get filterNames() {
    return [...this.controls.map((control) => control.name), "cause"];
  }

  filter(changes) {
    state.change({ ...changes, ...PASSING });
    this.draw();
    scrollBy(0, Math.min(this.section.getBoundingClientRect().top, 0));
  }

  draw() {
    const { shown, total, noun, single, lost, target } = this.drawResults();
    this.single = single;
    if (!this.form) return null;
    offerChoices(this.form, this.data);
    for (const control of this.controls) control.value = state.get(control.name);
    this.form.hidden = single || !total;
    this.form.querySelector("button").hidden = !this.filterNames.some((name) => state.get(name));
    this.form.querySelector("output").value = single
      ? ""
      : `${number(shown)} of ${counted(total, noun)}`;
    const none = total ? `No ${noun} matches the filters.` : `No ${noun}s are known.`;
    this.remark.textContent = lost || (single || shown ? "" : none);
    return target;
  }
}

async function start() {
  const data = linked(await unpacked(document.getElementById("placements").textContent));
  const views = all(document, "nav a").map(
    (tab) => new View(document.querySelector(tab.hash), data),
  );
  let current;

  const show = () => {
    current = views.find((view) => view.section.id === state.view) ?? views[0];
    state.view = current.section.id;
    const target = current.draw();
    for (const view of views) {
      view.section.hidden = view !== current && (!state.whole || Boolean(current.single));
      if (view !== current && !view.section.hidden) view.draw();
      view.tab.ariaCurrent = view === current ? "page" : null;
    }
    return target;
  };

  // After a link the page starts at what was linked; after Back, the browser knows where it was.
  let followed = true;
  const arrive = (event) => {
    state.read();
    const target = show();
    if (followed && target) {
      target.scrollIntoView({ block: "center" });
      target.querySelector("summary").focus({ preventScroll: true });
    } else if (followed) {
      // On a phone the header would fill the screen.
      scrollTo(0, narrow.matches && current.single ? current.section.offsetTop : 0);
      if (event) current.section.querySelector("h2").focus({ preventScroll: true });
    }
    followed = false;
  };
  const printing = (whole) => {
    state.whole = whole;
    show();
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    const view = views.find((view) => view.tab === link);
    if (view) link.href = addressOf(view.section.id, state.filters);
    if (link) followed = true;
  });
  addEventListener("hashchange", arrive);
  addEventListener("beforeprint", () => printing(true));
  addEventListener("afterprint", () => printing(false));
  matchMedia("print").addEventListener("change", (event) => printing(event.matches));
  narrow.addEventListener("change", show);
  state.whole = matchMedia("print").matches;
  document.body.dataset.ready = "";
  arrive();
}

start();
