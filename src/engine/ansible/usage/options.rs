//! Holds the lookups and tests of options against the argument spec.

use rustc_hash::{FxHashMap, FxHashSet};

use super::handed::Reach;
use crate::behaviour::Stray;
use crate::engine::domain::{ANY_OPTION, Site, Val};
use crate::engine::machine::Machine;
use crate::engine::trace::{Compared, StrayUse, Undeclared, Unread};
use crate::syntax::ir::{Expr, ExprId, Role};

/// The fields of a spec that deprecate an option.
const DEPRECATIONS: [&str; 2] = ["removed_in_version", "removed_at_date"];

/// Levels of lists in `required_if=[("state", "present", ["path"])]`, and of those that hold them.
const CONSTRAINT_DEPTH: u32 = 5;

/// Whether the expression is that string, or looks it up.
fn spells(Site { program, expr }: Site, name: &str) -> bool {
    let Some(id) = expr else { return false };
    let mut is_spelt = program.string(id) == Some(name);
    program.names_in(id, Role::Read, |key| is_spelt |= key == name);
    is_spelt
}

impl<'a> Machine<'a> {
    pub(super) fn unread_options(&mut self, reach: &Reach<'a>) -> Option<Vec<Unread<'a>>> {
        let mut unread = Vec::new();
        if self.trace.usage.may_read_any_option || reach.has_options {
            return Some(unread);
        }
        let is_read = |machine: &Self, name| {
            machine.trace.usage.looked_up.contains(name) || reach.named_options.contains(name)
        };
        // A base class may copy every option into an attribute. One of them is still unread if its
        // value goes nowhere from there, and the module's file names it only to declare it.
        let is_walked = self.trace.usage.has_walked_options;
        let consumed = match is_walked {
            true => {
                self.trace.usage.consumed | reach.option_values | Reach::options_in_results(self)
            }
            false => Default::default(),
        };
        let mut constrained = FxHashSet::default();
        for constraint in self.trace.usage.constraints.clone() {
            self.add_strings(constraint, CONSTRAINT_DEPTH, &mut constrained);
        }
        for index in 0..self.options.len() {
            let (name, site) = (self.options[index].name, self.options[index].site);
            if name == ANY_OPTION
                || is_read(self, name)
                || consumed.contains(index)
                || is_walked && site.program.mentions(name) != 1
            {
                continue;
            }
            let mut names = self.known_aliases(index)?;
            names.push(name);
            if names.iter().any(|name| is_read(self, name)) {
                continue;
            }
            unread.push(Unread {
                index,
                is_spelt_there: spells(site, name),
                serves_the_spec: names.iter().any(|name| constrained.contains(name))
                    || (self.declared_choices(index)).is_some_and(|choices| choices.len() == 1)
                    || (DEPRECATIONS.iter()).any(|field| self.option_field(index, field).is_some()),
                names,
            });
        }
        Some(unread)
    }

    /// `None` if its spec is not known well enough to tell.
    fn known_aliases(&mut self, index: usize) -> Option<Vec<&'a str>> {
        if !matches!(self.options[index].spec, Val::Object(_) | Val::None) {
            return None;
        }
        match self.option_field(index, "aliases") {
            None | Some(Val::None) => Some(Vec::new()),
            Some(aliases) => self.strings(aliases),
        }
    }

