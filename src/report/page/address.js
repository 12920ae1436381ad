// The state of the page, which lives in the address so that a view can be shared.

/** They apply to every view. */
const FILTERS = ["q", "collection", "rule", "severity", "maintainer"];
/** They belong to one view, and are dropped on leaving it. */
const LOCAL = ["status", "step", "kind", "sort", "open"];
const KEYS = ["view", "profile", ...FILTERS, ...LOCAL];

const blank = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));
const state = blank(KEYS);

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) state[key] = given.get(key) ?? "";
}

/** The address of this state with some keys changed. */
function address(changes) {
  const next = { ...state, ...changes };
  return `#${new URLSearchParams(KEYS.filter((key) => next[key]).map((key) => [key, next[key]]))}`;
}

/** The address of a view, with today's filters. */
const linkTo = (view, changes = {}) => address({ ...blank(LOCAL), view, ...changes });

/** Changes the state, as a step that the Back button undoes. */
function go(changes) {
  location.hash = address(changes);
}

/** Changes the state without a step in the history, and without drawing. */
function note(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", address({}));
}

const openIds = () => new Set(state.open.split(" ").filter(Boolean));
