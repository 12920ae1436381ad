//! SQL statements, and the transactions that decide whether they last.

use super::dispatch::Invocation;
use super::ruling::Deed;
use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Flags, Sort, Unknown, Val};
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::Machine;
use crate::engine::trace::{End, Ending};
use crate::library::{HOLE, Statement};

impl<'a> Machine<'a> {
    pub fn end_transaction(&mut self, ending: Ending, paths: Cond) {
        let effects = self.trace.effects.len();
        self.trace.transactions.ends.push(End {
            ending,
            paths,
            effects,
        });
    }

    pub fn begin_transaction(&mut self, paths: Cond) {
        let autocommit = &mut self.trace.transactions.autocommit;
        *autocommit = self.logic.all(*autocommit, !paths.check);
    }

    /// Notes `object.name = value`, which may tell a client about check mode or transactions.
    pub fn note_setting(&mut self, object: &'a Unknown<'a>, name: &str, value: Val<'a>) {
        if self.path.check == Formula::FALSE {
            return;
        }
        if self.library.turns_on_autocommit(name) {
            self.set_autocommit(value);
        }
        // A client that is told the mode is taken to undo what it is then asked to do.
        if matches!(object.sort, Sort::Client)
            && self.taint(value).has(Flags::MODE)
            && self.tells_the_mode(vec![value])
        {
            self.end_transaction(Ending::Rollback, self.path);
            self.trace.transactions.is_client_told = true;
            let why = "which is told the mode and is taken to honour it";
            self.note_doubt(
                GapKind::SuspectedWrite,
                self.path,
                Deed::Call(object.name),
                why,
            );
        }
    }

    /// The same setting, as a keyword argument of a call.
    pub fn note_settings_among(&mut self, arguments: &Arguments<'a>) {
        for entry in &arguments.keyed {
            if entry
                .key
                .as_str()
                .is_some_and(|name| self.library.turns_on_autocommit(name))
            {
                self.when(entry.present, |machine| machine.set_autocommit(entry.value));
            }
        }
    }

    fn set_autocommit(&mut self, value: Val<'a>) {
        let is_on = self.ask(value, |_, case| Cond::of(matches!(case, Val::Bool(true))));
        let elsewhere = self
            .logic
            .all(self.trace.transactions.autocommit, !self.path.check);
        let here = self.logic.all(self.path.check, is_on.check);
        self.trace.transactions.autocommit = self.logic.any(elsewhere, here);
    }

    pub fn judge_query(&mut self, invocation: &Invocation<'a, '_>) {
        let Some(query) = invocation.arguments.values().next() else {
            // Google's clients build a request, and then `execute()` it.
            return self.judge_remote_call(invocation);
        };
        let query = self.map(query, |machine, query| match query {
            Val::Object(list) if !list.is_keyed() => machine.item(query, Val::Int(0)),
            _ => query,
        });
        self.trace.judged_texts += 1;
        let spellings = self.spellings(query);
        let before = self.path;
        for (paths, text) in &spellings.ways {
            self.path = *paths;
            let tables = &self.trace.transactions.temporary_tables;
            let statements = self.library.judge_sql(text, tables);
            let is_unknown = |statement: &Statement| matches!(statement, Statement::Unknown);
            if !text.starts_with(HOLE) && statements.first().is_some_and(is_unknown) {
                // It may be no SQL at all: many clients have a method `execute`.
                self.judge_remote_call(invocation);
                continue;
            }
            for statement in statements {
                self.run_statement(statement, *paths, invocation);
            }
        }
        self.path = before;
    }

    fn run_statement(
        &mut self,
        statement: Statement,
        paths: Cond,
        invocation: &Invocation<'a, '_>,
    ) {
        let transactions = &mut self.trace.transactions;
        match statement {
            Statement::Begin => self.begin_transaction(paths),
            Statement::Commit => self.end_transaction(Ending::Commit, paths),
            Statement::Rollback => self.end_transaction(Ending::Rollback, paths),
            Statement::TemporaryTable(name) => transactions.temporary_tables.push(name),
            Statement::Unknown => self.note_gap(
                "a statement that is put together at run time, given to",
                invocation.callee.name,
            ),
            Statement::Write {
                verb,
                ruling,
                commits,
            } if !invocation.callee.taint.has(Flags::TEMPORARY) => {
                let commits = if commits || transactions.connections > 1 {
                    Formula::of(commits)
                } else {
                    transactions.autocommit
                };
                let paths = self.note_invoked(invocation, paths, ruling, Deed::Statement(&verb));
                let check = self.logic.all(paths.check, commits);
                if check != Formula::FALSE {
                    self.end_transaction(Ending::Commit, Cond { check, ..paths });
                }
            }
            Statement::Write { .. } | Statement::Read => {}
        }
    }
}
