//! Turns the trace of a run into plain behaviour. Nothing here can run code or change the trace, and
//! each question about paths gets an exact answer, so the order of the conclusions cannot matter.

mod blame;
mod changed;
mod crashes;
mod evidence;
mod facts;
mod faults;
mod paths;
mod promises;
mod results;
mod suspects;
mod switches;
mod ways;
mod writes;

use rustc_hash::FxHashSet;

pub use self::faults::TooHard;
use self::suspects::Suspicions;
use crate::behaviour::{Behaviour, CheckMode, CheckModeWrites, Gap, GapKind, Named, Support};
use crate::engine::domain::{ANY_OPTION, Test, Val};
use crate::engine::logic::{AtomId, Cond, Example, Logic};
use crate::engine::subject::{Programs, Subject};
use crate::engine::trace::{Halt, Trace};
use crate::library::Library;

/// A finished run, and what all the conclusions need to know of it.
pub struct Inquiry<'t, 'a> {
    trace: &'t Trace<'a>,
    /// Questions add formulas to it, and leave those of the trace as they are.
    logic: Logic<Test<'a>>,
    subject: &'a Subject<'a>,
    programs: &'a dyn Programs,
    library: &'a Library,
    /// Where the run succeeds and reports a change, and where it succeeds and reports none.
    changed: Cond,
    unchanged: Cond,
    /// Some path avoids every failure. If none does, one of them is the analysis's own mistake.
    can_succeed: bool,
    is_heedless: bool,
    suspicions: Suspicions,
    too_hard: TooHard,
    /// The tests that pick among the words of an option such as `state`.
    word_choices: FxHashSet<AtomId>,
}

impl<'t, 'a> Inquiry<'t, 'a> {
    pub fn new(
        trace: &'t Trace<'a>,
        mut logic: Logic<Test<'a>>,
        subject: &'a Subject<'a>,
        programs: &'a dyn Programs,
        library: &'a Library,
    ) -> Self {
        let (mut changed, mut unchanged) = (Cond::NEVER, Cond::NEVER);
        for exit in &trace.exits {
            let (yes, no) = logic.divide(exit.paths, exit.changed);
            (changed, unchanged) = (logic.or(changed, yes), logic.or(unchanged, no));
        }
        let constants = trace.options.iter().flat_map(|option| &option.constants);
        let words = constants.filter(|constant| matches!(constant.0, Val::Str(_)));
        let words: Vec<_> = words.map(|word| word.1.real).collect();
        let mut inquiry = Self {
            word_choices: logic.tests_in(&words, &Example::default()),
            trace,
            logic,
            subject,
            programs,
            library,
            changed,
            unchanged,
            can_succeed: true,
            suspicions: Suspicions::default(),
            too_hard: TooHard::default(),
            is_heedless: trace.is_heedless(),
        };
        inquiry.can_succeed = trace
            .exits
            .iter()
            .rev()
            .any(|exit| inquiry.can_happen(exit.paths));
        inquiry
    }

    /// All but the facts themselves. Also gives the reason, if it is unknown whether there are any.
    pub fn behaviour(&mut self) -> (Behaviour, Option<String>) {
        let check_mode = self.check_mode();
        let is_supported = check_mode.support == Support::Supported;
        let mut notes = Vec::new();
        if check_mode.support == Support::Unknown {
            notes.push(match self.trace.declarations.is_empty() {
                true => "check_mode: no declaration of support was reached".to_owned(),
                false => {
                    "check_mode: the value of `supports_check_mode` is not a constant".to_owned()
                }
            });
        }
        let declared = self
            .trace
            .options
            .iter()
            .filter(|option| option.name != ANY_OPTION);
        let options = sorted(declared.map(|option| Named {
            name: option.name.to_owned(),
            place: self.place(option.site),
        }));
        let mut gaps = self.gaps();
        let (crashes, crashed) = match is_supported {
            true => self.crashes(&mut gaps),
            false => Default::default(),
        };
        let wrong_changed = match is_supported && self.trace.halted.is_none() {
            true => self.wrong_changed(&crashed, &mut gaps),
            false => Vec::new(),
        };
        let (returns_facts, reason) = self.returns_facts();
        let results = self.results();
        let mut behaviour = Behaviour {
            returns_facts,
            check_mode,
            options,
            results: results.iter().map(|result| result.0.clone()).collect(),
            exits: self.exit_places(),
            writes: self.writes(&crashed, &mut gaps),
            reports_changed: (self.subject.questions.claims)
                .then(|| self.reports_changed())
                .flatten(),
            reading_choices: self.reading_choices(),
            crashes,
            wrong_changed,
            notes,
            ..Behaviour::default()
        };
        gaps.extend(self.gap_at_the_end());
        gaps.sort_by_key(|gap| (!gap.in_check_mode, gap.kind));
        let mut seen = FxHashSet::default();
        gaps.retain(|gap| seen.insert(gap.what.clone()));
        behaviour.gaps = gaps;
        if self.trace.used.is_recorded {
            behaviour.promises = self.promises(&results, &behaviour.gaps);
        }
        if behaviour.check_mode.support != Support::Unsupported || self.subject.promises_to_read {
            behaviour.check_mode_writes = Some(check_mode_writes(&behaviour));
        }
        (behaviour, reason)
    }

