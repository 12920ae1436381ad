//! Conditions, as binary decision diagrams over the tests that a module makes.
//!
//! The newest test lies at the top of a diagram, so entering and leaving a branch touches only a
//! few nodes. An operation that grows past its fuel puts a new atom, a blur, in the place of one
//! operand. A blur keeps the formula that it stands for, so nothing is lost: the run may enter a
//! branch that no path takes, and `example` then finds that out.

mod circuit;
mod examples;
mod formula;
mod queries;
mod solver;

pub use examples::Example;
pub use formula::{Cond, Formula, Mode};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::solver::Solver;

/// Atoms are numbered from 1, in the order of their making.
pub type AtomId = u32;

/// When a condition is named by a blur instead of being worked out.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Nodes that one operation may visit.
    pub fuel: u32,
    /// The same for a conjunction of two large formulas.
    pub fuel_for_large: u32,
    /// Nodes that one test may add to the current paths.
    pub growth: u16,
}

pub enum Atom<T> {
    Test(T),
    /// Stands for a formula that was too costly to combine.
    Blur(Formula),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    atom: AtomId,
    low: Formula,
    high: Formula,
    /// The first of the nodes whose newer branch this one is. They are listed by falling atom, so a
    /// node is found without hashing, and one for the newest test at once.
    parent: u32,
    /// The next node in the list that this one is on.
    sibling: u32,
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// No fewer than the nodes of its diagram, until they are counted.
    size: u16,
    is_counted: bool,
    /// How many nodes are on its list of parents.
    parents: u8,
    /// The last walk that came by.
    walk: u32,
}

#[derive(Clone, Copy, Default)]
struct Division {
    operands: (Formula, Formula),
    shares: (Formula, Formula),
    is_blurred: bool,
}

/// Further parents of one node are hashed, so that finding one never takes a long walk.
const LISTED_PARENTS: u8 = 32;

const CACHE_BITS: u32 = 11;

