//! Evaluates expressions.

use crate::behaviour::GapKind;
use crate::engine::domain::{
    Arguments, COUNT, Deferred, Entry, Flags, Frame, Identity, Kind, Object, Taint, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::{Activation, Machine};
use crate::engine::trace::ModeTest;
use crate::syntax::ir::{
    Comparison, Container, Expr, ExprId, Item, Operator, Rows, ScopeId, ScopeKind,
};

impl<'a> Machine<'a> {
    pub fn eval(&mut self, id: ExprId) -> Val<'a> {
        self.steps += 1;
        let program = self.program();
        match program.expr(id) {
            Expr::None => Val::None,
            Expr::Bool(boolean) => Val::Bool(boolean),
            Expr::Int(number) => Val::Int(number),
            Expr::Str(text) => Val::Str(program.text(text)),
            Expr::Var { up, slot } => {
                let value = self.read(up, slot);
                if value.is_modal() {
                    self.at(id);
                    self.note_unset(value);
                }
                value
            }
            Expr::Attr(object, name) => {
                let object = self.eval(object);
                self.at(id);
                self.attribute(object, program.text(name))
            }
            Expr::Index(container, key) => {
                let (container, key) = (self.eval(container), self.eval(key));
                self.at(id);
                self.item(container, key)
            }
            Expr::Call(callee, items) => self.eval_call(id, callee, items),
            Expr::Assign { target, value } => {
                let value = self.eval(value);
                if !self.path.is_never() {
                    self.assign(target, value);
                }
                value
            }
            Expr::Compare(..) | Expr::Not(_) => {
                let cond = self.test(id);
                self.boolean(cond)
            }
            expr => self.eval_rarer(id, expr),
        }
    }

    #[inline(never)]
    fn eval_rarer(&mut self, id: ExprId, expr: Expr) -> Val<'a> {
        let program = self.program();
        match expr {
            Expr::Literal {
                kind,
                items,
                constant,
            } => {
                let object = self.new_container(kind);
                if constant && !items.is_empty() {
                    object.deferred.set(Some(Deferred { program, items }));
                } else {
                    self.fill(object, items);
                }
                Val::Object(object)
            }
            Expr::Format(parts) => program
                .items(parts)
                .iter()
                .fold(Val::Str(""), |text, part| match *part {
                    Item::Plain(part) => {
                        let part = self.eval(part);
                        self.concatenate(text, part)
                    }
                    _ => text,
                }),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.eval(left), self.eval(right));
                self.at(id);
                self.binary(operator, left, right)
            }
            Expr::And(left, right) | Expr::Or(left, right) => {
                let value = self.eval(left);
                self.at(left);
                let truth = self.truth_in_test(value);
                let goes_on = if matches!(expr, Expr::And(..)) {
                    truth
                } else {
                    !truth
                };
                self.either(goes_on, |machine| machine.eval(right), |_| value)
            }
            Expr::If {
                test,
                then,
                otherwise,
            } => {
                let cond = self.test(test);
                self.either(
                    cond,
                    |machine| machine.eval(then),
                    |machine| machine.eval(otherwise),
                )
            }
            Expr::Slice { of, lower, upper } => {
                let (of, lower, upper) = (self.eval(of), self.eval(lower), self.eval(upper));
                self.at(id);
                self.slice(of, lower, upper)
            }
            Expr::Function(scope) => self.define_function(scope),
            Expr::Class(scope, bases) => self.define_class(scope, bases),
            Expr::Collect(kind, scope) => self.collect(kind, scope),
            Expr::Yield(items) => {
                if let Some(yielded) = self.active.yielded
                    && (self.active.frame.scope.kind != ScopeKind::Function
                        || !self.yield_to_body(items))
                {
                    self.fill(yielded, items);
                }
                Val::None
            }
            Expr::Import { module, level } => {
                self.import(self.active.frame.file, program.text(module), level)
            }
            Expr::Unparsed => {
                self.at(id);
                self.trace.met_unparsed = true;
                self.note_gap_of(GapKind::Unparsed, "code that could not be parsed", "");
                // It may read the flag of check mode.
                let flag = self.boolean(Cond::CHECK_MODE);
                self.note_parting(flag, self.path);
                let identity = Identity::of(id).instance(self.next_serial());
                self.data(identity, Taint::of(Flags::LOST | Flags::MODE))
            }
            _ => self.data(Identity::of(id), Taint::default()),
        }
    }

    /// Where an expression is true, among the current paths.
    pub fn test(&mut self, id: ExprId) -> Cond {
        self.steps += 1;
        match self.program().expr(id) {
            Expr::Not(operand) => !self.test(operand),
            Expr::And(left, right) => {
                let left = self.test(left);
                let right = self.test_where(left, right);
                self.logic.and(left, right)
            }
            Expr::Or(left, right) => {
                let left = self.test(left);
                let right = self.test_where(!left, right);
                self.logic.or(left, right)
            }
            Expr::Compare(comparison, left, right) => {
                let (left, right) = (self.eval(left), self.eval(right));
                self.at(id);
                self.note_comparison(comparison, left, right);
                match comparison {
                    Comparison::Equal => self.equal(left, right),
                    Comparison::Less => self.less(left, right),
                    Comparison::In => self.contains(right, left),
                }
            }
            _ => {
                let value = self.eval(id);
                self.at(id);
                let cond = self.truth_in_test(value);
                if cond == Cond::CHECK_MODE || cond == Cond::REAL_RUN {
                    self.trace.mode_tests.push(ModeTest {
                        here: self.here,
                        paths: self.path,
                        effects: self.trace.effects.len(),
                    });
                }
                cond
            }
        }
    }

    fn test_where(&mut self, cond: Cond, id: ExprId) -> Cond {
        let mut result = Cond::NEVER;
        self.when(cond, |machine| result = machine.test(id));
        result
    }

    fn eval_call(&mut self, id: ExprId, callee: ExprId, items: Rows<Item>) -> Val<'a> {
        let program = self.program();
        let function = match program.expr(callee) {
            Expr::Attr(object, name) => {
                let object = self.eval(object);
                self.at(callee);
                self.method(object, program.text(name))
            }
            _ => self.eval(callee),
        };
        let mut arguments = Arguments::default();
        for &item in program.items(items) {
            match item {
                Item::Plain(value) => arguments.positional.push(self.eval(value)),
                Item::Keyed(key, value) => {
                    let site = self.site(key);
                    let (key, value) = (self.eval(key), self.eval(value));
                    arguments.keyed.push(Entry {
                        key,
                        value,
                        present: Cond::ALWAYS,
                        many: false,
                        site,
                    });
                }
                Item::Spread(values) => {
                    let values = self.eval(values);
                    self.at(id);
                    self.spread(&mut arguments, values);
                }
                Item::SpreadKeyed(mapping) => {
                    let mapping = self.eval(mapping);
                    self.at(id);
                    arguments.first_spread.get_or_insert(arguments.keyed.len());
                    arguments.keyed.extend(self.pairs(mapping));
                }
            }
        }
        if self.path.is_never() {
            return Val::None;
        }
        self.at(id);
        self.call(function, &arguments)
    }

    fn fill(&mut self, object: &'a Object<'a>, items: Rows<Item>) {
        let start = self.steps;
        for &item in self.program().items(items) {
            if self.defining > 0 && self.steps - start > limits::TABLE_STEPS {
                self.note_gap_of(GapKind::LostValue, "the rest of a large table", "");
                let rest = Identity::of("table").instance(self.next_serial());
                let rest = self.data(rest, Taint::of(Flags::LOST));
                return self.add_all(object, rest);
            }
            match item {
                Item::Plain(expr) => {
                    let value = self.eval(expr);
                    self.at(expr);
                    self.push(object, value);
                }
                Item::Keyed(expr, value) => {
                    let (key, value) = (self.eval(expr), self.eval(value));
                    self.at(expr);
                    self.store(object, key, value);
                }
                Item::Spread(expr) | Item::SpreadKeyed(expr) => {
                    let values = self.eval(expr);
                    self.at(expr);
                    self.add_all(object, values);
                }
            }
        }
    }

    fn collect(&mut self, kind: Container, scope: ScopeId) -> Val<'a> {
        let (outer, object) = (self.active.frame, self.new_container(kind));
        let frame = Frame::new(
            self.arena,
            outer.file,
            outer.program().scope(scope),
            Some(outer),
        );
        let inner = Activation {
            yielded: Some(object),
            ..Activation::new(frame, self.path)
        };
        let around = std::mem::replace(&mut self.active, inner);
        self.body(frame.scope.body);
        self.active = around;
        Val::Object(object)
    }

    pub fn binary(&mut self, operator: Operator, left: Val<'a>, right: Val<'a>) -> Val<'a> {
        let is_text = |value| matches!(value, Val::Str(_) | Val::Text(_));
        self.note_use(left);
        if operator != Operator::Modulo {
            self.note_use(right);
        }
        match operator {
            Operator::Add if is_text(left) || is_text(right) => self.concatenate(left, right),
            Operator::Modulo => self.map(left, |machine, template| match template {
                Val::Str(_) | Val::Text(_) => machine.percent_format(template, right),
                _ => machine.computed("%", &[template, right]),
            }),
            _ if let Some(result) = self.binary_of_varied(operator, left, right) => result,
            Operator::Add if self.cases(left).iter().any(|case| is_text(case.1)) => {
                self.concatenate(left, right)
            }
            _ => self.map(left, |machine, left| {
                machine.binary_of_case(operator, left, right)
            }),
        }
    }

    /// Computes once with numbers or unknown data that have many alternatives. Taken apart, each
    /// operator of `(serial >> 8 & 255) << 40` would make as many values again.
    fn binary_of_varied(
        &mut self,
        operator: Operator,
        left: Val<'a>,
        right: Val<'a>,
    ) -> Option<Val<'a>> {
        let is_varied = left.alternatives(limits::COMPARED_PAIRS) == limits::COMPARED_PAIRS;
        let is_plain = |value: Val| value.is_plain_data() && !value.is_modal_on(self.path);
        // What is computed from a number that the code spells may decide a test.
        let is_spelt = |case| matches!(case, Val::Int(..0 | 2..));
        if !is_varied
            || !is_plain(left)
            || !is_plain(right)
            || left.may_be(is_spelt)
            || !left.may_be(|case| !case.is_constant())
        {
            return None;
        }
        let (identity, taint) = self.sources(Identity::of(operator), [left, right]);
        let is_count = !right.may_be(|case| {
            !matches!(
                case,
                Val::Int(0..) | Val::Bool(_) | Val::Unknown(Unknown { name: COUNT, .. })
            )
        });
        if !is_count || !matches!(operator, Operator::Add | Operator::Union) {
            return Some(self.data(identity, taint));
        }
        // Modules add up counts and flags to tell whether they have changed something.
        let (left, right) = (self.truth(left), self.truth(right));
        let has_grown = self.logic.or(left, right);
        let count = self.unknown(Unknown {
            truthy: true,
            name: COUNT,
            ..Unknown::data(identity, taint)
        });
        Some(self.choice(has_grown, count, Val::Int(0)))
    }

    fn binary_of_case(&mut self, operator: Operator, left: Val<'a>, right: Val<'a>) -> Val<'a> {
        let right = self.settled(right);
        let is_container = |value| matches!(value, Val::Object(object) if object.class().is_none());
        match (operator, left, right) {
            (Operator::Union, Val::Bool(true), _) | (Operator::Intersect, Val::Bool(false), _) => {
                left
            }
            (Operator::Union, Val::Bool(false), _) | (Operator::Intersect, Val::Bool(true), _) => {
                right
            }
            (Operator::Add, Val::Int(0) | Val::Bool(false), _)
                if self.loop_depth == 0 || !right.is_constant() =>
            {
                right
            }
            (Operator::Add, Val::Int(a), Val::Int(b)) if self.loop_depth == 0 => {
                Val::Int(a.wrapping_add(b))
            }
            (Operator::Subtract, Val::Int(a), Val::Int(b)) if self.loop_depth == 0 => {
                Val::Int(a.wrapping_sub(b))
            }
            (Operator::Add, ..) | (Operator::Union, ..)
                if is_container(left) || is_container(right) =>
            {
                let model = if is_container(left) { left } else { right };
                let Val::Object(Object {
                    kind: Kind::Container(kind),
                    ..
                }) = model
                else {
                    return left;
                };
                let sum = self.new_container(*kind);
                self.add_all(sum, left);
                self.add_all(sum, right);
                Val::Object(sum)
            }
            (Operator::Subtract, Val::Object(_), _) if is_container(left) => {
                self.call_method_with(left, "difference", &[right])
            }
            (Operator::Intersect, Val::Object(_), _) if is_container(left) => {
                self.call_method_with(left, "intersection", &[right])
            }
            // A count that has grown is true, which is how modules tell that they changed something.
            (Operator::Add, _, Val::Int(1..) | Val::Bool(true))
            | (
                Operator::Add,
                Val::Unknown(Unknown { name: COUNT, .. }),
                Val::Int(0) | Val::Choice(_) | Val::Unknown(Unknown { name: COUNT, .. }),
            )
            | (Operator::Union, _, Val::Bool(true)) => {
                let (identity, taint) = self.sources(Identity::of(operator), [left, right]);
                self.unknown(Unknown {
                    truthy: true,
                    name: COUNT,
                    ..Unknown::data(identity, taint)
                })
            }
            (Operator::Union, Val::Unknown(_), Val::Choice(_)) => {
                self.map(right, |machine, right| match right {
                    Val::Bool(false) => left,
                    _ => machine.binary_of_case(operator, left, right),
                })
            }
            (Operator::Add, Val::Unknown(_), Val::Choice(_))
                if self
                    .cases(right)
                    .iter()
                    .any(|case| matches!(case.1, Val::Str(_) | Val::Text(_))) =>
            {
                self.concatenate(left, right)
            }
            _ => {
                let (identity, taint) = self.sources(Identity::of(operator), [left, right]);
                match left {
                    // A path that is joined with `/` stays a path.
                    Val::Unknown(path) if operator == Operator::Divide => {
                        if let Some(&folder) = self.path_texts.get(&path.identity.exact) {
                            let text = self.join_text(
                                Val::Str("/"),
                                &[folder, right].map(|part| self.entry(Val::Unbound, part)),
                            );
                            self.path_texts.insert(identity.exact, text);
                        }
                        self.unknown(Unknown {
                            identity,
                            taint,
                            ..*path
                        })
                    }
                    _ => self.data(identity, taint),
                }
            }
        }
    }
}
