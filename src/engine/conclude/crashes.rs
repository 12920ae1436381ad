//! Which steps raise in check mode, on a path on which the real run succeeds.

use rustc_hash::FxHashMap;

use super::Inquiry;
use super::paths::Avoiding;
use crate::behaviour::{Crash, Gap, GapKind};
use crate::engine::domain::Test;
use crate::engine::limits;
use crate::engine::logic::{Formula, Mode};
use crate::engine::trace::{Slip, Stumble};

/// Where check mode has crashed, and how many effects were on record by then.
pub type Crashed = (Formula, usize);

impl<'a> Inquiry<'_, 'a> {
    pub(super) fn crashes(&mut self, gaps: &mut Vec<Gap>) -> (Vec<Crash>, Vec<Crashed>) {
        let (mut crashes, mut crashed) = (Vec::<Crash>::new(), Vec::<Crashed>::new());
        let (mut written, mut effects) = (Formula::FALSE, self.trace.effects.iter().peekable());
        let mut tries = FxHashMap::<_, usize>::default();
        for stumble in &self.trace.stumbles {
            while let Some(effect) = effects.next_if(|effect| effect.position < stumble.effects) {
                if effect.paths.depends_on_mode() {
                    written = self.logic.any(written, effect.paths.real);
                }
            }
            let site = stumble.here.site;
            let tries = tries.entry(site).or_default();
            *tries += 1;
            if *tries > limits::EXAMPLES || self.library.is_model(site.program) {
                continue;
            }
            let mut avoided = self.failures(Mode::Check, stumble.failures, Avoiding::All);
            // Where the real run fails too, check mode is not at fault. And a path crashes once.
            avoided.extend(self.failures(Mode::Real, usize::MAX, Avoiding::All));
            avoided.extend(crashed.iter().map(|earlier| earlier.0));
            let undecided = self.logic.undecided;
            let is_shown = self
                .shown(stumble.paths, &avoided, Test::is_doubtful)
                .is_some();
            let is_open = !is_shown && self.logic.undecided != undecided;
            if (is_shown || is_open) && self.is_our_own_slip(stumble, written) {
                continue;
            }
            if !is_shown {
                if is_open {
                    // The next time round, the same step would be just as hard.
                    (*tries, self.too_hard.crashes) = (limits::EXAMPLES, true);
                    gaps.push(Gap {
                        kind: GapKind::OpenQuestion,
                        what: format!("whether `{}` raises in check mode", self.quote(site)),
                        place: self.place_outside_models(stumble.here),
                        in_check_mode: false,
                    });
                }
                continue;
            }
            crashed.push((stumble.paths, stumble.effects));
            let code = self.quote(stumble.here.site);
            let (fault, note) = words(stumble.slip, &code, stumble.here.site.program.none);
            let trail = self.trail(stumble.here, &format!("`{code}` {note}"));
            if !crashes
                .iter()
                .any(|earlier| earlier.trail.last() == trail.last())
            {
                let when = self.needed_for(stumble.paths, &avoided);
                let given = self.given_for(stumble.paths, &avoided);
                crashes.push(Crash {
                    fault,
                    when,
                    given,
                    trail,
                });
            }
        }
        (crashes, crashed)
    }

    /// Whether both modes would raise here even where nothing is written. Working modules do not,
    /// so the value is one that the analysis allows and the module never has.
    fn is_our_own_slip(&mut self, stumble: &Stumble, written: Formula) -> bool {
        let unwritten = self.logic.all(stumble.in_both_modes, !written);
        self.reaches_within(unwritten, Mode::Real, stumble.failures, limits::LARGE_PROOF)
    }
}

/// What completes "in check mode the module ...", and what completes "`code` ...".
fn words(slip: Slip, code: &str, none: &str) -> (String, String) {
    let (fault, note) = match slip {
        Slip::Unset => (
            format!("reads `{code}`, which only the real run sets"),
            "is not set in check mode",
        ),
        Slip::MissingKey => (
            format!("reads `{code}`, a key that only the real run sets"),
            "has no such key in check mode",
        ),
        Slip::TooShort => (
            format!("takes `{code}` from a value that is shorter than the real run's"),
            "finds too few members in check mode",
        ),
        Slip::DecodesNothing => (
            format!("parses an empty text in `{code}`, where the real run has a value"),
            "gets an empty text in check mode",
        ),
        Slip::UsesNone => (
            format!("uses `{none}` in `{code}`, where the real run has a value"),
            &*format!("meets `{none}` in check mode"),
        ),
        Slip::UsesStandIn => (
            format!("reads `{code}` from a stand-in, where the real run has an object"),
            "meets a stand-in in check mode",
        ),
        Slip::UsesEmptyLookup => (
            format!(
                "reads `{code}` from a lookup that found nothing, where the real run has a value"
            ),
            "meets the empty result of a lookup in check mode",
        ),
        Slip::OpensMissingFile => (
            format!("opens a file in `{code}` that only the real run has made"),
            "finds no file in check mode",
        ),
        Slip::Undefined => (
            format!("uses `{code}`, which does not exist, in code that the real run skips"),
            "does not exist",
        ),
    };
    (fault, note.to_owned())
}