#[inline]
fn cache_line(a: Formula, b: Formula) -> usize {
    let hash = (u64::from(a.0) << 32 | u64::from(b.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> (64 - CACHE_BITS)) as usize
}

pub struct Logic<T> {
    nodes: Vec<Node>,
    measures: Vec<Measure>,
    unlisted: FxHashMap<(AtomId, Formula, Formula), Formula>,
    /// Numbers the walks that mark nodes.
    walk: u32,
    /// For each atom, the formula that it holds.
    literals: Vec<Formula>,
    conjunctions: Vec<[Formula; 3]>,
    /// The latest paths and tests that were divided, and their two shares. A variable is often taken
    /// apart several times on the same paths, and would get new blurs each time.
    divisions: Vec<Division>,
    atoms: Vec<Atom<T>>,
    blurs: FxHashMap<Formula, Formula>,
    fuel: u32,
    effort: Effort,
    /// Made for the first search, and kept for what it has learnt.
    solver: Option<Box<Solver>>,
    /// How many questions have been too hard for it.
    pub undecided: u32,
    /// How many operations have been blurred.
    pub blurred: u32,
    /// Nodes visited so far, which count as steps.
    pub work: u32,
}

impl<T> Logic<T> {
    pub fn new(effort: Effort) -> Self {
        let mut nodes = Vec::with_capacity(1024);
        nodes.push(Node {
            atom: 0,
            low: Formula::TRUE,
            high: Formula::TRUE,
            parent: 0,
            sibling: 0,
        });
        Self {
            nodes,
            measures: vec![Measure::default()],
            unlisted: FxHashMap::default(),
            walk: 0,
            literals: Vec::with_capacity(256),
            conjunctions: vec![[Formula::TRUE; 3]; 1 << CACHE_BITS],
            divisions: vec![Division::default(); 1 << CACHE_BITS],
            atoms: Vec::with_capacity(256),
            blurs: FxHashMap::default(),
            fuel: 0,
            effort,
            solver: None,
            undecided: 0,
            blurred: 0,
            work: 0,
        }
    }

    pub fn test(&mut self, test: T) -> Formula {
        self.add_atom(Atom::Test(test))
    }

    fn add_atom(&mut self, atom: Atom<T>) -> Formula {
        self.atoms.push(atom);
        let literal = self.push(Node {
            atom: self.newest_atom(),
            low: Formula::FALSE,
            high: Formula::TRUE,
            parent: 0,
            sibling: 0,
        });
        self.literals.push(literal);
        literal
    }

    pub fn literal(&self, atom: AtomId) -> Formula {
        self.literals[atom as usize - 1]
    }

    pub fn atom(&self, id: AtomId) -> &Atom<T> {
        &self.atoms[id as usize - 1]
    }

    /// Whether the atom is a test of this kind.
    pub fn asks(&self, id: AtomId, is_kind: impl FnOnce(&T) -> bool) -> bool {
        matches!(self.atom(id), Atom::Test(test) if is_kind(test))
    }

    /// Whether the formula is one atom, or its negation.
    #[inline]
    fn is_atom(&self, formula: Formula) -> bool {
        let node = &self.nodes[formula.index()];
        node.atom != 0 && node.low.is_constant() && node.high.is_constant()
    }

    pub fn newest_atom(&self) -> AtomId {
        self.atoms.len() as AtomId
    }

    /// The newest atom that the formula depends on, or 0.
    #[inline]
    pub fn top(&self, formula: Formula) -> AtomId {
        self.nodes[formula.index()].atom
    }

    fn node(&mut self, atom: AtomId, low: Formula, high: Formula) -> Formula {
        if low == high {
            return low;
        }
        let negate = high.is_negated();
        let (low, high) = (low.negated_if(negate), high.negated_if(negate));
        let child = low.index().max(high.index());
        if child == 0 {
            return self.literal(atom).negated_if(negate);
        }
        let (mut previous, mut next) = (0, self.nodes[child].parent);
        while let node = &self.nodes[next as usize]
            && node.atom >= atom
        {
            if (node.atom, node.low, node.high) == (atom, low, high) {
                return Formula(next << 1).negated_if(negate);
            }
            (previous, next) = (next, node.sibling);
        }
        let new = Node {
            atom,
            low,
            high,
            parent: 0,
            sibling: next,
        };
        if self.measures[child].parents == LISTED_PARENTS {
            let fresh = Formula((self.nodes.len() as u32) << 1);
            let found = *self.unlisted.entry((atom, low, high)).or_insert(fresh);
            if found == fresh {
                self.push(new);
            }
            return found.negated_if(negate);
        }
        self.measures[child].parents += 1;
        let made = self.push(new);
        match previous {
            0 => self.nodes[child].parent = made.index() as u32,
            _ => self.nodes[previous as usize].sibling = made.index() as u32,
        }
        made.negated_if(negate)
    }

    fn push(&mut self, node: Node) -> Formula {
        let (low, high) = (
            self.measures[node.low.index()].size,
            self.measures[node.high.index()].size,
        );
        let size = low.saturating_add(high).saturating_add(1);
        // A test on top of one counted diagram is one node more.
        let (older, newer) = (
            node.low.index().min(node.high.index()),
            node.low.index().max(node.high.index()),
        );
        let is_counted = older == 0 && (newer == 0 || self.measures[newer].is_counted);
        self.measures.push(Measure {
            size,
            is_counted,
            ..Measure::default()
        });
        self.nodes.push(node);
        Formula((self.nodes.len() as u32 - 1) << 1)
    }

    /// The formula with `atom` false, and with it true. No newer atom may occur in it.
    #[inline]
    pub fn branches(&self, formula: Formula, atom: AtomId) -> (Formula, Formula) {
        let node = self.nodes[formula.index()];
        if node.atom != atom {
            return (formula, formula);
        }
        (
            node.low.negated_if(formula.is_negated()),
            node.high.negated_if(formula.is_negated()),
        )
    }

    #[inline]
    fn trivial_conjunction(a: Formula, b: Formula) -> Option<Formula> {
        if a == b || b == Formula::TRUE || a == Formula::FALSE {
            Some(a)
        } else if a == Formula::TRUE || b == Formula::FALSE {
            Some(b)
        } else {
            (a == !b).then_some(Formula::FALSE)
        }
    }

    #[inline(always)]
    fn conjoin(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        Self::trivial_conjunction(a, b).or_else(|| self.conjoin_nodes(a, b))
    }

    fn conjoin_nodes(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        let (a, b) = (a.min(b), a.max(b));
        let line = cache_line(a, b);
        if let [x, y, result] = self.conjunctions[line]
            && (x, y) == (a, b)
        {
            return Some(result);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(a).max(self.top(b));
        let ((a_low, a_high), (b_low, b_high)) = (self.branches(a, atom), self.branches(b, atom));
        let (low, high) = (self.conjoin(a_low, b_low)?, self.conjoin(a_high, b_high)?);
        let result = self.node(atom, low, high);
        self.conjunctions[line] = [a, b, result];
        Some(result)
    }

    /// Runs one operation on a full tank.
    fn fuelled(
        &mut self,
        tank: u32,
        operation: impl FnOnce(&mut Self) -> Option<Formula>,
    ) -> Option<Formula> {
        self.fuel = tank;
        let result = operation(self);
        self.work = self.work.saturating_add(tank - self.fuel);
        result
    }

    /// If it comes to blurring, `a` is kept and `b` is replaced.
    #[inline]
    pub fn all(&mut self, a: Formula, b: Formula) -> Formula {
        Self::trivial_conjunction(a, b).unwrap_or_else(|| self.all_or_blur(a, b))
    }

    #[inline]
    pub fn exactly_all(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        Self::trivial_conjunction(a, b).or_else(|| {
            // One or two tests, as of an option, cost little against paths of any size.
            let tank = match self.measures[a.index()]
                .size
                .min(self.measures[b.index()].size)
            {
                ..=4 => self.effort.fuel,
                _ => self.effort.fuel_for_large,
            };
            self.fuelled(tank, |logic| logic.conjoin_nodes(a, b))
        })
    }

    fn all_or_blur(&mut self, a: Formula, b: Formula) -> Formula {
        self.exactly_all(a, b)
            .unwrap_or_else(|| self.all_blurring(a, b))
    }

    fn all_blurring(&mut self, a: Formula, b: Formula) -> Formula {
        self.blurred += 1;
        let known = self
            .blurs
            .get(&b.plain())
            .copied()
            .filter(|&blur| self.top(blur) > self.top(a));
        let blur = known.unwrap_or_else(|| self.add_atom(Atom::Blur(b.plain())));
        self.blurs.insert(b.plain(), blur);
        let (low, high) = if b.is_negated() {
            (a, Formula::FALSE)
        } else {
            (Formula::FALSE, a)
        };
        self.node(self.top(blur), low, high)
    }

    /// If it comes to blurring, `a` is replaced: it is what a series of these has piled up.
    #[inline]
    pub fn any(&mut self, a: Formula, b: Formula) -> Formula {
        !self.all(!b, !a)
    }

    pub fn all_of(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Formula {
        !self.any_of(formulas.into_iter().map(|formula| !formula))
    }

    pub fn any_of(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Formula {
        let formulas = formulas.into_iter();
        formulas.fold(Formula::FALSE, |any, formula| self.any(any, formula))
    }

    #[inline]
    pub fn and(&mut self, a: Cond, b: Cond) -> Cond {
        let check = self.all(a.check, b.check);
        let alike = !a.depends_on_mode() && !b.depends_on_mode();
        Cond {
            check,
            real: if alike {
                check
            } else {
                self.all(a.real, b.real)
            },
        }
    }

    pub fn or(&mut self, a: Cond, b: Cond) -> Cond {
        !self.and(!b, !a)
    }

    #[inline]
    fn is_first_visit(&mut self, formula: Formula) -> bool {
        !formula.is_constant()
            && std::mem::replace(&mut self.measures[formula.index()].walk, self.walk) != self.walk
    }

    /// Visits each node of a diagram once, while `visit` says so.
    fn each_node(&mut self, formula: Formula, mut visit: impl FnMut(AtomId) -> bool) {
        self.walk += 1;
        let mut pending = SmallVec::<[Formula; 32]>::from_slice(&[formula]);
        while let Some(formula) = pending.pop() {
            if self.is_first_visit(formula) {
                let node = self.nodes[formula.index()];
                if !visit(node.atom) {
                    return;
                }
                pending.push(node.low);
                pending.push(node.high);
            }
        }
    }

    /// The atoms that the formula depends on.
    pub fn support(&mut self, formula: Formula) -> FxHashSet<AtomId> {
        let (mut atoms, mut nodes) = (FxHashSet::default(), 0);
        self.each_node(formula, |atom| {
            atoms.insert(atom);
            nodes += 1;
            true
        });
        self.work = self.work.saturating_add(nodes / 2);
        atoms
    }

    /// Whether `formula` has many more nodes than `base`, from which it was made.
    #[inline]
    fn outgrows(&mut self, formula: Formula, base: Formula) -> bool {
        let growth = self.effort.growth;
        let at_most = self.measures[formula.index()].size;
        at_most > growth && formula != base && {
            let allowed = self
                .count(base, growth * 5)
                .saturating_add(growth)
                .min(growth * 5);
            at_most > allowed && self.count(formula, growth * 5) > allowed
        }
    }

    fn count(&mut self, formula: Formula, most: u16) -> u16 {
        if !self.measures[formula.index()].is_counted {
            let mut size = 0;
            self.each_node(formula, |_| {
                size += 1;
                size <= most
            });
            let measure = &mut self.measures[formula.index()];
            (measure.size, measure.is_counted) = (size, true);
        }
        self.measures[formula.index()].size
    }

    /// The paths among `paths` on which `cond` holds, and the others, kept small enough to run on.
    pub fn divide(&mut self, paths: Cond, cond: Cond) -> (Cond, Cond) {
        let (yes, no) = self.divide_half(paths.real, cond.real);
        let alike = !paths.depends_on_mode() && !cond.depends_on_mode();
        let (check_yes, check_no) = if alike {
            (yes, no)
        } else {
            self.divide_half(paths.check, cond.check)
        };
        (
            Cond {
                check: check_yes,
                real: yes,
            },
            Cond {
                check: check_no,
                real: no,
            },
        )
    }

    #[inline]
    fn divide_half(&mut self, paths: Formula, test: Formula) -> (Formula, Formula) {
        match (paths, test) {
            (Formula::FALSE, _) | (_, Formula::TRUE) => return (paths, Formula::FALSE),
            (_, Formula::FALSE) => return (Formula::FALSE, paths),
            _ => {}
        }
        let line = cache_line(paths, test);
        let known = self.divisions[line];
        if known.operands == (paths, test) {
            self.blurred += u32::from(known.is_blurred);
            return known.shares;
        }
        let blurred = self.blurred;
        let shares = self.divide_anew(paths, test);
        self.divisions[line] = Division {
            operands: (paths, test),
            shares,
            is_blurred: self.blurred != blurred,
        };
        shares
    }

    fn divide_anew(&mut self, paths: Formula, test: Formula) -> (Formula, Formula) {
        match self.exactly_all(paths, test) {
            Some(yes) if yes == paths => return (yes, Formula::FALSE),
            Some(Formula::FALSE) => return (Formula::FALSE, paths),
            Some(yes) if self.measures[test.index()].size <= 2 || !self.outgrows(yes, paths) => {
                if let Some(no) = self.exactly_all(paths, !test) {
                    return (yes, no);
                }
            }
            _ => {}
        }
        (
            self.all_blurring(paths, test),
            self.all_blurring(paths, !test),
        )
    }

    /// `part`, which lies within `paths`, kept small enough to run on.
    #[inline]
    pub fn lightened(&mut self, part: Cond, paths: Cond) -> Cond {
        let mut lighten = |part, paths| {
            if self.outgrows(part, paths) {
                self.all_blurring(paths, part)
            } else {
                part
            }
        };
        Cond {
            check: lighten(part.check, paths.check),
            real: lighten(part.real, paths.real),
        }
    }
}
