// The two lists of modules: the inventory of facts modules, and check mode.

const ACTIONS = new Map([
  ["migrate", { tone: "error", word: "migrate", label: "Should return results in place of facts" }],
  ["rename", { tone: "warning", word: "rename", label: "Should be renamed" }],
  ["fix", { tone: "note", word: "fix", label: "Can keep its facts, after a fix" }],
  ["review", { tone: "unsure", word: "review", label: "No finding, but the analysis cannot tell all" }],
  ["keep", { tone: "good", word: "keep", label: "Fine as it is, or accepted" }],
  ["deprecated", { tone: "neutral", word: "deprecated", label: "Already deprecated" }],
]);

const SUPPORTS = new Map([
  ["fault", { tone: "error", word: "fault", label: "Has a fault" }],
  ["followed", { tone: "good", word: "supported", label: "Supported, and all its code was followed" }],
  ["gaps", { tone: "note", word: "partly followed", label: "Supported, but some code could not be followed" }],
  ["unsupported", { tone: "neutral", word: "not supported", label: "Not supported" }],
  ["unknown", { tone: "unsure", word: "unknown", label: "Unknown" }],
]);

/** The inventory's `kind` for the modules of which it is not known whether they return facts. */
const UNDECIDED = "undecided";

const isFactsModule = (module) => module.facts?.listed === true;
const isUndecided = (module) => module.facts?.listed === false;
const rankIn = (kinds, kind) => [...kinds.keys()].indexOf(kind);
const kindBadge = (kinds, kind) => badge(kinds.get(kind).tone, kinds.get(kind).word);
const codes = (names, most) => abridged(names, most, (name) => h("code", breakable(name)), " ");

function checkModeFaults(module, profile) {
  return findingsOf(module, profile).filter((finding) => report.rules[finding.rule].isAboutCheckMode);
}

function supportOf(module, profile) {
  if (checkModeFaults(module, profile).length > 0) return "fault";
  if (module.checkMode !== "supported") return module.checkMode;
  return module.gapCount > 0 ? "gaps" : "followed";
}

const MODULE_COLUMN = {
  id: "module",
  title: "Module",
  style: "name",
  key: (module) => module.name,
  draw: (module) => nameCell({ module: module.name, collection: module.collection, path: pathOf(module) }),
};

function moduleTable(rows, columns, order, profile) {
  const idOf = (module) => encodeURIComponent(module.collection ? module.name : pathOf(module));
  const detail = (module) => moduleDetail(module, profile);
  return table({ noun: "module", rows, columns: [MODULE_COLUMN, ...columns], order, idOf, detail });
}

function factsCard({ modules, profile }) {
  const listed = modules.filter(isFactsModule);
  const undecided = modules.filter(isUndecided).length;
  const href = linkTo("facts", { kind: state.kind === UNDECIDED ? "" : UNDECIDED });
  return card(
    "Facts modules",
    h("span.muted.small", counted(listed.length, "module")),
    sharesChart("facts", ACTIONS, listed, (module) => module.facts.advice[profile].action),
    undecided > 0 && h("a.small", { href }, `Whether ${counted(undecided, "other module")} can return facts is unknown`),
  );
}

function factsView(selection) {
  const { modules, profile } = selection;
  const advice = (module) => module.facts.advice[profile];
  const isChosen = (module) => isFactsModule(module) && (!state.kind || advice(module).action === state.kind);
  const answer = (id, title, bad, more = () => null) => ({
    id,
    title,
    key: ({ facts }) => facts[id] ?? "~",
    draw: ({ facts }) => [answerWord(facts[id], bad), more(facts)],
  });
  const columns = [
    { id: "keys", title: "Keys", style: "names", key: ({ facts }) => facts.keys.join(), draw: ({ facts }) => keysCell(facts) },
    { ...answer("options", "Options", "shapes", (facts) => [" ", codes(facts.shaping, 2)]), style: "names" },
    answer("scope", "Scope", "external"),
    answer("stability", "Stability", "volatile"),
    {
      id: "action",
      title: "What to do",
      style: "wide",
      key: (module) => rankIn(ACTIONS, advice(module).action),
      draw: (module) => [kindBadge(ACTIONS, advice(module).action), " ", h("span.small", prose(report.texts[advice(module).text]))],
    },
  ];
  const rows = modules.filter(state.kind === UNDECIDED ? isUndecided : isChosen);
  return [h("div.columns", factsCard(selection), glossaryCard()), moduleTable(rows, columns, "action", profile)];
}

