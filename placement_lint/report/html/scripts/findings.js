// The findings and the gaps are in the page already, and are only hidden or folded here.

// With more causes than these in view, the rules or the causes start folded.
const MOST_UNDER_OPEN_RULES = 200;
const MOST_OPEN_CAUSES = 8;
const FILE_NAME = /\.(ya?ml|json|tf|tfvars|tpl|gotmpl|jsonnet)(:[\d:]*)?$/;

function findingsView(section, data) {
  const rules = all(section, ".group").map((element) => ({
    element,
    causes: all(element, ".cause").map((cause) => readCause(cause, element.dataset.rule)),
  }));
  const causes = rules.flatMap((rule) => rule.causes);
  const total = causes.reduce((sum, cause) => sum + cause.findings.length, 0);
  for (const cause of causes)
    for (const finding of cause.findings) data.causes.set(finding.id, cause);
  for (const workload of data.workloads) {
    for (const cause of new Set(workload.findings.map((id) => data.causes.get(id)))) {
      cause?.workloads.push(workload);
    }
  }
  causes.forEach(linkWorkloads);
  section.addEventListener("click", rememberFold);

  return () => {
    let shown = 0;
    const accepts = findingFilter();
    for (const { element, causes } of rules) {
      const count = causes.reduce((sum, cause) => sum + filterCause(cause, accepts), 0);
      element.hidden = !count;
      element.querySelector(".count").textContent = number(count);
      shown += count;
    }
    const inView = causes.filter((cause) => !cause.element.hidden).length;
    const target = data.causes.get(state.get("at"))?.element;
    const rulesOpen = inView <= MOST_UNDER_OPEN_RULES || Boolean(state.get("rule"));
    for (const { element } of rules) fold(element, rulesOpen || element.contains(target ?? null));
    for (const { element } of causes) {
      fold(element, inView <= MOST_OPEN_CAUSES || element === target);
      element.classList.toggle("target", element === target);
    }
    const lost = state.get("at") && !target && "The finding in the link is not in this audit.";
    return { shown, total, noun: "finding", target, lost };
  };
}

function readCause(element, rule) {
  const message = element.querySelector(".message").textContent;
  const holders = element.dataset.finding ? [element] : all(element, "[data-finding]");
  const findings = holders.map((holder) => {
    const place = holder.dataset.place;
    const own = holder === element ? "" : holder.textContent;
    return {
      element: holder,
      id: holder.dataset.finding,
      place: place.toLowerCase(),
      clusters: JSON.parse(holder.dataset.clusters),
      text: `${rule} ${message} ${place} ${own}`.toLowerCase(),
    };
  });
  const [{ severity }, place] = [element.dataset, element.querySelector("summary > code")];
  return { element, place, rule, message, severity, findings, workloads: [] };
}

function linkWorkloads({ element, workloads }) {
  if (!workloads.length) return;
  const parameters = workloads.length === 1 ? { workload: workloads[0].id } : { cause: element.id };
  const text = workloads.length === 1 ? "Where it can run" : "Where they can run";
  element.querySelector(".links").prepend(linkTo("workloads", parameters, text));
}

/** A finding of no cluster may be in any. A file's name is sought in its own place alone. */
function findingFilter() {
  const [severity, rule, cluster] = ["severity", "rule", "cluster"].map((name) => state.get(name));
  const words = wordsOf(state.get("text"));
  return (cause, finding) =>
    (!severity || severity === cause.severity) &&
    (!rule || rule === cause.rule) &&
    (!cluster || !finding.clusters.length || finding.clusters.includes(cluster)) &&
    words.every((word) => (FILE_NAME.test(word) ? finding.place : finding.text).includes(word));
}

function filterCause(cause, accepts) {
  for (const finding of cause.findings) finding.element.hidden = !accepts(cause, finding);
  const count = cause.findings.filter((finding) => !finding.element.hidden).length;
  cause.element.hidden = !count;
  const total = cause.findings.length;
  const part = count < total ? `${number(count)} of ` : "";
  if (/^[\d, of]+ places$/.test(cause.place.textContent)) {
    cause.place.textContent = part + counted(total, "place");
  }
  return count;
}

/** What the reader has opened or shut stays so, whatever the filters. */
function fold(details, byDefault) {
  const isListed = (name) => state.list(name).includes(details.id);
  details.open = state.whole || isListed("open") || (byDefault && !isListed("shut"));
}

/** A click, or Enter or Space, comes before the fold changes. */
function rememberFold(event) {
  const details = event.target.closest("summary")?.parentElement;
  if (!details) return;
  const [into, outOf] = details.open ? ["shut", "open"] : ["open", "shut"];
  const without = (name) => state.list(name).filter((id) => id !== details.id);
  const changes = {
    [into]: [...without(into), details.id].join(" "),
    [outOf]: without(outOf).join(" "),
  };
  if (details.matches(".cause")) changes.at = details.open ? "" : details.id;
  state.change(changes);
}

function coverageView(section) {
  const steps = all(section, ".step").map((element) => ({
    element,
    open: element.open,
    rows: all(element, "tbody tr"),
  }));
  section.addEventListener("click", rememberFold);

  return () => {
    const [kind, words] = [state.get("kind"), wordsOf(state.get("gap"))];
    let [shown, total] = [0, 0];
    for (const { element, open, rows } of steps) {
      for (const row of rows) {
        const text = row.textContent.toLowerCase();
        row.hidden =
          (kind && kind !== element.dataset.kind) || !words.every((word) => text.includes(word));
      }
      const count = rows.filter((row) => !row.hidden).length;
      element.hidden = !count;
      fold(element, open || Boolean(kind || words.length));
      element.querySelector(".count").textContent = number(count);
      [shown, total] = [shown + count, total + rows.length];
    }
    return { shown, total, noun: "gap" };
  };
}
