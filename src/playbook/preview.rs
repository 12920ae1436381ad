//! Evaluates Jinja as a run with `--check` would, as far as check mode alone decides it, and
//! collects the reads that get no real result.

use std::rc::Rc;

use super::builtin;
use super::outcome::{Harm, Known, Misread, Origin, Outcome};
use super::project::Project;
use super::scope::{Binding, Course, Run, Scope};
use super::snippet::{Snippet, Value};
use super::text::Text;
use super::variables::{short, variables_of};
use crate::source::Span;
use crate::syntax::jinja::{Applied, Args, Expr, Operator};

/// How many variables one expression may expand.
const MAX_EXPANSIONS: usize = 200;

/// The keys that any result may have.
const COMMON_KEYS: [&str; 7] = [
    "msg",
    "skip_reason",
    "skipped_reason",
    "item",
    "invocation",
    "attempts",
    "ansible_loop_var",
];

pub struct Preview<'a> {
    project: &'a Project<'a>,
    scope: &'a Scope,
    /// The loop's variable.
    item: Option<(&'a str, Known)>,
    expanding: Vec<*const Value>,
    expansions: usize,
    /// Whether anything evaluated so far is different in check mode.
    pub depends_on_mode: bool,
    /// Whether it used a variable that was made from a misread.
    pub is_suspect: bool,
}