    /// A string, or the members of a list that holds only strings.
    fn strings(&mut self, value: Val<'a>) -> Option<Vec<&'a str>> {
        match value {
            Val::Str(text) => Some(vec![text]),
            Val::Object(list) if !list.is_keyed() => {
                let entries = self.entries(list);
                entries.iter().map(|entry| entry.value.as_str()).collect()
            }
            _ => None,
        }
    }

    fn add_strings(&mut self, value: Val<'a>, levels: u32, strings: &mut FxHashSet<&'a str>) {
        match value {
            Val::Str(text) => drop(strings.insert(text)),
            Val::Object(object) if levels > 0 && object.class().is_none() => {
                for entry in self.entries(object) {
                    strings.extend(entry.key.as_str());
                    self.add_strings(entry.value, levels - 1, strings);
                }
            }
            Val::Choice(choice) if levels > 0 => {
                self.add_strings(choice.then, levels - 1, strings);
                self.add_strings(choice.otherwise, levels - 1, strings);
            }
            _ => {}
        }
    }

    pub(super) fn undeclared_reads(&mut self) -> Vec<StrayUse<'a>> {
        let mut lookups = self.trace.usage.undeclared.clone();
        lookups.retain(|lookup| self.is_plain_read(lookup));
        if lookups.is_empty() {
            return Vec::new();
        }
        // A module may make one `AnsibleModule` to peek at an option, and a second for the rest.
        let mut known: FxHashSet<_> = self.options.iter().map(|option| option.name).collect();
        for index in 0..self.options.len() {
            let Some(aliases) = self.known_aliases(index) else {
                return Vec::new();
            };
            known.extend(aliases);
        }
        let is_stray = |lookup: &&Undeclared| {
            let entries = lookup.params.entries.borrow();
            let mut keys = entries.iter().map(|entry| entry.key.as_str());
            !known.contains(lookup.name)
                && !keys.any(|key| key.is_none_or(|key| key == lookup.name))
        };
        let describe = |lookup: &Undeclared<'a>| StrayUse {
            option: lookup.name,
            fault: Stray::Undeclared,
            here: lookup.here,
            paths: lookup.paths,
        };
        lookups.iter().filter(is_stray).map(describe).collect()
    }

    /// Whether the module's own file spells the name and takes its value. A shared helper or a loop
    /// over names may serve other options too, and `"name" in params` only asks.
    fn is_plain_read(&self, lookup: &Undeclared<'a>) -> bool {
        let (inner, outer) = (
            lookup.here.site,
            lookup.here.outside_models(self.library).site,
        );
        let only_asks = |site: Site| {
            site.expr.is_none_or(|id| match site.program.expr(id) {
                Expr::Compare(..) => true,
                Expr::Call(callee, _) => matches!(site.program.expr(callee), Expr::Attr(_, method)
                    if !["get", "pop"].contains(&site.program.text(method))),
                _ => false,
            })
        };
        spells(outer, lookup.name)
            && !only_asks(inner)
            && !lookup.params.open.get()
            && (self.subject.code).is_some_and(|code| std::ptr::eq(code.program, outer.program))
    }

    /// The constants of a test and the choices of its option, if none of them is the same.
    fn impossible(&mut self, test: &Compared<'a>) -> Option<Stray> {
        let (index, constants) = test.option?;
        let mut constants = self.strings(constants)?;
        constants.retain(|constant| !constant.is_empty());
        let choices = self.option_field(index, "choices")?;
        let choices = self.strings(choices)?;
        let default = self.option_field(index, "default");
        let default = default.and_then(|default| self.strings(default));
        let is_possible = |constant: &&str| {
            let mut values = choices.iter().chain(default.iter().flatten());
            values.any(|value| {
                value == constant || test.ignores_case && value.eq_ignore_ascii_case(constant)
            })
        };
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        (!constants.is_empty() && !choices.is_empty() && !constants.iter().any(is_possible)).then(
            || Stray::Compared {
                constants: owned(&constants),
                choices: owned(&choices),
            },
        )
    }

    pub(super) fn impossible_tests(&mut self) -> Vec<StrayUse<'a>> {
        let mut tests = Vec::new();
        // For each place that some evaluation finds possible, the options that it is about.
        let mut possible: FxHashMap<ExprId, FxHashSet<usize>> = FxHashMap::default();
        for test in std::mem::take(&mut self.trace.usage.comparisons) {
            let Some(id) = test.here.site.expr else {
                continue;
            };
            let index = test.option.map(|option| option.0);
            match (index, self.impossible(&test)) {
                (Some(index), Some(fault)) => tests.push((id, index, test, fault)),
                _ => possible.entry(id).or_default().extend(index),
            }
        }
        tests.retain(|&(id, index, test, _)| {
            // `state == "absent" or state == "deleted"` is one test, against two constants.
            let program = test.here.site.program;
            let mut statements = program.statements().iter();
            let around = statements.find(|&&stmt| program.parts_of(stmt).any(|part| part == id));
            let mut parts = around.into_iter().flat_map(|&stmt| program.parts_of(stmt));
            !possible.contains_key(&id)
                && !parts.any(|part| possible.get(&part).is_some_and(|of| of.contains(&index)))
        });
        let describe = |(_, index, test, fault): (_, usize, Compared<'a>, _)| StrayUse {
            option: self.options[index].name,
            fault,
            here: test.here,
            paths: test.paths,
        };
        tests.into_iter().map(describe).collect()
    }
}
