// The list of pools, and one pool's own page.

function poolsView(section, data) {
  const results = section.querySelector(".results");
  return () => {
    const one = data.pools.find((pool) => pool.id === state.get("id"));
    if (one) return fill(results, poolPage(one)) && { single: true };
    const [cluster, words] = [state.get("cluster"), wordsOf(state.get("label"))];
    const chosen = data.pools.filter(
      (pool) =>
        (!cluster || cluster === pool.cluster.title) &&
        words.every((word) => pool.text.includes(word)),
    );
    fill(results, poolList(chosen, data));
    const lost = state.get("id") && "The pool in the link is not in this audit.";
    return { shown: chosen.length, total: data.pools.length, noun: "pool", lost };
  };
}

function poolList(chosen, data) {
  const [pools, pages] = paged(chosen);
  const several = data.clusters.length > 1;
  const rows = pools.map((pool) =>
    [
      el(
        "th",
        { scope: "row" },
        poolLink({ pool, title: pool.name }),
        el("small", pool.kind, hasNamesake(pool) && [" in ", pool.source[0]]),
      ),
      several && el("td", pool.cluster.title),
      el("td", pool.size),
      el("td", codes(pool.taints)),
      el("td", number(pool.dependants.length)),
      el("td", pool.room.filter((room) => room.isAsked && room.resource !== "pods").map(bar)),
    ].filter(Boolean),
  );
  const headings = ["Pool", several && "Cluster", "Size", "Taints", "Dependants", "Their requests"];
  return [rows.length && table(headings.filter(Boolean), rows), pages];
}

const hasNamesake = (pool) =>
  pool.cluster.pools.some((other) => other !== pool && other.name === pool.name);
const codes = (texts) => (texts.length ? texts.map((text) => el("p", el("code", text))) : "none");

function bar({ resource, share, text }) {
  const label = `${resource}: ${text}`;
  const tone = share > 1 ? "blocked" : share > 0.8 ? "unknown" : "schedules";
  const meter = share !== null && el("meter", { value: Math.min(share, 1), "aria-label": label });
  return el(`div.bar.${tone}`, meter, el("span", label));
}

function poolPage(pool) {
  const tenant = (one) => [
    workloadHeading(one),
    el("td", one.replicas === null ? "not known" : number(one.replicas)),
    el("td", one.requests || "none stated"),
  ];
  const remark = pool.estimated ? " The room is estimated from instance types." : "";
  const dependants = new Set(pool.dependants.map(({ id }) => id));
  const columns = pool.cluster.columns.filter((column) => column.pool === pool);
  const best = (workload) => {
    const cells = columns.map(workload.cell).filter(Boolean);
    return (cells.find(isOpen) ?? cells.find(([verdict]) => verdict !== "blocked"))?.[0];
  };
  const others = pool.cluster.workloads.filter(
    (workload) => !dependants.has(workload.id) && best(workload),
  );
  const [shown, pages] = paged(others);
  const other = (workload) => [workloadHeading(workload), el("td", badge(best(workload)))];
  return [
    el("p.back", linkTo("pools", state.filters, "← Back to the list")),
    el("h3.subject", `${pool.kind} ${pool.name}`),
    facts([
      ["Source", source(pool.source)],
      ["Cluster", pool.cluster.name],
      ["Size", pool.size],
      ["Taints", codes(pool.taints)],
      ["Labels", el("div.labels", codes(pool.labels))],
      [
        "Requests",
        pool.room.map(bar),
        pool.room.length &&
          el(
            "small",
            `Those of its dependants, against the pool at its largest, less DaemonSets.${remark}`,
          ),
      ],
    ]),
    el("h3", `Can run nowhere else: ${counted(pool.dependants.length, "workload")}`),
    pool.dependants.length &&
      table(["Workload", "Replicas", "Each pod requests"], pool.dependants.map(tenant)),
    el("h3", `May land here too: ${counted(others.length, "workload")}`),
    others.length && table(["Workload", "Verdict here"], shown.map(other)),
    pages,
  ];
}
