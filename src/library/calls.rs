//! What functions and methods do, by dotted name.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::text::Patterns;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Does {
    /// Gives a value that follows from its arguments.
    #[default]
    Compute,
    /// Gives its first argument, in another form that means the same.
    Pass,
    /// Gives a deep copy of its first argument.
    Copy,
    ShallowCopy,
    /// Gives its first argument as text, such as JSON.
    Encode,
    /// Builds a request in memory. Its first argument names the operation.
    Message,
    /// Parses its first argument, and fails on an empty one.
    Decode,
    /// Splits a command line into words.
    Split,
    /// Joins its arguments into a path or an address.
    Join,
    /// Gives the folder of a path, which is judged as the file is. So making or removing the
    /// folder of a log is `unknown`, and no finding.
    Folder,
    /// Does not exist, so the call raises.
    Missing,
    /// Logs, waits or warns.
    Nothing,
    /// Ends the run without a successful result.
    Stop,
    /// Gives the time now, unless it is given a time.
    Clock,
    Read,
    Write,
    /// Counts as a write only where the module bears that out.
    MayWrite,
    /// Is listed among what the analysis could not follow, unless its name says that it reads.
    Unfollowed,
    /// Opens a file, for writing if its `mode` says so.
    Open,
    /// Writes to its file, which counts if that was opened for update, with `r+`.
    Rewrite,
    /// Is a flag that makes `open` write.
    WritingFlag,
    /// Gives a file in memory, which holds its arguments.
    Buffer,
    /// Gives a temporary file or folder.
    Temporary,
    /// Runs a command.
    Run,
    /// Sends an HTTP request.
    Request,
    /// Runs an SQL statement.
    Query,
    /// Starts a transaction, or may turn autocommit off.
    Begin,
    Commit,
    Rollback,
    /// Tells whether a path exists. Where one does, its folders do too.
    Exists,
    /// Holds the task's arguments, which a module may replace to validate other data.
    Arguments,
    /// Gives a client of a service.
    Connect,
    /// Is judged by its name, like a call that is not listed.
    Unknown,
}

/// What the data that something gives is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Host,
    External,
    Controller,
    /// The host's environment variables, behind which modules hide hooks for their own tests.
    Environment,
}

/// How a call that runs a command treats the line that it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    /// Each member of a list is one word. A shell is used only where an argument asks for one.
    #[default]
    Words,
    /// The members are joined with spaces, and the program splits them again, as on Windows.
    Joined,
    Shell,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    /// A prefix for each of `names`.
    of: Option<String>,
    /// A last part `*` stands for everything below that is not listed.
    names: Vec<String>,
    pub does: Does,
    /// The leading parameters, in order.
    pub parameters: Vec<String>,
    /// The parameters that it acts on, or `self`. The default is the first.
    pub on: Vec<String>,
    /// What it acts on are files, so a temporary one does not count. A read gives such files.
    pub files: bool,
    /// It does nothing in check mode, by itself.
    pub honours_check_mode: bool,
    /// It does so only from this version of ansible-core on.
    pub honours_check_mode_from: Option<(u32, u32)>,
    /// The parameter that makes it a dry run by being false, such as `commit`.
    pub dry_run_unless: Option<String>,
    /// The entry covers whatever has a certain name or verb, so it vouches for nothing.
    pub by_name: bool,
    pub line: Line,
    /// For a client: the methods, of it and of what it returns, that its SDK has only read.
    pub reads: Patterns,
    /// It is given the module, and reads only these options. Without a list it may read any.
    pub reads_options: Option<Vec<String>>,
    pub origin: Option<Origin>,
    pub volatile: bool,
    /// The HTTP method of a request, where no argument gives it.
    pub method: Option<String>,
    /// The dotted name under which the methods of its result are listed.
    pub returns: Option<String>,
    /// `file.name` under `rules/models`: Python that stands in for it. A bare `file` is a package.
    pub(super) model: Option<String>,
}

impl Call {
    /// Whether the call adds nothing to a run's writes, gaps or transactions, whatever it is given.
    pub fn leaves_no_mark(&self) -> bool {
        use Does::*;
        !self.by_name
            && matches!(
                self.does,
                Compute
                    | Pass
                    | Copy
                    | ShallowCopy
                    | Encode
                    | Decode
                    | Split
                    | Join
                    | Folder
                    | Nothing
                    | Stop
                    | Clock
                    | Read
                    | Exists
                    | WritingFlag
                    | Buffer
                    | Arguments
            )
    }

    /// Whether `open` takes flags such as `os.O_CREAT`, and no text such as `"w"`.
    pub fn has_numeric_mode(&self) -> bool {
        self.parameters.iter().any(|name| name == "flags")
    }

    #[cfg(test)]
    pub(super) fn first_name(&self) -> String {
        let parts: Vec<_> = self.of.iter().chain(self.names.first()).cloned().collect();
        parts.join(".")
    }
}

/// One part of a dotted name.
#[derive(Default)]
pub struct Node {
    path: String,
    call: Option<Arc<Call>>,
    children: FxHashMap<Box<str>, Node>,
}

impl Node {
    pub(super) fn insert(&mut self, mut call: Call) {
        let (names, prefix) = (std::mem::take(&mut call.names), call.of.take());
        let call = Arc::new(call);
        let parent = prefix
            .iter()
            .flat_map(|prefix| prefix.split('.'))
            .fold(self, Self::grow);
        for name in names {
            name.split('.').fold(&mut *parent, Self::grow).call = Some(call.clone());
        }
    }

    fn grow(&mut self, part: &str) -> &mut Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.children.entry(part.into()).or_insert_with(|| Self {
            path: [&self.path, dot, part].concat(),
            ..Self::default()
        })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn call(&self) -> Option<&Call> {
        self.call.as_deref()
    }

    pub fn exact_child(&self, name: &str) -> Option<&Self> {
        self.children.get(name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.exact_child(name)
            .or_else(|| self.exact_child("*"))
            .or(self.path.ends_with('*').then_some(self))
    }

    /// Whether the data says what the methods of its result do.
    pub fn gives_an_object(&self) -> bool {
        self.connects() || self.call().is_some_and(|call| call.returns.is_some())
    }

    pub fn connects(&self) -> bool {
        self.call().is_some_and(|call| call.does == Does::Connect)
    }
}