function answerWord(value, bad) {
  if (value === bad) return h("b.ink.warning", value);
  return h(value === null || value === "unknown" ? "span.muted" : "span", value ?? "–");
}

function keysCell({ keys, returned }) {
  if (keys.length > 0) return codes(keys, 2);
  return h("span.muted", { yes: "none", no: "returns no facts", unknown: "unknown" }[returned]);
}

function glossaryCard() {
  const terms = [
    ["Keys", "the top-level facts. `*` stands for names made from options or data."],
    ["Options", "`selects` only chooses which keys appear; `shapes` changes what they hold."],
    ["Scope", "facts describe the `host`, or something `external` that the module contacts."],
    ["Stability", "`volatile` facts hold a clock, load, process id, socket or fresh token."],
  ];
  return card("How to read the list", null, terms.map(([term, text]) => h("p.small.term", h("b", term), ": ", prose(text))));
}

function checkModeCard({ modules, profile }) {
  const chart = sharesChart("check-mode", SUPPORTS, modules, (module) => supportOf(module, profile));
  return card("Check mode", h("span.muted.small", counted(modules.length, "module")), chart);
}

function checkModeView(selection) {
  const { modules, profile } = selection;
  const support = (module) => supportOf(module, profile);
  const columns = [
    {
      id: "support",
      title: "Check mode",
      style: "tight",
      key: (module) => rankIn(SUPPORTS, support(module)),
      draw: (module) => kindBadge(SUPPORTS, support(module)),
    },
    {
      id: "gaps",
      title: "Faults, and what was not followed",
      style: "wide",
      key: (module) => -module.gapCount,
      draw: (module) => [
        checkModeFaults(module, profile).map((finding) => h("div.fault", prose(finding.message))),
        module.gapCount > 0 && h("div.muted.small", gapsInBrief(module)),
      ],
    },
    MAINTAINERS_COLUMN,
  ];
  const rows = modules.filter((module) => !state.kind || support(module) === state.kind);
  return [h("div.columns", checkModeCard(selection), gapsCard(modules)), moduleTable(rows, columns, "support", profile)];
}

function gapsInBrief({ gaps, gapCount }) {
  return ["Not followed: ", prose(report.texts[gaps[0].text]), gapCount > 1 && `, and ${number(gapCount - 1)} more`];
}

function gapsCard(modules) {
  const texts = modules.flatMap((module) => [...new Set(module.gaps.map((gap) => gap.text))]);
  const commonest = [...Map.groupBy(texts, (text) => text)].sort(([, a], [, b]) => b.length - a.length).slice(0, 5);
  const rows = commonest.map(([text, { length }]) => ({
    label: prose(report.texts[text]),
    said: `${report.texts[text]}: ${counted(length, "module")}`,
    href: linkTo("check-mode", { q: report.texts[text].split('"').map((part) => `"${part}"`).join(" ") }),
    parts: [["note", length]],
  }));
  return rows.length > 0 && card("Most often not followed", h("span.muted.small", "modules"), h("div.long-labels", barChart(rows)));
}

function moduleDetail(module, profile) {
  const { facts, gaps, gapCount, notes } = module;
  const list = (title, items) => items.length > 0 && topic(title, h("ul", items.map((item) => h("li", item))));
  const names = (title, all = []) => all.length > 0 && topic(title, codes(all, all.length));
  const findings = (findingsByFile.get(module.file) ?? []).filter((finding) => finding.severities[profile] !== null);
  const drawFinding = (finding) => {
    const status = isOutstanding(finding) ? "" : finding.status;
    const href = linkTo("findings", { ...blank(FILTERS), q: `"${pathOf(module)}"`, status, open: finding.id });
    return [statusBadges(finding, profile), " ", h("a", { href }, finding.rule), ": ", prose(finding.message)];
  };
  const unfollowed = gaps.map((gap) => [prose(report.texts[gap.text]), h("div.muted.mono", placeOf(gap))]);
  if (gapCount > gaps.length) unfollowed.push(prose(`${gapCount - gaps.length} more, which \`factlint facts --all --format json\` lists`));
  return h(
    "div.opened",
    h(
      "div.stack",
      list("Findings", findings.map(drawFinding)) || h("p.muted", "No findings under this profile."),
      list("Not followed", unfollowed),
      list("Notes", notes.map((text) => prose(report.texts[text]))),
    ),
    h(
      "div.stack",
      topic("File", h("p.mono", pathOf(module))),
      names("Keys", facts?.keys),
      names("Shaping options", facts?.shaping),
      maintainersTopic(module),
    ),
  );
}
