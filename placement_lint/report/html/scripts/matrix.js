// Workloads against pools, a table for each cluster. On a narrow screen, the list stands in.

const MOST_COLUMNS_WITH_REASONS = 5;
const MOST_LEVEL_HEADINGS = 10;
const MOST_CELLS_ON_A_PAGE = 5_000;
const MOST_CELLS_PRINTED_UNASKED = 5_000;
const narrow = matchMedia("screen and (max-width: 48rem)");

function matrixView(section, data) {
  const results = section.querySelector(".results");
  results.addEventListener("click", (event) =>
    event.target.closest(".matrix td")?.parentElement.querySelector("a").click(),
  );
  return () => {
    const chosen = chosenWorkloads(data);
    const size = chosen.reduce((sum, { cluster }) => sum + chosenColumns(cluster).length, 0);
    if (state.whole && state.view !== "matrix" && size > MOST_CELLS_PRINTED_UNASKED) {
      fill(results, el("p.empty", "The matrix is large, and is printed only from its own view."));
    } else {
      fill(
        results,
        narrow.matches && !state.whole ? workloadList(chosen, data) : matrices(chosen, data),
      );
    }
    return { shown: chosen.length, total: data.workloads.length, noun: "workload" };
  };
}

function matrices(chosen, data) {
  const judged = chosen.filter((workload) => workload.verdict !== "nodeless");
  const widest = judged.reduce(
    (most, { cluster }) => Math.max(most, chosenColumns(cluster).length),
    1,
  );
  const size = Math.min(PAGE_SIZE, Math.ceil(MOST_CELLS_ON_A_PAGE / widest));
  const [workloads, pages] = paged(
    judged.sort((a, b) => a.cluster.index - b.cluster.index),
    size,
  );
  const tables = [...group(workloads, (workload) => workload.cluster)].map(([cluster, rows]) => [
    data.clusters.length > 1 && el("h3", cluster.title),
    sheets(chosenColumns(cluster)).map((columns) => matrix(cluster, columns, rows)),
  ]);
  const nodeless = chosen.length - judged.length;
  const others = linkTo("workloads", { verdict: "nodeless" }, counted(nodeless, "workload"));
  return [
    judged.length && legend(),
    tables,
    pages,
    nodeless && el("p.empty", "No nodes are known for ", others, "."),
  ];
}

/** Paper gets several narrow tables: upright headings would make Chromium shrink every page. */
function sheets(columns) {
  if (!state.whole) return [columns];
  return [
    ...group(columns, (column) =>
      Math.floor(columns.indexOf(column) / MOST_LEVEL_HEADINGS),
    ).values(),
  ];
}

function legend() {
  const item = (tone, mark, text) =>
    el("li", el(`span.key.${tone}`, { "aria-hidden": true }, mark), text);
  const shown = ["schedules", "unknown", "blocked", "evicted"];
  return el(
    "ul.legend",
    { "aria-label": "Legend" },
    shown.map((name) => item(name, ...VERDICTS[name])),
    item("blocked.closest", VERDICTS.blocked[0], "blocked, but the closest"),
    el("li", "Choose a row for every reason."),
  );
}

function matrix(cluster, columns, workloads) {
  const isDense = columns.length > MOST_COLUMNS_WITH_REASONS;
  const heading = (column) =>
    el(
      "th",
      { scope: "col", title: [column.title, column.pool?.source[0]].filter(Boolean).join("\n") },
      el("span", poolLink(column)),
    );
  const row = (workload) => {
    const name = workloadHeading(workload);
    name.append(el("small", workload.replicas));
    return el(
      "tr",
      name,
      columns.map((column) => matrixCell(workload, column, isDense)),
    );
  };
  const head = el("thead", el("tr", el("th", { scope: "col" }, "Workload"), columns.map(heading)));
  const look = columns.length > MOST_LEVEL_HEADINGS ? ".dense" : isDense ? ".brief" : "";
  const grid = el(`table.matrix${look}`, head, el("tbody", workloads.map(row)));
  return el(
    "div.panel.scroll",
    { tabindex: 0, role: "group", "aria-label": `Matrix of ${cluster.title}` },
    grid,
  );
}

function matrixCell(workload, column, isDense) {
  const [verdict, reasons] = workload.cell(column);
  const [mark, word] = VERDICTS[verdict];
  const isClosest = column.index === workload.closestColumn;
  const said = isClosest ? `${word}, closest` : word;
  const cell = document.createElement("td");
  cell.className = isClosest ? `${verdict} closest` : verdict;
  if (!isDense) return fill(cell, el("b", `${mark} ${said}`), lines(reasons));
  cell.textContent = mark;
  cell.title = [`${column.title}: ${said}`, ...reasons].join("\n");
  return cell;
}
