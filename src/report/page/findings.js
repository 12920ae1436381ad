// The list of findings, and what one opens to: its source, its evidence and the rule's reason.

/** With more steps than this, fewer lines are shown around each. */
const LONG_TRAIL = 4;

function findingsView({ findings, profile }) {
  const step = report.steps.find(({ id }) => id === state.step);
  const rows = findings.filter(
    (finding) =>
      (state.status ? finding.status === state.status : isOutstanding(finding)) &&
      (!step || report.steps[finding.step] === step),
  );
  const owner = (finding) => finding.module ?? pathOf(finding.at);
  const columns = [
    {
      id: "module",
      title: "Module or file",
      style: "name",
      key: owner,
      draw: (finding) => nameCell({ ...finding, path: placeOf(finding.at) }),
    },
    {
      id: "severity",
      title: "Severity",
      style: "tight",
      key: (finding) => `${finding.severities[profile]} ${finding.status === "known"} ${finding.module === null}`,
      draw: (finding) => statusBadges(finding, profile),
    },
    {
      id: "rule",
      title: "Finding",
      style: "wide",
      key: (finding) => finding.rule,
      draw: (finding) => [
        h("div", prose(finding.message)),
        h("a.small", { href: address({ rule: finding.rule }) }, finding.rule),
        finding.status === "accepted" && h("span.muted.small", " · ", prose(finding.reason)),
      ],
    },
    MAINTAINERS_COLUMN,
  ];
  return [
    step && card(prose(step.title), h("a", { href: address({ step: "" }) }, "Show all findings"), h("p.muted", prose(step.why))),
    table({ noun: "finding", rows, columns, order: "severity", idOf: ({ id }) => id, detail: findingDetail }),
  ];
}

function statusBadges(finding, profile) {
  if (finding.status === "accepted") return badge("neutral", "accepted");
  if (finding.status === "fixed") return badge("good", "fixed");
  const severity = finding.severities[profile];
  return [badge(severity, severity), report.hasBaseline && finding.status === "new" && [" ", badge("note", "new")]];
}

const topic = (title, ...body) => h("div", h("h3", title), body);

function findingDetail(finding) {
  const rule = report.rules[finding.rule];
  const help = report.texts[finding.help];
  const standing = finding.status === "accepted" ? "Accepted" : "Never more than a warning";
  return h(
    "div.opened",
    h("div.stack", excerpts(finding)),
    h(
      "div.stack",
      finding.reason !== null && topic(standing, h("p", prose(finding.reason))),
      help !== "" && topic("What to do", paragraphs(help)),
      topic("Why", paragraphs(rule.why || rule.summary)),
      rule.source !== "" && topic("Who asks for it", h("div.muted", paragraphs(rule.source))),
      maintainersTopic(finding),
    ),
  );
}

function maintainersTopic({ maintainers }) {
  return maintainers.length > 0 && topic("Maintainers", separated(maintainers.map(maintainerLink), ", "));
}

/** The evidence in its own order, with a new excerpt wherever it passes to another file. */
function excerpts({ at, evidence }) {
  const steps = evidence.map((step, index) => {
    const text = report.texts[step.text];
    return { ...step, note: evidence.length > 1 ? `${index + 1}. ${text}` : text };
  });
  if (!steps.some((step) => step.file === at.file && step.line === at.line)) steps.unshift(at);
  const runs = [];
  for (const step of steps) {
    if (runs.at(-1)?.[0].file === step.file) runs.at(-1).push(step);
    else runs.push([step]);
  }
  if (steps.length <= LONG_TRAIL) return runs.map((spots) => excerpt(spots, 2));
  // The module's own lines and the offending one matter. The helpers between them are folded.
  const isBetween = (spots) => spots[0].file !== at.file && spots !== runs.at(-1);
  const stretches = [];
  for (const spots of runs) {
    const last = stretches.at(-1);
    if (last && isBetween(last[0]) === isBetween(spots)) last.push(spots);
    else stretches.push([spots]);
  }
  return stretches.map((stretch) => {
    const drawn = stretch.map((spots) => excerpt(spots, 1));
    return isBetween(stretch[0]) && stretch.flat().length > 1 ? folded(stretch.flat(), drawn) : drawn;
  });
}

function folded(spots, body) {
  const files = [...new Set(spots.map((spot) => pathOf(spot).split("/").at(-1)))];
  const summary = h("summary.muted", `${counted(spots.length, "step")} through `, abridged(files, 3, (file) => h("code", file)));
  return h("details.folded", summary, h("div.stack", body));
}

function excerpt(spots, context) {
  const lines = report.files[spots[0].file].lines ?? {};
  const shown = spots.filter((spot) => spot.columns && spot.line in lines);
  const near = (spot) => Array.from({ length: 2 * context + 1 }, (_, at) => spot.line - context + at);
  const numbers = [...new Set(shown.flatMap(near))].filter((line) => line in lines).sort((a, b) => a - b);
  const drawNote = (spot, prefix) => spot.note && h("span.line-note", prefix, prose(spot.note));
  const draw = (line, index) => {
    const own = shown.filter((spot) => spot.line === line);
    const drawn = h("span.line", { "data-number": line }, marked(lines[line], own.at(-1)?.columns));
    drawn.classList.toggle("is-marked", own.length > 0);
    drawn.classList.toggle("after-gap", index > 0 && numbers[index - 1] !== line - 1);
    return [drawn, own.map((spot) => drawNote(spot, "↑ "))];
  };
  const withheld = spots.filter((spot) => spot.line > 0 && !shown.includes(spot));
  const body = [numbers.map(draw), withheld.map((spot) => drawNote(spot, `Line ${spot.line}: `))];
  return h(
    "div.excerpt",
    h("div.excerpt-head.mono", placeOf(spots[0])),
    (shown.length > 0 || withheld.some((spot) => spot.note)) && h("pre", { tabindex: 0 }, body),
    withheld.length > 0 && h("p.excerpt-head.muted.small", "A line that may hold a secret, or cannot be read, is left out."),
  );
}

/** Columns count characters, not UTF-16 units. */
function marked(text, columns) {
  if (!columns) return text;
  const part = (from, to) => [...text].slice(from, to).join("");
  const [from, to] = columns.map((column) => column - 1);
  return [part(0, from), h("mark", part(from, to)), part(to)];
}
