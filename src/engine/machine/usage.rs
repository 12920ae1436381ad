//! Adds to the trace what the run does with its options, results and commands.

use std::ptr;

use super::{Machine, Purpose};
use crate::engine::domain::{Arguments, Flags, Identity, Object, Sort, Unknown, Val};
use crate::engine::trace::{Command, Compared, Handed, Recipient, Undeclared};
use crate::library::Call;
use crate::syntax::ir::{Comparison, Expr, Stmt};

/// The variables that choose the language of a program's messages.
const LOCALE_VARIABLES: [&str; 4] = ["LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"];

impl<'a> Machine<'a> {
    #[inline]
    pub fn records_usage(&self) -> bool {
        self.subject.questions.whole_run && self.purpose == Purpose::Effects
    }

    #[inline]
    pub fn note_statement(&mut self, stmt: Stmt) {
        if self.records_usage()
            && let Some(first) = stmt.expressions().next()
        {
            let program = self.program();
            self.trace.usage.statements.push((program, first));
        }
    }

    pub fn note_lookup(&mut self, params: &'a Object<'a>, key: Val<'a>, is_found: bool) {
        let Val::Str(name) = key else {
            self.trace.usage.may_read_any_option = true;
            return;
        };
        self.trace.usage.looked_up.insert(name);
        if !is_found && self.given.is_none() {
            self.trace.usage.undeclared.push(Undeclared {
                name,
                params,
                here: self.here,
                paths: self.path,
            });
        }
    }

    pub fn note_unknown_lookup(&mut self, table: &Unknown<'a>, key: Val<'a>) {
        let usage = &mut self.trace.usage;
        usage.may_read_any_option |= matches!(table.sort, Sort::Arguments);
        // A value that the run lost track of may be `params`.
        (usage.looked_up).extend(
            key.as_str()
                .filter(|_| table.taint.has(Flags::LOST | Flags::SUMMARISED)),
        );
    }

    /// `fail_json(msg=params["txt"])` is not run, yet it may look up an option that does not exist.
    pub fn note_lookups_in(&mut self, stmt: Stmt) {
        let program = self.program();
        if !self.records_usage()
            || !(self.subject.code).is_some_and(|code| ptr::eq(code.program, program))
        {
            return;
        }
        for id in program.parts_of(stmt) {
            if let Expr::Index(table, key) = program.expr(id)
                && let Some(name) = program.string(key)
                && let Val::Object(params) = self.named_function(table)
                && params.is_params.get()
            {
                let (here, site) = (self.here, self.site(id));
                self.here.site = site;
                let key = Val::Str(name);
                let is_found = params
                    .entries
                    .borrow()
                    .iter()
                    .any(|entry| entry.key.is(key));
                self.note_lookup(params, key, is_found);
                self.here = here;
            }
        }
    }

    #[inline]
    pub fn note_comparison(&mut self, comparison: Comparison, left: Val<'a>, right: Val<'a>) {
        if self.records_usage() && comparison != Comparison::Less {
            self.note_compared(comparison, left, right, false);
        }
    }

    pub fn note_compared(
        &mut self,
        comparison: Comparison,
        left: Val<'a>,
        right: Val<'a>,
        ignores_case: bool,
    ) {
        // PowerShell's `-eq` is a model, which speaks for the line that uses it.
        let here = match ignores_case {
            true => self.here.outside_models(self.library),
            false => self.here,
        };
        if !(self.subject.code).is_some_and(|code| ptr::eq(code.program, here.site.program)) {
            return;
        }
        let position = |value| match value {
            Val::Unknown(&Unknown {
                sort: Sort::Option(index),
                ..
            }) => Some(index),
            _ => None,
        };
        let is_list = |machine: &mut Self, index| {
            matches!(machine.option_field(index, "type"), Some(Val::Str("list")))
        };
        let option = match (comparison, position(left), position(right)) {
            (Comparison::Equal, Some(index), None) if right.is_constant() => Some((index, right)),
            (Comparison::Equal, None, Some(index)) if left.is_constant() => Some((index, left)),
            // In `state in "present"` and `"sent" in state`, a part of the text would do.
            (Comparison::In, Some(index), None) if !right.is_constant() => Some((index, right)),
            (Comparison::In, None, Some(index)) if is_list(self, index) => Some((index, left)),
            _ => None,
        };
        self.trace.usage.comparisons.push(Compared {
            here,
            paths: self.path,
            option,
            ignores_case,
        });
    }

    #[inline]
    pub fn note_handed(&mut self, values: impl IntoIterator<Item = Val<'a>>, to: Recipient<'a>) {
        if self.records_usage() {
            let values = values.into_iter().filter(|value| !value.is_constant());
            let handed = &mut self.trace.usage.handed;
            handed.extend(values.map(|value| Handed { value, to }));
        }
    }

    pub fn note_arguments(&mut self, described: Option<&'a Call>, arguments: &Arguments<'a>) {
        let to = described.map_or(Recipient::Unknown, |call| {
            let options = call.reads_options.as_deref();
            options.map_or(Recipient::Described, Recipient::Reading)
        });
        self.note_handed(arguments.values(), to);
    }

    /// `result` is what the call gives: the exit status, the output and the errors.
    pub fn note_command(&mut self, program: &str, arguments: &Arguments<'a>, result: Identity) {
        let last = self.trace.usage.commands.last();
        let is_repeat =
            last.is_some_and(|last| last.program == program && last.result == result.exact);
        if !self.records_usage() || is_repeat {
            return;
        }
        let given = ["environ_update", "env"].map(|name| arguments.named(name));
        let mut tables = given
            .into_iter()
            .flatten()
            .chain(self.environment.map(Val::Object));
        let has_locale = tables.any(|table| self.may_set_locale(table));
        let position = self.sources(Identity::of("item"), [Val::Int(1)]).0;
        let output = result.with(position).likeness;
        self.trace.usage.outputs.entry(output).or_default();
        self.trace.usage.commands.push(Command {
            program: self.arena.alloc_str(program),
            here: self.here,
            result: result.exact,
            output,
            has_locale,
        });
    }

    fn may_set_locale(&mut self, variables: Val<'a>) -> bool {
        let Val::Object(table) = variables else {
            return !variables.is_constant();
        };
        self.length(table);
        let entries = table.entries.borrow();
        let mut names = entries.iter().map(|entry| entry.key.as_str());
        names.any(|name| name.is_none_or(|name| LOCALE_VARIABLES.contains(&name)))
    }

    /// Something is computed from an unknown value, which may be an option or a command's output.
    #[inline]
    pub fn note_input(&mut self, input: &Unknown<'a>) {
        self.trace.usage.consumed |= input.taint.options;
        let outputs = &mut self.trace.usage.outputs;
        if !outputs.is_empty()
            && let Some(is_parsed) = outputs.get_mut(&input.identity.likeness)
        {
            *is_parsed = true;
        }
    }
}
