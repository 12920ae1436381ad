//! Tells apart the ways in which check mode gets to one write. Each needs a guard of its own.

use std::ptr;

use rustc_hash::FxHashMap;

use super::Inquiry;
use crate::engine::domain::{Here, Site};
use crate::engine::logic::Formula;
use crate::engine::trace::Effect;
use crate::syntax::ir::{ExprId, Program};

/// The places of the calls under way.
type Calls = Vec<(*const Program, Option<ExprId>)>;

#[derive(Default)]
pub(super) struct Ways<'t, 'a> {
    /// The first write on each way, and all the paths of check mode on which that way is taken.
    pub found: Vec<(&'t Effect<'a>, Formula)>,
    positions: FxHashMap<Calls, usize>,
    /// For the calls in the module's own files alone, the paths of all the ways through them.
    through_own_calls: FxHashMap<Calls, Formula>,
}

pub(super) fn is_same_way<'a>(a: Here<'a>, b: Here<'a>) -> bool {
    let sites = |end: Here<'a>| end.outwards().map(|here| here.site);
    sites(a).eq(sites(b))
}

impl<'t, 'a> Inquiry<'t, 'a> {
    /// Whether the effect is a further pass of a loop, or a helper's retry: `request()` sends again
    /// after a 401, but only where it has sent before, and one guard stops both.
    pub(super) fn joins_a_known_way(
        &mut self,
        ways: &mut Ways<'t, 'a>,
        effect: &Effect<'a>,
    ) -> bool {
        if ways.found.is_empty() || effect.paths.check == Formula::FALSE {
            return false;
        }
        if let Some(&position) = ways.positions.get(&self.all_calls(effect)) {
            let paths = &mut ways.found[position].1;
            *paths = self.logic.any(*paths, effect.paths.check);
            return true;
        }
        let known = ways.through_own_calls.get(&self.own_calls(effect));
        known.is_some_and(|&known| !self.meet(&[effect.paths.check, !known]))
    }

    pub(super) fn add_way(
        &mut self,
        ways: &mut Ways<'t, 'a>,
        effect: &'t Effect<'a>,
        paths: Formula,
    ) {
        ways.positions
            .insert(self.all_calls(effect), ways.found.len());
        ways.found.push((effect, paths));
        let known = ways.through_own_calls.entry(self.own_calls(effect));
        let known = known.or_insert(Formula::FALSE);
        *known = self.logic.any(*known, effect.paths.check);
    }

    fn all_calls(&self, effect: &Effect<'a>) -> Calls {
        calls(effect, |site| !self.is_model(site.program))
    }

    fn own_calls(&self, effect: &Effect<'a>) -> Calls {
        calls(effect, |site| self.is_own(site))
    }

    /// Whether it lies in the module's file or in its action plugin.
    pub(super) fn is_own(&self, site: Site<'a>) -> bool {
        self.subject.has(site.program)
    }
}

fn calls<'a>(effect: &Effect<'a>, counts: impl Fn(Site<'a>) -> bool) -> Calls {
    let sites = effect.here.outwards().map(|here| here.site);
    let counted = sites.filter(|&site| counts(site));
    counted
        .map(|site| (ptr::from_ref(site.program), site.expr))
        .collect()
}
