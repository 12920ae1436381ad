//! A module's options: their declarations, their values, and what they are for.

use crate::engine::domain::{
    ANY_OPTION, Builtin, Declared, Entry, Flags, Here, Identity, Object, OptionSet, Passage, Site,
    Sort, Taint, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::Machine;
use crate::library::OptionRole;
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    /// The `params` of a module with this argument spec.
    pub fn params(&mut self, spec: Val<'a>) -> Val<'a> {
        let params = self.new_container(Container::Dict);
        params.is_params.set(true);
        let mut entries = bumpalo::collections::Vec::<Entry>::new_in(self.arena);
        let declarations = self.pairs(spec);
        entries.reserve(declarations.len());
        let mut seen = rustc_hash::FxHashSet::default();
        for declaration in declarations {
            let Val::Str(name) = declaration.key else {
                params.open.set(true);
                continue;
            };
            if !seen.insert(name) {
                continue;
            }
            let value = match self.given {
                Some(given) => self.given_argument(given, name, declaration.value),
                None => self.declare_option(name, declaration.site, declaration.value),
            };
            entries.push(Entry {
                value,
                present: Cond::ALWAYS,
                many: false,
                ..declaration
            });
        }
        self.trace.knows_all_options |=
            self.given.is_none() && self.relayed.is_some() && !params.open.get();
        if params.open.get() && self.given.is_none() {
            let others = self.option_named(ANY_OPTION);
            entries.extend(self.pairs(others));
        }
        self.steps += entries.len() as u32;
        params.entries.replace(entries);
        Val::Object(params)
    }

    fn given_argument(&mut self, given: Val<'a>, name: &'a str, spec: Val<'a>) -> Val<'a> {
        let default = self.spec_field(spec, "default").unwrap_or(Val::None);
        self.call_method_with(given, "get", &[Val::Str(name), default])
    }

    fn declare_option(&mut self, name: &'a str, site: Site<'a>, spec: Val<'a>) -> Val<'a> {
        if let Some(&index) = self.option_positions.get(name) {
            if matches!(self.options[index].spec, Val::None) && !matches!(spec, Val::None) {
                let from_task = self.value_from_task(name, spec);
                let known = &mut self.options[index];
                (known.site, known.spec, known.spelt, known.from_task) =
                    (site, spec, None, from_task);
            }
            return self.option_value(index);
        }
        let site = Here { site, ..self.here }.outside_models(self.library).site;
        let index = self.options.len();
        let role = self.library.option_role(name);
        let (own, mut flags) = (OptionSet::of(self.arena, index), Flags::NONE);
        if let Some(of_role) = match role {
            OptionRole::Tuning => Some(&mut self.roles.tuning),
            OptionRole::Secret => Some(&mut self.roles.secret),
            OptionRole::Address | OptionRole::Protocol => Some(&mut self.roles.address),
            OptionRole::Plain => None,
        } {
            *of_role |= own;
            if matches!(role, OptionRole::Secret | OptionRole::Address)
                && matches!(self.spec_field(spec, "default"), None | Some(Val::None))
            {
                flags = Flags::CONNECTION;
            }
        }
        let around = std::mem::replace(&mut self.here, Here { site, call: None });
        let taint = self.through(
            Taint {
                options: own,
                ..Taint::default()
            },
            Passage::Declared,
            flags,
        );
        self.here = around;
        let sort = if name == ANY_OPTION {
            Sort::Arguments
        } else {
            Sort::Option(index)
        };
        let value = &*self.arena.alloc(Unknown {
            sort,
            name,
            ..Unknown::data(Identity::of(("option", name)), taint)
        });
        let from_task = self
            .value_from_task(name, spec)
            .filter(|_| name != ANY_OPTION);
        self.option_positions.insert(name, index);
        self.options.push(Declared {
            from_task,
            name,
            site,
            spec,
            value,
            spelt: None,
            constants: Vec::new(),
        });
        self.option_value(index)
    }

    fn option_value(&self, index: usize) -> Val<'a> {
        let option = &self.options[index];
        option.from_task.unwrap_or(Val::Unknown(option.value))
    }

    /// An option that is read without a declaration, as action plugins do.
    pub fn option_named(&mut self, name: &'a str) -> Val<'a> {
        self.trace.usage.looked_up.insert(name);
        // The module has run, and would have refused an option that it does not declare.
        let is_refused = self.trace.knows_all_options
            && self.relayed.is_none()
            && name != ANY_OPTION
            && !self.option_positions.contains_key(name)
            && self.aliased(name).is_none();
        if is_refused {
            Val::None
        } else {
            self.declare_option(name, self.here.site, Val::None)
        }
    }

    /// What `params` holds under a name that is no key of the argument spec.
    pub fn undeclared_option(&mut self, params: &'a Object<'a>, name: &'a str) -> Option<Val<'a>> {
        self.aliased(name)
            .or_else(|| params.open.get().then(|| self.option_named(name)))
    }

    fn aliased(&mut self, name: &str) -> Option<Val<'a>> {
        let mut positions = 0..self.options.len();
        let index =
            positions.find(|&index| self.aliases(self.options[index].spec).contains(&name))?;
        Some(self.option_value(index))
    }

    pub(super) fn aliases(&mut self, spec: Val<'a>) -> Vec<&'a str> {
        let Some(Val::Object(aliases)) = self.spec_field(spec, "aliases") else {
            return Vec::new();
        };
        let aliases = self.entries(aliases).into_iter();
        aliases.filter_map(|alias| alias.value.as_str()).collect()
    }

    pub fn option_field(&mut self, index: usize, field: &'static str) -> Option<Val<'a>> {
        self.spec_field(self.options[index].spec, field)
    }

    pub(super) fn spec_field(&mut self, spec: Val<'a>, field: &'static str) -> Option<Val<'a>> {
        let Val::Object(spec) = spec else { return None };
        self.length(spec);
        let entries = spec.entries.borrow();
        entries
            .iter()
            .find(|entry| entry.key.as_str() == Some(field) && !entry.present.is_never())
            .map(|entry| entry.value)
    }

    pub fn option_always_has_value(&mut self, index: usize) -> bool {
        matches!(self.option_field(index, "required"), Some(Val::Bool(true)))
            || !matches!(self.option_field(index, "default"), None | Some(Val::None))
    }

    pub fn option_type(&mut self, index: usize) -> Option<Builtin> {
        match self.option_field(index, "type")?.as_str()? {
            "str" | "path" => Some(Builtin::Str),
            "list" => Some(Builtin::List),
            "dict" => Some(Builtin::Dict),
            "int" => Some(Builtin::Int),
            _ => None,
        }
    }

    /// Whether Ansible makes the option a text, as it does where the spec names no type.
    pub fn is_text_option(&mut self, index: usize) -> bool {
        match (self.options[index].spec, self.option_field(index, "type")) {
            (Val::Object(spec), None) => !spec.open.get(),
            _ => self.option_type(index) == Some(Builtin::Str),
        }
    }

    /// The constants that an option's spec allows, if it lists them.
    pub fn declared_choices(&mut self, index: usize) -> Option<Vec<Val<'a>>> {
        if matches!(self.option_field(index, "type"), Some(Val::Str("bool"))) {
            return Some(vec![Val::Bool(true), Val::Bool(false)]);
        }
        let choices @ Val::Object(_) = self.option_field(index, "choices")? else {
            return None;
        };
        let members = self.members(choices);
        let is_listed = members
            .iter()
            .all(|member| member.value.is_constant() && !member.many);
        (is_listed && !members.is_empty())
            .then(|| members.iter().map(|member| member.value).collect())
    }

    /// An option as a choice between constants, or as a list that holds some of them.
    pub fn option_choices(&mut self, index: usize) -> Option<Val<'a>> {
        if let Some(spelt) = self.options[index].spelt {
            return spelt;
        }
        let before = std::mem::replace(&mut self.path, Cond::ALWAYS);
        let spelt = self
            .declared_choices(index)
            .filter(|choices| choices.len() <= limits::SPELT_CHOICES)
            .map(|choices| self.spell(index, choices));
        self.path = before;
        self.options[index].spelt = Some(spelt);
        spelt
    }

    fn spell(&mut self, index: usize, mut choices: Vec<Val<'a>>) -> Val<'a> {
        let taint = self.options[index].value.taint;
        if self.option_type(index) == Some(Builtin::List) {
            let members: Vec<_> = choices
                .iter()
                .map(|&choice| Entry {
                    present: Cond::both(self.new_test(taint)),
                    ..self.entry(Val::Unbound, choice)
                })
                .collect();
            let list = self.container_of(Container::List, members);
            if self.option_always_has_value(index) {
                return list;
            }
            let is_given = Cond::both(self.new_test(taint));
            return self.choice(is_given, list, Val::None);
        }
        if !self.option_always_has_value(index) {
            choices.push(Val::None);
        }
        // A few tests pick among many choices, as the digits of a number do.
        let digits = choices.len().next_power_of_two().ilog2();
        let tests: Vec<_> = (0..digits)
            .map(|_| Cond::both(self.new_test(taint)))
            .collect();
        let mut constants = Vec::new();
        let value = self.one_of(&choices, &tests, Cond::ALWAYS, &mut constants);
        self.options[index].constants = constants;
        value
    }

    /// Halves the choices by the last test, and notes where each one is the value.
    fn one_of(
        &mut self,
        choices: &[Val<'a>],
        tests: &[Cond],
        paths: Cond,
        constants: &mut Vec<(Val<'a>, Cond)>,
    ) -> Val<'a> {
        let ([_, _, ..], [others @ .., test]) = (choices, tests) else {
            let only = choices.first().copied().unwrap_or(Val::None);
            constants.push((only, paths));
            return only;
        };
        let (first, second) = choices.split_at(choices.len() / 2);
        let [then, otherwise] = [(first, *test), (second, !*test)].map(|(half, test)| {
            let paths = self.logic.and(paths, test);
            self.one_of(half, others, paths, constants)
        });
        self.choice(*test, then, otherwise)
    }
}
