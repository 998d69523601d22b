// The list of workloads, and one workload's own page.

/** Worst first, each with its mark in a cell and its word. */
const VERDICTS = {
  blocked: ["✕", "blocked"],
  evicted: ["!", "evicted"],
  short: ["", "too few"],
  unknown: ["?", "unknown"],
  nodeless: ["", "no nodes"],
  schedules: ["✓", "schedules"],
  stays: ["✓", "stays"],
};
const RANKS = Object.keys(VERDICTS);
const MOST_POOLS_NAMED = 4;

const badge = (verdict) => el(`span.badge.${verdict}`, VERDICTS[verdict][1]);
const isOpen = ([verdict]) => verdict === "schedules" || verdict === "stays";
const alike = (verdict) => (verdict === "stays" ? "schedules" : verdict);
const workloadLink = ({ id, title }) =>
  id ? linkTo("workloads", { ...state.filters, workload: id }, title) : title;
const poolLink = ({ pool, title }) =>
  pool ? linkTo("pools", { ...state.filters, id: pool.id }, title) : title;
const workloadHeading = (workload) =>
  el(
    "th",
    { scope: "row" },
    workloadLink(workload),
    el("small", workload.detail || workload.source?.[0]),
  );

/** The workloads that the filters let through. With a pool, the verdict is the one on that pool. */
function chosenWorkloads(data) {
  const names = ["cluster", "namespace", "pool", "verdict", "cause"];
  const [cluster, namespace, pool, verdict, cause] = names.map((name) => state.get(name));
  const words = wordsOf(state.get("name"));
  const hasVerdict = (workload) => {
    if (!pool) return !verdict || verdict === workload.verdict;
    const cells = chosenColumns(workload.cluster).map((column) => workload.cell(column)?.[0]);
    return cells.some((cell) => !verdict || verdict === alike(cell));
  };
  return (data.causes.get(cause)?.workloads ?? data.workloads).filter(
    (workload) =>
      (!cluster || cluster === workload.cluster.title) &&
      (!namespace || namespace === workload.namespace) &&
      words.every((word) => workload.text.includes(word)) &&
      hasVerdict(workload),
  );
}

function chosenColumns(cluster) {
  const pool = state.get("pool");
  return pool ? (cluster.columnsNamed.get(pool) ?? []) : cluster.columns;
}

function workloadsView(section, data) {
  const results = section.querySelector(".results");
  return () => {
    const one = data.workloads.find((workload) => workload.id === state.get("workload"));
    if (one) return fill(results, workloadPage(one, data)) && { single: true };
    const chosen = chosenWorkloads(data);
    fill(results, workloadList(chosen, data));
    const lost = state.get("workload") && "The workload in the link is not in this audit.";
    return { shown: chosen.length, total: data.workloads.length, noun: "workload", lost };
  };
}

function workloadList(chosen, data) {
  const [workloads, pages] = paged(chosen);
  const several = data.clusters.length > 1;
  const rows = workloads.map((workload) =>
    [
      workloadHeading(workload),
      several && el("td", workload.cluster.title),
      el("td", badge(workload.verdict)),
      el("td", poolsOf(workload)),
      el("td", workload.replicas),
      el("td", workload.drain === "blocked" ? badge("blocked") : el("span.muted", workload.drain)),
    ].filter(Boolean),
  );
  const headings = ["Workload", several && "Cluster", "Verdict", "Pools", "Replicas", "Drain"];
  return [rows.length && table(headings.filter(Boolean), rows), pages];
}

function poolsOf(workload) {
  const { columns } = workload.cluster;
  if (workload.closest) return ["None known. The closest is ", closestLink(workload), "."];
  const sure = columns.filter((column) => isOpen(workload.cell(column) ?? []));
  const unsure = columns.filter((column) => workload.cell(column)?.[0] === "unknown");
  const named = sure.length ? sure : unsure;
  const more = named.length - MOST_POOLS_NAMED;
  return [
    !sure.length && unsure.length && "Perhaps ",
    joined(named.slice(0, MOST_POOLS_NAMED).map(poolLink)),
    more > 0 && ` and ${number(more)} more`,
    sure.length && unsure.length && el("small", `and perhaps ${counted(unsure.length, "other")}`),
  ];
}

const closestLink = ({ cluster, closestColumn, closest }) =>
  poolLink({ pool: cluster.columns[closestColumn]?.pool, title: closest });

function workloadPage(workload, data) {
  const causes = [...new Set(workload.findings.map((id) => data.causes.get(id)))].filter(Boolean);
  const finding = ({ element, severity, message }) =>
    el(
      "p",
      el(`span.badge.${severity}`, severity),
      " ",
      linkTo("findings", { at: element.id }, message),
    );
  const said = workload.facts.map(([label, texts, snippet]) => [
    label === "Eviction" ? "Drain" : label,
    lines(texts),
    snippet.some(Boolean) && el("pre.snippet", snippet.join("\n")),
  ]);
  const [first, rest] = [said.filter(isKeyFact), said.filter((fact) => !isKeyFact(fact))];
  return [
    el("p.back", linkTo("workloads", state.filters, "← Back to the list")),
    el("h3.subject", workload.title, " ", badge(workload.verdict), el("small", workload.detail)),
    facts([
      ["Source", source(workload.source)],
      ["Cluster", workload.cluster.name],
      ...first,
      ["Findings", causes.map(finding)],
    ]),
    verdictTable(workload),
    rest.length && facts(rest),
  ];
}

const isKeyFact = ([label]) => !["Selects", "Tolerates"].includes(label);

/** Pools that fare alike share a row. Open ones come first, then the closest. */
function verdictTable(workload) {
  const columns = workload.cluster.columns.filter((column) => workload.cell(column));
  if (!columns.length) {
    const remedy =
      document.getElementById("coverage") &&
      linkTo("coverage", { kind: "no-nodes" }, "See how to give them");
    return el("p.empty", "No nodes are known, so it was judged without them. ", remedy);
  }
  const isClosest = (column) => column.index === workload.closestColumn;
  const rank = ([cell, columns]) => -RANKS.indexOf(cell[0]) - columns.some(isClosest) / 2;
  const groups = [...group(columns, workload.cell)].sort((a, b) => rank(a) - rank(b));
  const named = (column) => el("span", poolLink(column), isClosest(column) && " (closest)");
  const rows = groups.map(([[verdict, reasons], columns]) => [
    el("th", { scope: "row" }, joined(columns.map(named))),
    el("td", badge(verdict)),
    el("td", lines(reasons)),
  ]);
  return table(["Pools", "Verdict", "Reasons"], rows);
}
