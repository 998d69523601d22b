"use strict";

function readRule(element) {
  const readFinding = (finding) => ({
    element: finding,
    severity: finding.dataset.severity,
    text: `${element.dataset.rule} ${finding.textContent}`.toLowerCase(),
  });
  const folders = [...element.querySelectorAll(".folder")].map((folder) => ({
    element: folder,
    findings: [...folder.querySelectorAll(".finding")].map(readFinding),
  }));
  return { element, id: element.dataset.rule, count: element.querySelector(".count"), folders };
}

function readFilter(form) {
  const data = new FormData(form);
  const severities = new Set(data.getAll("severity"));
  const words = data.get("text").toLowerCase().split(/\s+/);
  const chosenRule = data.get("rule");
  return (rule, finding) =>
    (!chosenRule || chosenRule === rule.id) &&
    severities.has(finding.severity) &&
    words.every((word) => finding.text.includes(word));
}

/** Hides what the filter refuses, and returns how many of the rule's findings remain. */
function filterRule(rule, accepts) {
  let shown = 0;
  for (const folder of rule.folders) {
    const before = shown;
    for (const finding of folder.findings) {
      const accepted = accepts(rule, finding);
      finding.element.hidden = !accepted;
      if (accepted) shown += 1;
    }
    folder.element.hidden = shown === before;
  }
  rule.element.hidden = shown === 0;
  rule.count.textContent = shown.toLocaleString("en");
  return shown;
}

function startFilters(form) {
  const rules = [...document.querySelectorAll(".rule")].map(readRule);
  const total = document.querySelectorAll(".finding").length;
  const mostUnfolded = Number(form.dataset.mostUnfolded);
  const apply = () => {
    const accepts = readFilter(form);
    const shown = rules.reduce((sum, rule) => sum + filterRule(rule, accepts), 0);
    const unfolded = shown <= mostUnfolded || form.elements.rule.value !== "";
    for (const rule of rules) rule.element.open = unfolded;
    form.elements.tally.value = `${shown.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    document.getElementById("no-match").hidden = shown > 0;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  apply();
}

const filters = document.getElementById("filters");
if (filters) startFilters(filters);
