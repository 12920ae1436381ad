//! What the engine is asked about, and how it finds the code that this imports.

use crate::syntax::ir::Program;

/// What an absolute dotted name, such as `ansible_collections.ns.coll.plugins.module_utils.x`, is.
#[derive(Clone, Copy)]
pub enum Import<'a> {
    /// A file, or a package's `__init__.py`. `name` is its own dotted name, after any redirect.
    Program(File<'a>),
    /// A folder without `__init__.py`.
    Namespace,
    /// It belongs to a collection that is not at hand.
    MissingCollection,
    /// Its file cannot be read or parsed.
    Unreadable,
    /// Nothing of that name is in the workspace: it is a library, or does not exist.
    NotFound,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// The absolute dotted name, against which its relative imports resolve.
    pub name: &'a str,
    pub program: &'a Program,
}

/// The code that one module can reach.
pub trait Programs {
    /// Asked for every absolute import, many times a module, so it has to be quick.
    fn import(&self, name: &str) -> Import<'_>;

    /// The code of another module that an action plugin runs, by a name as a task would give it.
    fn module(&self, name: &str) -> Option<File<'_>>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TaskArguments {
    /// By the name or alias that the task uses.
    pub given: Vec<(String, Argument)>,
    /// The task may give other options too, as with `args: "{{ settings }}"`.
    pub may_give_others: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// Only known at run time, or a dictionary.
    Unknown,
    Null,
    Bool(bool),
    Int(i32),
    Str(String),
    List(Vec<Argument>),
}

/// What to look for in a module's results. Finding that out takes time, and so does proving that
/// something is absent, so the engine asks only when it could answer.
pub trait Expected {
    /// Top-level keys, each with whether every success should have it.
    fn results(&self) -> Vec<(String, bool)>;

    /// Whether it should return a diff, if that is stated.
    fn diff(&self) -> Option<bool>;
}

pub struct Subject<'a> {
    /// The fully qualified name, such as `ns.coll.systemd_facts`.
    pub name: &'a str,
    /// The module's own Python or PowerShell file.
    pub code: Option<File<'a>>,
    /// The action plugin that runs for it.
    pub action: Option<File<'a>>,
    /// It is named `_info` or `_facts`, and so is run in check mode even without declaring support.
    pub promises_to_read: bool,
    /// The oldest ansible-core that its collection supports, as major and minor version.
    pub oldest_ansible: Option<(u32, u32)>,
    /// What one task gives the module. Without it, each option may have any value.
    pub arguments: Option<&'a TaskArguments>,
    pub expected: &'a dyn Expected,
    pub questions: Questions,
}

/// The costly things that a caller wants to know. What it does not ask for may be left empty.
#[derive(Clone, Copy, Default)]
pub struct Questions {
    /// What any module writes, returns and runs. Otherwise triage stops at one that does not support
    /// check mode, cannot return facts and offers no choice that sounds like reading, and a gap says so.
    pub whole_run: bool,
    /// Whether it ever reports a change, which matters where it should only read.
    pub claims: bool,
    pub unread_options: bool,
    pub unreported_writes: bool,
    /// Whether some success lacks a result that every one should have.
    pub lacking_results: bool,
}

impl Questions {
    pub const WHOLE_RUN: Self = Self {
        whole_run: true,
        claims: false,
        unread_options: false,
        unreported_writes: false,
        lacking_results: false,
    };
    pub const CLAIMS: Self = Self {
        claims: true,
        ..Self::WHOLE_RUN
    };
    pub const UNREAD_OPTIONS: Self = Self {
        unread_options: true,
        ..Self::WHOLE_RUN
    };
    pub const UNREPORTED_WRITES: Self = Self {
        unreported_writes: true,
        ..Self::WHOLE_RUN
    };
    pub const LACKING_RESULTS: Self = Self {
        lacking_results: true,
        ..Self::WHOLE_RUN
    };

    pub fn and(self, other: Self) -> Self {
        Self {
            whole_run: self.whole_run || other.whole_run,
            claims: self.claims || other.claims,
            unread_options: self.unread_options || other.unread_options,
            unreported_writes: self.unreported_writes || other.unreported_writes,
            lacking_results: self.lacking_results || other.lacking_results,
        }
    }
}

impl Subject<'_> {
    /// Whether it is the module's own file or its action plugin, and so no shared helper.
    pub fn has(&self, program: &Program) -> bool {
        let mut files = self.code.iter().chain(&self.action);
        files.any(|file| std::ptr::eq(file.program, program))
    }

    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }
}

/// The absolute name of what `file` imports as `module`, from `level` packages up.
pub fn absolute(file: File, module: &str, level: u8) -> String {
    if level == 0 {
        return module.to_owned();
    }
    let is_package = file.program.source.path.ends_with("__init__.py");
    let mut package = file.name;
    for _ in u8::from(is_package)..level {
        package = package.rsplit_once('.').map_or("", |(parent, _)| parent);
    }
    let dot = if package.is_empty() || module.is_empty() {
        ""
    } else {
        "."
    };
    [package, dot, module].concat()
}

/// Shows `is_wanted` each name that `start` imports, directly or through other files, until it says
/// yes. The packages above a name are among them, since Python loads those too.
pub fn any_import<'a>(
    start: impl IntoIterator<Item = File<'a>>,
    programs: &'a dyn Programs,
    mut is_wanted: impl FnMut(&str, Import<'a>) -> bool,
) -> bool {
    let mut pending: Vec<_> = start.into_iter().collect();
    let mut seen = rustc_hash::FxHashSet::<String>::default();
    while let Some(file) = pending.pop() {
        let program = file.program;
        for import in program.imports() {
            let written = program.text(import.module);
            // Any other name is a library's. PowerShell spells it `Ansible.ModuleUtils`.
            if import.level == 0
                && !written.starts_with("ansible")
                && !written.starts_with("Ansible")
            {
                continue;
            }
            let module = absolute(file, written, import.level);
            // `from a import b` loads `a/b.py` only if `a` is a package.
            let is_package = !matches!(programs.import(&module), Import::Program(own) if !own.program.source.path.ends_with("__init__.py"));
            let member = import.member.filter(|_| is_package);
            let member = member.map(|member| format!("{module}.{}", program.text(member)));
            let longest = member.as_deref().unwrap_or(&module);
            let names = std::iter::successors(Some(longest), |name| Some(name.rsplit_once('.')?.0));
            for name in names {
                if seen.contains(name) {
                    break;
                }
                seen.insert(name.to_owned());
                let found = programs.import(name);
                if is_wanted(name, found) {
                    return true;
                }
                if let Import::Program(imported) = found {
                    pending.push(imported);
                }
            }
        }
    }
    false
}