    fn check_mode(&self) -> CheckMode {
        // An action plugin that supports check mode is still skipped where its module does not.
        let all = &self.trace.declarations;
        let has_module = all.iter().any(|declaration| !declaration.is_action);
        let deciding = all
            .iter()
            .filter(|declaration| !has_module || !declaration.is_action);
        let Some(declaration) = deciding
            .clone()
            .find(|declaration| declaration.supports == Some(true))
            .or(deciding.clone().next())
        else {
            let by_default = self.subject.action.is_some()
                && !self.trace.is_entry_lost
                && !self.trace.exits.is_empty();
            let support = if by_default {
                Support::Supported
            } else {
                Support::Unknown
            };
            return CheckMode {
                support,
                declared: Vec::new(),
                consulted: self.trace.consulted > 0,
            };
        };
        let (support, note) = match declaration.supports {
            Some(true) => (Support::Supported, "declares that it supports check mode"),
            Some(false) => (
                Support::Unsupported,
                "does not declare `supports_check_mode`",
            ),
            None => (
                Support::Unknown,
                "declares check mode by a value that is not known",
            ),
        };
        CheckMode {
            support,
            declared: self.trail(declaration.here, note),
            consulted: self.trace.consulted > 0,
        }
    }

    /// Each thing that was not followed, at the first place where check mode gets to it, or else
    /// where the real run does.
    fn gaps(&mut self) -> Vec<Gap> {
        let (mut gaps, mut seen) = (Vec::new(), FxHashSet::default());
        for in_check_mode in [true, false] {
            for gap in &self.trace.gaps {
                let paths = if in_check_mode {
                    gap.paths.check
                } else {
                    gap.paths.real
                };
                if seen.contains(&(gap.phrase, gap.name)) || !self.meet(&[paths]) {
                    continue;
                }
                seen.insert((gap.phrase, gap.name));
                gaps.push(Gap {
                    kind: gap.kind,
                    what: match gap.name {
                        "" => gap.phrase.to_owned(),
                        name => format!("{} `{name}`", gap.phrase),
                    },
                    place: self.place_outside_models(gap.here),
                    in_check_mode,
                });
            }
        }
        gaps
    }

    fn gap_at_the_end(&self) -> Option<Gap> {
        let (kind, what) = match self.trace.halted {
            Some((Halt::Budget, _)) => (
                GapKind::Limit,
                "the rest of the module, which is past the analysis's budget",
            ),
            Some((Halt::Triage, _)) => {
                (GapKind::NotAsked, "the real run, which no rule asked about")
            }
            None if !self.can_succeed => (GapKind::NoResult, "how the module ends"),
            None => return None,
        };
        let halted_at = self.trace.halted.map(|halt| halt.1);
        Some(Gap {
            kind,
            what: what.to_owned(),
            place: self.place_outside_models(halted_at.or(self.trace.end.map(|end| end.0))?),
            in_check_mode: kind != GapKind::NotAsked,
        })
    }
}

fn check_mode_writes(behaviour: &Behaviour) -> CheckModeWrites {
    if behaviour.writes.iter().any(|write| write.in_check_mode) {
        return CheckModeWrites::Yes;
    }
    let reached = behaviour.gaps.iter().filter(|gap| gap.in_check_mode);
    match reached.map(|gap| gap.kind).min() {
        None => CheckModeWrites::No,
        Some(GapKind::Summarised | GapKind::JudgedByName) => CheckModeWrites::Unlikely,
        Some(_) => CheckModeWrites::Unknown,
    }
}

fn sorted(names: impl Iterator<Item = Named>) -> Vec<Named> {
    let mut names: Vec<_> = names.collect();
    names.sort_by(|a, b| a.name.cmp(&b.name));
    names.dedup_by(|a, b| a.name == b.name);
    names
}
