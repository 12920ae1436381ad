//! Ends a run: reads its results into plain data, so that conclusions need no interpreter.

use crate::engine::domain::{Here, Test, Val};
use crate::engine::logic::{Cond, Formula, Logic};
use crate::engine::machine::Machine;
use crate::engine::trace::{Claim, ResultKey, Trace, TracedOption};

impl<'a> Machine<'a> {
    /// Gives the trace, and the table of the conditions that it names.
    pub fn finish(mut self) -> (Trace<'a>, Logic<Test<'a>>) {
        let halted = self.trace.halted.take();
        self.trace.end = Some((self.here, !self.path.is_never()));
        self.refuel();
        // Looking at values can add to the gaps, which by now say nothing about the module's code.
        let gaps = self.trace.gaps.len();
        for index in 0..self.trace.exits.len() {
            self.read_result(index);
        }
        self.trace.used = self.read_usage();
        self.read_constraints();
        self.trace.facts = self.read_facts(halted.is_none());
        for index in 0..self.options.len() {
            // If a task gives the option, its default no longer goes without saying.
            let default = self.option_field(index, "default");
            let default = default.filter(|_| self.subject.arguments.is_none());
            let value = self.options[index].value;
            let unset = match self.found_empty(value, true) {
                Formula::FALSE => self.found_empty(value, false),
                none => none,
            };
            let option = &mut self.options[index];
            self.trace.options.push(TracedOption {
                name: option.name,
                site: option.site,
                constants: std::mem::take(&mut option.constants),
                default,
                unset,
            });
        }
        self.trace.gaps.truncate(gaps);
        (self.trace.roles, self.trace.halted) = (self.roles, halted);
        if halted.is_none() {
            self.look_into_unentered();
        }
        (self.trace, self.logic)
    }

    fn read_result(&mut self, index: usize) {
        let exit = self.trace.exits[index];
        for entry in self.entries(exit.result) {
            let present = self.logic.and(exit.paths, entry.present);
            if present.is_never() {
                continue;
            }
            self.trace.result_keys.push(ResultKey {
                key: entry.key,
                value: entry.value,
                present,
                exit: index,
                here: Here {
                    site: entry.site,
                    ..exit.here
                },
            });
            if entry.key.as_str() == Some("changed") {
                self.read_claims(self.trace.result_keys.len() - 1, entry.value, present);
            }
        }
    }

    /// Only a constant is a claim. What an unknown value is, nobody knows.
    fn read_claims(&mut self, key: usize, changed: Val<'a>, present: Cond) {
        for (paths, value) in self.cases_on(present, changed, false) {
            let text = value.as_str().filter(|text| !text.is_empty());
            if matches!(value, Val::Bool(true) | Val::Int(1..)) || text.is_some() {
                self.trace.claims.push(Claim { key, paths, text });
            }
        }
    }
}
