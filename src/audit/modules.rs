//! The analysis of each module that a task uses.
//!
//! A module is analysed once, for all arguments. Only one that has a fault is analysed again, to
//! see whether a task's arguments lead to the fault.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::analysis::{Analyser, Visitor};
use crate::behaviour::Behaviour;
use crate::engine::{self, Questions, TaskArguments};
use crate::playbook::builtin;
use crate::playbook::itinerary::{Action, Argument, Arguments, Stop};
use crate::source::Unreadable;
use crate::workspace::{self, Memo, Module};

pub type Analysis = Result<Arc<Behaviour>, Unreadable>;

/// A module's file and the arguments, if the analysis is for some.
type Key = (Arc<Path>, Option<TaskArguments>);

pub struct Modules<'a> {
    pub analyser: Analyser<'a>,
    visitor: Visitor<'a>,
    analyses: Memo<Key, Arc<OnceLock<Analysis>>>,
    builtins: Memo<&'static str, Vec<Arc<Module>>>,
}

impl<'a> Modules<'a> {
    pub fn new(analyser: Analyser<'a>) -> Self {
        Self {
            analyser,
            visitor: analyser.visitor(),
            analyses: Memo::default(),
            builtins: Memo::default(),
        }
    }

    /// The modules of which one runs for a task. Empty if ansible-core is needed and not at hand.
    pub fn behind(&self, action: &Action) -> Vec<Arc<Module>> {
        match action {
            Action::Module(module) => vec![module.clone()],
            Action::Builtin(name) => self.builtins.get(name, || {
                let find = |name| self.analyser.workspace.core_module(name);
                // A picked module is run as it is, without an action plugin of its own.
                let bare = |module| Module {
                    action: workspace::Action::Normal,
                    ..module
                };
                let mut found: Vec<_> = builtin::picks(name).filter_map(find).map(bare).collect();
                if found.is_empty() {
                    found.extend(find(name));
                }
                found.into_iter().map(Arc::new).collect()
            }),
            Action::Missing(_) | Action::Unfollowed { .. } => Vec::new(),
        }
    }

    /// Gives each thread a module of its own. Left to the tasks, all would wait for the same one.
    pub fn analyse_all(&self, stops: &[Stop]) {
        let asked = stops.iter().filter(|stop| stop.left_out.is_none());
        let used = asked.flat_map(|stop| self.behind(&stop.action));
        let used: BTreeMap<_, _> = used.map(|module| (module.path.clone(), module)).collect();
        (used.into_values().par_bridge()).for_each(|module| _ = self.analysis(&module));
    }

    pub fn analysis(&self, module: &Module) -> Analysis {
        self.analyse(module, None)
    }

    pub fn analysis_with(&self, module: &Module, arguments: &Arguments) -> Analysis {
        let options = arguments.options.iter();
        let arguments = TaskArguments {
            given: options
                .map(|(name, value)| (name.clone(), for_engine(value)))
                .collect(),
            may_give_others: arguments.is_open,
        };
        self.analyse(module, Some(&arguments))
    }

    fn analyse(&self, module: &Module, arguments: Option<&TaskArguments>) -> Analysis {
        let key = (module.path.clone(), arguments.cloned());
        let analyse = || {
            self.visitor.with_module(module, |unit| {
                Arc::new(unit.analyse_for(arguments, Questions::default()))
            })
        };
        let slot = self.analyses.get(key, Arc::default);
        slot.get_or_init(analyse).clone()
    }
}

fn for_engine(argument: &Argument) -> engine::Argument {
    use engine::Argument::*;
    match argument {
        Argument::Unknown => Unknown,
        Argument::Null => Null,
        Argument::Bool(flag) => Bool(*flag),
        Argument::Int(number) => i32::try_from(*number).map_or(Unknown, Int),
        Argument::Str(text) => Str(text.clone()),
        Argument::List(items) => List(items.iter().map(for_engine).collect()),
    }
}
