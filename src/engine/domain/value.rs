//! Abstract values. They live in an arena that is dropped with the module's analysis.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ptr;

use bumpalo::collections::Vec as ArenaVec;
use smallvec::SmallVec;

use super::builtin::Builtin;
use super::frame::Frame;
use super::taint::{Flags, Taint};
use crate::engine::logic::Cond;
use crate::library::{Library, Node};
use crate::syntax::ir::{Container, Expr, ExprId, Item, Program, Rows, Scope};

#[derive(Clone, Copy)]
pub enum Val<'a> {
    /// What a variable holds before it is assigned.
    Unbound,
    None,
    Bool(bool),
    Int(i32),
    Str(&'a str),
    /// Two values as text, joined. Either may be unknown or a choice.
    Text(&'a (Val<'a>, Val<'a>)),
    Unknown(&'a Unknown<'a>),
    Choice(&'a Choice<'a>),
    Object(&'a Object<'a>),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    /// A callable, and the receiver that it gets first.
    Bound(&'a (Val<'a>, Val<'a>)),
    /// A method of a string or container, by name.
    Method(&'a (Val<'a>, &'a str)),
    Builtin(Builtin),
    Descriptor(&'a Descriptor<'a>),
    /// An object, seen from past a class of its ancestry.
    Super(&'a (Val<'a>, &'a Class<'a>)),
    Package(&'a Package<'a>),
}

/// `then` on the paths where `cond` holds, else `otherwise`.
pub struct Choice<'a> {
    pub cond: Cond,
    pub then: Val<'a>,
    pub otherwise: Val<'a>,
    /// Whether the mode has a say, here or further down.
    pub modal: bool,
    /// Each alternative is unknown data, a number, a flag or nothing.
    pub is_plain_data: bool,
    /// No alternative is a word, a function or a class.
    pub is_passive: bool,
}

#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    pub identity: Identity,
    pub taint: Taint<'a>,
    pub sort: Sort<'a>,
    /// The attribute or import that it was reached by.
    pub name: &'a str,
    /// What it is an attribute, item or element of.
    pub parent: Option<&'a Unknown<'a>>,
    /// It is certainly true, as a new object or a count that has grown is.
    pub truthy: bool,
}

/// Hashes of how a value was computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    /// The same for values that are equal, so that two tests of them agree.
    pub exact: u64,
    /// The same also in another pass of a loop, or after the target has changed.
    pub likeness: u64,
}

fn mix(a: u64, b: u64) -> u64 {
    let wide = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (wide >> 64) as u64 ^ wide as u64
}

impl Identity {
    pub fn of(value: impl Hash) -> Self {
        let hash = rustc_hash::FxBuildHasher.hash_one(value);
        Self {
            exact: hash,
            likeness: hash,
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            exact: mix(self.exact, other.exact),
            likeness: mix(self.likeness, other.likeness),
        }
    }

    /// Another value of the same making.
    pub fn instance(self, number: u32) -> Self {
        if number == 0 {
            self
        } else {
            Self {
                exact: mix(self.exact, number.into()),
                ..self
            }
        }
    }
}

/// What is known of an unknown value's type.
#[derive(Clone, Copy)]
pub enum Sort<'a> {
    Data,
    /// The option with this position among the module's options.
    Option(usize),
    /// A task's arguments, whose items are options.
    Arguments,
    /// Something that the library data names.
    Library(&'a Node),
    /// From a library that the data does not know.
    Foreign,
    /// A connection to a service, or one of its attributes.
    Client,
    /// What a client returned, which may be data or a handle on a remote object.
    Reply,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Container(Container),
    Instance(&'a Class<'a>),
}

/// What an object holds until something looks inside.
#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    pub program: &'a Program,
    pub items: Rows<Item>,
}

impl Deferred<'_> {
    /// Whether a member, or a key, is this string.
    pub fn has_string(self, wanted: &str) -> bool {
        self.program.items(self.items).iter().any(|&item| {
            matches!(item, Item::Plain(first) | Item::Keyed(first, _)
                if matches!(self.program.expr(first), Expr::Str(text) if self.program.text(text) == wanted))
        })
    }
}

pub struct Object<'a> {
    pub kind: Kind<'a>,
    pub entries: RefCell<ArenaVec<'a, Entry<'a>>>,
    pub deferred: Cell<Option<Deferred<'a>>>,
    /// The paths on which it was made. An entry made on all of them is always present.
    pub born: Cond,
    pub serial: u32,
    /// Counts its changes.
    pub version: Cell<u32>,
    /// Some entry has an unknown key, or stands for several.
    pub open: Cell<bool>,
    /// The last walk that came by, so that cycles end.
    pub visited: Cell<u32>,
    /// It is a module's `params`, which also answer to aliases.
    pub is_params: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// `Unbound` in a list, tuple or set.
    pub key: Val<'a>,
    pub value: Val<'a>,
    pub present: Cond,
    /// It stands for any number of entries.
    pub many: bool,
    pub site: Site<'a>,
}

pub struct Function<'a> {
    pub scope: &'a Scope,
    pub outer: &'a Frame<'a>,
    /// For each parameter; `Unbound` until it is first needed, or where there is none.
    pub defaults: &'a [Cell<Val<'a>>],
}

pub struct Class<'a> {
    pub name: &'a str,
    pub body: &'a Frame<'a>,
    /// Its ancestors, in the order in which attributes are looked up.
    pub ancestors: &'a [&'a Class<'a>],
    /// An ancestor whose code is not at hand.
    pub foreign: Option<&'a Unknown<'a>>,
    /// Attributes assigned from outside the body.
    pub assigned: &'a Object<'a>,
}