impl<'a> Preview<'a> {
    pub fn new(project: &'a Project<'a>, scope: &'a Scope, item: Option<(&'a str, Known)>) -> Self {
        Self {
            project,
            scope,
            item,
            expanding: Vec::new(),
            expansions: 0,
            depends_on_mode: false,
            is_suspect: false,
        }
    }

    /// A list of conditions, all of which must hold.
    pub fn all(&mut self, conditions: &[Snippet]) -> Outcome {
        let start = Outcome::from(Known::Bool(true));
        conditions.iter().fold(start, |so_far, next| {
            so_far.then(false, || self.snippet(next))
        })
    }

    pub fn value(&mut self, value: &Value) -> Outcome {
        let parts = value.snippets.iter().map(|snippet| self.snippet(snippet));
        let outcome = parts.fold(Outcome::default(), Outcome::and);
        if value.is_scalar {
            outcome
        } else {
            outcome.giving(Known::Unknown)
        }
    }

    pub fn snippet(&mut self, snippet: &Snippet) -> Outcome {
        if self.expanding.is_empty() {
            self.expansions = 0;
        }
        snippet
            .expr
            .as_ref()
            .map_or_else(Outcome::default, |expr| self.eval(expr, &snippet.text))
    }

    fn eval(&mut self, expr: &Expr, text: &Rc<Text>) -> Outcome {
        match expr {
            Expr::Name(word) => self.variable(&word.text, false, text, word.span),
            Expr::Local(span, Some(value)) if self.may_expand() => {
                read_at(self.eval(value, text).value, text, *span).into()
            }
            Expr::Element(list) => self.eval(list, text).value.element().into(),
            Expr::Str(word) => Known::Str((*word.text).into()).into(),
            Expr::Int(number) => Known::Int(*number).into(),
            Expr::Bool(truth) => Known::Bool(*truth).into(),
            Expr::Get { of, key, .. } => match (variables_of(of), &**key) {
                (Some(of_host), Expr::Str(word)) => {
                    self.variable(&word.text, of_host, text, word.span)
                }
                _ => {
                    let (whole, key) = (self.eval(of, text), self.eval(key, text));
                    let item = self.item(whole, &key.value);
                    key.and(item)
                }
            },
            Expr::Filter(filter) => self.filter(filter, text),
            Expr::Test(test) => self.test(test, text),
            Expr::Call { callee, args, .. } => self.call(callee, args, text),
            Expr::Not(operand) => {
                let operand = self.eval(operand, text);
                let negated = Known::from_truth(operand.value.truth().map(|truth| !truth));
                operand.giving(negated)
            }
            Expr::Binary(operator @ (Operator::And | Operator::Or), left, right) => self
                .eval(left, text)
                .then(*operator == Operator::Or, || self.eval(right, text)),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.eval(left, text), self.eval(right, text));
                let truth = self.compare(*operator, &left, &right);
                left.and(right).giving(Known::from_truth(truth))
            }
            Expr::If(parts) => self.choose(&parts[0], &parts[1], &parts[2], text),
            Expr::For(parts) => match self.eval(&parts[0], text) {
                items if items.value.is_empty() || matches!(items.value, Known::Undefined) => items,
                items => items.and(self.eval(&parts[1], text)),
            }
            .giving(Known::Unknown),
            Expr::List(items) => {
                let outcomes: Vec<_> = items.iter().map(|item| self.eval(item, text)).collect();
                let list = Known::List(outcomes.iter().map(|item| item.value.clone()).collect());
                outcomes
                    .into_iter()
                    .fold(Outcome::default(), Outcome::and)
                    .giving(list)
            }
            _ => {
                let mut outcome = Outcome::default();
                expr.for_each_child(&mut |part| {
                    outcome.misreads.extend(self.eval(part, text).misreads)
                });
                outcome
            }
        }
    }

    fn may_expand(&mut self) -> bool {
        self.expansions += 1;
        self.expansions <= MAX_EXPANSIONS
    }

    fn variable(&mut self, name: &str, of_host: bool, text: &Rc<Text>, span: Span) -> Outcome {
        if let Some((_, item)) = self
            .item
            .as_ref()
            .filter(|(own, _)| *own == name && !of_host)
        {
            return read_at(item.clone(), text, span).into();
        }
        let flag = match self.scope.get(name, of_host) {
            _ if name == "ansible_check_mode" => true,
            Some(Binding::Flag(truth)) => *truth,
            Some(Binding::Suspect) => {
                self.is_suspect = true;
                return Outcome::default();
            }
            Some(Binding::Result(run)) if run.skip(self.project).is_some() => {
                let read = Origin {
                    run: run.clone(),
                    text: text.clone(),
                    span,
                };
                return Known::Result {
                    read,
                    is_item: false,
                }
                .into();
            }
            Some(Binding::Lazy(value)) if !value.snippets.is_empty() => {
                return self.expand(value, text, span);
            }
            _ => return Outcome::default(),
        };
        self.depends_on_mode = true;
        Known::Bool(flag).into()
    }

    /// The user can override any variable, so only what follows from check mode is taken as known.
    fn expand(&mut self, value: &Rc<Value>, text: &Rc<Text>, span: Span) -> Outcome {
        if self.expanding.contains(&Rc::as_ptr(value)) || !self.may_expand() {
            return Outcome::default();
        }
        let before = std::mem::take(&mut self.depends_on_mode);
        self.expanding.push(Rc::as_ptr(value));
        let outcome = self.value(value);
        self.expanding.pop();
        let is_known = self.depends_on_mode || matches!(outcome.value, Known::Result { .. });
        self.depends_on_mode |= before;
        let known = if is_known {
            read_at(outcome.value.clone(), text, span)
        } else {
            Known::Unknown
        };
        outcome.giving(known)
    }

    fn item(&mut self, whole: Outcome, key: &Known) -> Outcome {
        match (whole.value.clone(), key) {
            (Known::Result { read, is_item }, Known::Str(key)) => {
                whole.and(self.field(read, is_item, key))
            }
            (results @ Known::Results(_), _) => whole.giving(results.element()),
            (Known::Undefined, _) => whole,
            (empty, _) if empty.is_empty() => whole.failing(Harm::Undefined),
            _ => whole.giving(Known::Unknown),
        }
    }

    fn field(&mut self, origin: Origin, is_item: bool, key: &Rc<str>) -> Outcome {
        let run = origin.run.clone();
        let Some(skip) = run.skip(self.project) else {
            return Outcome::default();
        };
        let repeat = run.task.keywords.repeat.as_ref();
        let is_whole_loop = repeat.is_some() && !is_item;
        let stand_in = skip
            .builtin
            .and_then(|module| builtin::stand_in(module, key));
        let (value, harm) = match (&**key, stand_in) {
            ("changed", _) if skip.predicts => return Outcome::default(),
            ("changed", _) => (Known::Bool(false), None),
            ("skipped", _) if skip.predicts => return Outcome::default(),
            ("skipped", _) => (Known::Bool(true), None),
            ("results", _) if is_whole_loop => (Known::Results(origin.clone()), None),
            // A real run that gets past the task has succeeded too, unless failure is allowed.
            ("failed", _) if !run.may_fail || run.course != Course::Previewed => {
                return Known::Bool(false).into();
            }
            ("failed", _) => (Known::Bool(false), Some(Harm::StandIn)),
            _ if is_whole_loop || COMMON_KEYS.contains(&&**key) => return Outcome::default(),
            _ if repeat.is_some_and(|repeat| {
                repeat.item == *key || repeat.index.as_ref() == Some(key)
            }) =>
            {
                return Outcome::default();
            }
            ("rc", Some(code)) if !run.may_fail && !judges_failure(&run) => {
                return Known::of_data(code).into();
            }
            (_, Some(stand_in)) => (Known::of_data(stand_in), Some(Harm::StandIn)),
            _ if skip
                .builtin
                .is_some_and(|module| builtin::also_registers(module, key)) =>
            {
                return Outcome::default();
            }
            _ => (Known::Undefined, Some(Harm::Undefined)),
        };
        self.depends_on_mode = true;
        let misreads = harm.map(|harm| Misread {
            origin,
            key: key.clone(),
            harm,
            is_missing: harm == Harm::Undefined,
        });
        Outcome {
            value,
            misreads: misreads.into_iter().collect(),
        }
    }

    fn choose(&mut self, test: &Expr, then: &Expr, otherwise: &Expr, text: &Rc<Text>) -> Outcome {
        let test = self.eval(test, text);
        match test.value.truth() {
            Some(truth) => test.and(self.eval(if truth { then } else { otherwise }, text)),
            None => test
                .and(self.eval(then, text))
                .and(self.eval(otherwise, text))
                .giving(Known::Unknown),
        }
    }

    fn compare(&mut self, operator: Operator, left: &Outcome, right: &Outcome) -> Option<bool> {
        let is_blank = |side: &Outcome| side.value.is_empty() && !side.misreads.is_empty();
        match (operator, &left.value, &right.value) {
            (Operator::Equal, Known::Unknown, _) | (Operator::Equal, _, Known::Unknown) => {
                (is_blank(left) || is_blank(right)).then_some(false)
            }
            (Operator::Equal, left, right) => left.equals(right),
            (Operator::Less, Known::Int(left), Known::Int(right)) => Some(left < right),
            (Operator::Greater, Known::Int(left), Known::Int(right)) => Some(left > right),
            (Operator::In, Known::Str(key), Known::Result { read, is_item }) => {
                match self.field(read.clone(), *is_item, key).value {
                    Known::Unknown => None,
                    value => Some(!matches!(value, Known::Undefined)),
                }
            }
            (Operator::In, Known::Str(part), Known::Str(whole)) => Some(whole.contains(&**part)),
            (Operator::In, _, within) if within.is_empty() => Some(false),
            (Operator::In, item, Known::List(items)) => items
                .iter()
                .try_fold(false, |found, other| Some(found || item.equals(other)?)),
            _ => None,
        }
    }

    fn arguments(&mut self, args: &Args, text: &Rc<Text>) -> Outcome {
        args.all()
            .map(|argument| self.eval(argument, text))
            .fold(Outcome::default(), Outcome::and)
    }

    fn test(&mut self, test: &Applied, text: &Rc<Text>) -> Outcome {
        let subject = self.eval(&test.to, text);
        let name = short(&test.name);
        if let Some(status) = self.status(name, &subject.value) {
            return subject.and(status);
        }
        let truth = match (name, &subject.value) {
            ("defined" | "undefined", value) => {
                let is_defined = match value {
                    Known::Unknown => None,
                    value => Some(!matches!(value, Known::Undefined)),
                };
                let truth = is_defined.map(|is_defined| is_defined == (name == "defined"));
                return subject
                    .at_least(Harm::Raises)
                    .giving(Known::from_truth(truth));
            }
            ("true" | "false", Known::Bool(truth)) => Some(*truth == (name == "true")),
            ("truthy" | "falsy", value) => value.truth().map(|truth| truth == (name == "truthy")),
            ("match" | "search" | "regex" | "contains", value) if value.is_empty() => Some(false),
            ("none", Known::Str(_) | Known::Int(_) | Known::List(_)) => Some(false),
            _ => None,
        };
        subject
            .and(self.arguments(&test.args, text))
            .giving(Known::from_truth(truth))
    }

    /// `is skipped` and its kin, which were once filters.
    fn status(&mut self, name: &str, subject: &Known) -> Option<Outcome> {
        let Known::Result { read, is_item } = subject else {
            return None;
        };
        let (key, expected) = match name {
            "skipped" | "skip" => ("skipped", true),
            "changed" | "change" => ("changed", true),
            "failed" | "failure" => ("failed", true),
            "succeeded" | "success" | "successful" => ("failed", false),
            _ => return None,
        };
        if key == "skipped" && read.run.skip(self.project)?.predicts {
            return Some(Known::Bool(false).into());
        }
        let field = self.field(read.clone(), *is_item, &key.into());
        let truth = field.value.truth().map(|truth| truth == expected);
        Some(field.giving(Known::from_truth(truth)))
    }

    fn filter(&mut self, filter: &Applied, text: &Rc<Text>) -> Outcome {
        let (name, args) = (short(&filter.name), &filter.args);
        if let ("ternary", [then, otherwise, ..]) = (name, &args.positional[..]) {
            return self.choose(&filter.to, then, otherwise, text);
        }
        let subject = self.eval(&filter.to, text);
        if let Some(status) = self.status(name, &subject.value) {
            return subject.and(status);
        }
        let is_blank = subject.value.is_empty();
        let value = match (name, subject.value.clone()) {
            ("default" | "d", _) => return self.default(subject, args, text),
            (_, Known::Results(origin)) => {
                return subject.and(self.each_result(name, origin, args));
            }
            (_, Known::Undefined) => return subject,
            ("first" | "last" | "min" | "max" | "random", _) if is_blank => {
                return subject.failing(Harm::Undefined);
            }
            ("from_json", _) if is_blank => return subject.failing(Harm::Raises),
            ("length" | "count" | "int", _) if is_blank => Known::Int(0),
            ("bool", _) if is_blank => Known::Bool(false),
            ("bool", known @ Known::Bool(_)) | ("int", known @ Known::Int(_)) => known,
            ("trim" | "lower" | "upper" | "string" | "replace" | "join" | "b64decode", _)
                if is_blank =>
            {
                Known::Str("".into())
            }
            ("list" | "sort" | "unique" | "map" | "select" | "reject" | "regex_findall", _)
                if is_blank =>
            {
                Known::List(Rc::default())
            }
            ("split", _) if is_blank && args.positional.is_empty() => Known::List(Rc::default()),
            _ => Known::Unknown,
        };
        subject.and(self.arguments(args, text)).giving(value)
    }

    /// A plain `default` replaces only what is undefined; with `true`, also what is empty.
    fn default(&mut self, subject: Outcome, args: &Args, text: &Rc<Text>) -> Outcome {
        let covers_empty = args
            .get(1, "boolean")
            .is_some_and(|flag| *flag != Expr::Bool(false));
        let is_replaced = match &subject.value {
            Known::Unknown => return subject.at_least(Harm::Raises),
            Known::Undefined => true,
            value => covers_empty && value.truth() == Some(false),
        };
        if !is_replaced {
            return subject;
        }
        let fallback = args.get(0, "default_value");
        let fallback = fallback.map_or(Known::Str("".into()).into(), |fallback| {
            self.eval(fallback, text)
        });
        subject.at_least(Harm::Raises).and(fallback)
    }

    /// A filter over the `results` of a loop.
    fn each_result(&mut self, filter: &str, origin: Origin, args: &Args) -> Outcome {
        let path = match filter {
            "list" | "reverse" => return Known::Results(origin).into(),
            "first" | "last" => return Known::Results(origin).element().into(),
            "map" if args.named("default").is_none() => args.named("attribute"),
            "selectattr" | "rejectattr" => args.positional.first(),
            _ => None,
        };
        let test = args.positional.get(1).and_then(Expr::as_str);
        match path
            .and_then(Expr::as_str)
            .and_then(|path| path.split('.').next())
        {
            Some(key) if !matches!(test, Some("defined" | "undefined")) => {
                self.field(origin, true, &key.into()).giving(Known::Unknown)
            }
            _ => Outcome::default(),
        }
    }

    fn call(&mut self, callee: &Expr, args: &Args, text: &Rc<Text>) -> Outcome {
        let Expr::Get {
            of,
            key,
            dotted: true,
        } = callee
        else {
            return self.arguments(args, text).giving(Known::Unknown);
        };
        let subject = self.eval(of, text);
        let is_blank = subject.value.is_empty();
        let value = match (
            key.as_str().unwrap_or_default(),
            &subject.value,
            &args.positional[..],
        ) {
            ("get", Known::Result { .. }, [key, rest @ ..]) => {
                let key = self.eval(key, text).value;
                let found = self.item(subject, &key);
                return match (&found.value, rest) {
                    (Known::Undefined, [fallback]) => self.eval(fallback, text),
                    (Known::Undefined, _) => Known::Bool(false).into(),
                    _ => found,
                };
            }
            (_, Known::Undefined, _) => return subject,
            ("strip" | "lstrip" | "rstrip" | "lower" | "upper" | "replace", ..) if is_blank => {
                Known::Str("".into())
            }
            ("split", _, []) | ("splitlines", ..) if is_blank => Known::List(Rc::default()),
            ("startswith" | "endswith", ..) if is_blank => Known::Bool(false),
            ("find", ..) if is_blank => Known::Int(-1),
            _ => Known::Unknown,
        };
        subject.and(self.arguments(args, text)).giving(value)
    }
}

/// A result that is reached through another variable is read where that one is.
fn read_at(mut value: Known, text: &Rc<Text>, span: Span) -> Known {
    if let Known::Result { read, .. } | Known::Results(read) = &mut value {
        (read.text, read.span) = (text.clone(), span);
    }
    value
}

/// Whether the task has a `failed_when` other than the usual `rc != 0`.
fn judges_failure(run: &Run) -> bool {
    let is_usual = |condition: &Snippet| {
        let comparison = match &condition.expr {
            Some(Expr::Not(equal)) if matches!(**equal, Expr::Binary(Operator::Equal, ..)) => {
                &**equal
            }
            Some(greater @ Expr::Binary(Operator::Greater, ..)) => greater,
            _ => return false,
        };
        matches!(comparison, Expr::Binary(_, code, zero)
            if **zero == Expr::Int(0) && matches!(&**code, Expr::Get { key, .. } if key.as_str() == Some("rc")))
    };
    !run.task.keywords.failed_when.iter().all(is_usual)
}
