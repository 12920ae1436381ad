// Builds elements. Strings only ever become text nodes, so a module's text cannot become markup.

/** `h("a.card", {href}, "text", [more])`. A false or absent attribute or child is left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
}

const isPresent = (value) => value !== false && value !== null && value !== undefined;
const byId = (id) => document.getElementById(id);

/** Characters that would hide or reorder the text around them. */
const DISRUPTIVE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const printable = (text) => text.replace(DISRUPTIVE, "\ufffd");

/** A sentence whose names stand between backticks. */
const prose = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
/** A long name, which may wrap after an underscore or a dot. */
const breakable = (name) => name.split(/(?<=[^_.][_.])/).map((part, at) => [at > 0 && h("wbr"), part]);
const paragraphs = (text) => text.split(/\n+/).map((part) => h("p", prose(part)));
const separated = (parts, separator) => parts.map((part, at) => [at > 0 && separator, part]);

const NUMBERS = new Intl.NumberFormat("en");
const number = (count) => NUMBERS.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const badge = (tone, text) => h(`span.badge.${tone}`, text);

function card(title, aside, ...body) {
  return h("section.card", h("div.card-head", h("h2", title), aside), body);
}

/** A large figure that leads to what it counts. */
function tile({ label, figure, tone, caption, href, isCurrent = false }) {
  return h(
    "a.card.tile",
    { href, "aria-current": isCurrent && "true" },
    h("span.muted", label),
    h(tone ? `span.figure.${tone}` : "span.figure", figure),
    h("span.muted.small", caption),
  );
}

/** The first few items, and how many more there are. */
function abridged(items, most, draw, separator = ", ") {
  const shown = items.length === most + 1 ? items : items.slice(0, most);
  const rest = items.slice(shown.length);
  const more = rest.length > 0 && h("span.muted", { title: rest.join(", ") }, ` +${rest.length}`);
  return [separated(shown.map(draw), separator), more];
}