pub enum Descriptor<'a> {
    Property { get: Val<'a>, set: Option<Val<'a>> },
    Static(Val<'a>),
    OfClass(Val<'a>),
}

/// An imported file or folder.
pub struct Package<'a> {
    pub name: &'a str,
    pub frame: Option<&'a Frame<'a>>,
}

/// An expression of a program.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub program: &'a Program,
    pub expr: Option<ExprId>,
}

impl PartialEq for Site<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.program, other.program) && self.expr == other.expr
    }
}

impl Eq for Site<'_> {}

impl Hash for Site<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (ptr::from_ref(self.program), self.expr).hash(state);
    }
}

/// A call that is under way.
pub struct Call<'a> {
    pub from: Here<'a>,
    pub function: &'a Function<'a>,
    pub receiver: Val<'a>,
    pub depth: u32,
    pub frame: &'a Frame<'a>,
    /// A hash of the constants among its arguments, which may pick what it does.
    pub constants: u64,
}

/// A site, and the calls that lead to it.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub site: Site<'a>,
    pub call: Option<&'a Call<'a>>,
}

impl<'a> Here<'a> {
    /// The calls under way, innermost first.
    pub fn calls(self) -> impl Iterator<Item = &'a Call<'a>> {
        std::iter::successors(self.call, |call| call.from.call)
    }

    /// The innermost place that a user could look at. The models of Ansible's own code are none.
    pub fn outside_models(self, library: &Library) -> Self {
        let mut places = self.outwards();
        places
            .find(|here| !library.is_model(here.site.program))
            .unwrap_or(self)
    }

    /// This site, then that of each call under way.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.calls().map(|call| call.from))
    }
}

impl<'a> Function<'a> {
    pub fn name(&self) -> &'a str {
        self.outer.program().text(self.scope.name)
    }
}

impl<'a> Class<'a> {
    pub fn lineage(&'a self) -> impl Iterator<Item = &'a Class<'a>> {
        std::iter::once(self).chain(self.ancestors.iter().copied())
    }

    pub fn derives_from(&'a self, other: &Class<'a>) -> bool {
        self.lineage().any(|class| ptr::eq(class, other))
    }
}

impl<'a> Object<'a> {
    pub fn is(&self, container: Container) -> bool {
        matches!(self.kind, Kind::Container(kind) if kind == container)
    }

    /// Whether its entries have keys.
    pub fn is_keyed(&self) -> bool {
        matches!(
            self.kind,
            Kind::Container(Container::Dict) | Kind::Instance(_)
        )
    }

    pub fn class(&self) -> Option<&'a Class<'a>> {
        match self.kind {
            Kind::Instance(class) => Some(class),
            Kind::Container(_) => None,
        }
    }
}

impl<'a> Val<'a> {
    pub fn is_constant(self) -> bool {
        matches!(self, Val::None | Val::Bool(_) | Val::Int(_) | Val::Str(_))
    }

    /// The class of an instance.
    pub fn class(self) -> Option<&'a Class<'a>> {
        if let Val::Object(object) = self {
            object.class()
        } else {
            None
        }
    }

    pub fn as_str(self) -> Option<&'a str> {
        if let Val::Str(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// Whether the two are certainly one value.
    #[inline]
    pub fn is(self, other: Val<'a>) -> bool {
        match (self, other) {
            (Val::Str(a), Val::Str(b)) => a == b,
            (Val::Unbound, Val::Unbound) | (Val::None, Val::None) => true,
            (Val::Bool(a), Val::Bool(b)) => a == b,
            (Val::Int(a), Val::Int(b)) => a == b,
            (Val::Unknown(a), Val::Unknown(b)) => a.identity.exact == b.identity.exact,
            (Val::Text(a), Val::Text(b)) => ptr::eq(a, b),
            (Val::Bound(a), Val::Bound(b)) => a.0.is(b.0) && a.1.is(b.1),
            (Val::Choice(a), Val::Choice(b)) => ptr::eq(a, b),
            (Val::Object(a), Val::Object(b)) => ptr::eq(a, b),
            (Val::Function(a), Val::Function(b)) => ptr::eq(a, b),
            (Val::Class(a), Val::Class(b)) => ptr::eq(a, b),
            (Val::Package(a), Val::Package(b)) => a.name == b.name,
            (Val::Builtin(a), Val::Builtin(b)) => a == b,
            _ => false,
        }
    }

    pub fn is_modal(self) -> bool {
        matches!(self, Val::Choice(choice) if choice.modal)
    }
}

/// What an atom asks.
pub struct Test<'a> {
    pub taint: Taint<'a>,
    pub here: Here<'a>,
    /// It asks whether a call raised an exception.
    pub is_exception: bool,
    /// Both modes make it.
    pub is_common: bool,
    /// The likeness of what it tests, which a second read of the same thing has too.
    pub likeness: Option<u64>,
}

impl Test<'_> {
    /// Whether the user alone decides it.
    pub fn is_input(&self) -> bool {
        self.taint.is_input() && !self.is_exception
    }

    /// A suboption counts as data, since some of the values that it is tested for may be refused.
    pub fn is_about_option(&self) -> bool {
        self.is_input() && !self.taint.has(Flags::NESTED | Flags::SUMMARISED)
    }

    /// Whether it may hide a test of check mode, or of something that the run knows better.
    pub fn is_doubtful(&self) -> bool {
        self.taint.has(Flags::MODE | Flags::LOST)
    }
}

/// Alternatives, each with the paths on which it is the value. None is itself a choice.
pub type Cases<'a> = SmallVec<[(Cond, Val<'a>); 4]>;

/// The name of the element that stands for all the values of an unknown mapping.
pub const VALUE: &str = "<value>";
