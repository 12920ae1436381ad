//! Which rules apply, how severe they are, and which findings are accepted. Nothing here knows how
//! a module is analysed.

pub mod baseline;
pub mod comments;
pub mod config;
mod exception;
mod exclude;
mod file;
mod recognise;
mod rulebook;
pub mod sanity;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};

pub use exception::Exception;
pub use exclude::Excluded;
pub use rulebook::{Example, Level, Rule, Rulebook};

use crate::checks::{Case, Condition, Suffix};
use crate::diagnostics::{Finding, Severity};
use crate::engine::Questions;
use crate::metadata::Version;
use crate::text::Patterns;
use crate::workspace::absolute;
use config::Config;
use file::PolicyFile;

pub const DEFAULT_PROFILE: &str = "recommended";

/// The rules that are on.
pub type Levels = BTreeMap<String, Setting>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Setting {
    pub severity: Severity,
    /// The rule applies just to modules with this suffix.
    #[serde(skip)]
    pub only: Option<Suffix>,
}

impl From<Severity> for Setting {
    fn from(severity: Severity) -> Self {
        Self {
            severity,
            only: None,
        }
    }
}

pub struct Policy {
    pub rulebook: Rulebook,
    pub config: Config,
    /// The folder of the config, if there is one.
    pub root: Option<PathBuf>,
    pub profile: String,
    pub excluded: Excluded,
    exception_index: OnceLock<exception::Index>,
}

/// A finding, with what the policy makes of it under any profile.
#[derive(Clone, Debug)]
pub struct Judged {
    pub finding: Finding,
    pub accepted: Option<Acceptance>,
    /// Why it is never more than a warning.
    pub lenient: Option<String>,
    /// The exceptions that cover it, by their position in the rulebook.
    pub exceptions: Vec<usize>,
    /// Whether it is one of several faults that are reported as one finding of its module.
    pub is_part: bool,
    /// Tells its module from others after a rename. Empty outside a module.
    pub likeness: String,
    /// Tells it from a like fault of the same module. Empty outside a module.
    pub code: String,
    /// That of its module, if it has one.
    pub suffix: Option<Suffix>,
}

#[derive(Clone, Debug)]
pub struct Acceptance {
    pub by: AcceptedBy,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AcceptedBy {
    Exception,
    Comment,
    SanityIgnore,
    Baseline,
    /// It was already there at the revision of `--since`.
    MergeBase,
}

impl Policy {
    pub fn load(config_path: Option<&Path>) -> Result<Self> {
        let mut policy = Self {
            rulebook: Rulebook::built_in()?,
            config: Config::default(),
            root: None,
            profile: DEFAULT_PROFILE.to_owned(),
            excluded: Excluded::default(),
            exception_index: OnceLock::new(),
        };
        if let Some(path) = config_path {
            policy.configure(&PolicyFile::read(path)?, path.parent().unwrap_or(path))?;
        }
        Ok(policy)
    }

    fn configure(&mut self, file: &PolicyFile, root: &Path) -> Result<()> {
        let mut config: Config = file.yaml()?;
        file.accept(config.version)?;
        for name in &config.extend {
            let extension = PolicyFile::read(&absolute(root, Path::new(name)));
            let extension = extension.map_err(|cause| file.fault_at(name, &cause.to_string()))?;
            self.rulebook.extend(&extension)?;
        }
        if let Some(profile) = &config.profile {
            self.choose_profile(profile)
                .map_err(|cause| file.fault_at(profile, &cause.to_string()))?;
        }
        self.rulebook.require_rules(file, config.rules.keys())?;
        for pattern in &config.exclude {
            self.excluded
                .add(root, pattern)
                .map_err(|cause| file.fault_at(pattern, &cause))?;
        }
        let mut places = file.item_places("exceptions").into_iter();
        for mut exception in config.exceptions.drain(..) {
            exception.complete(file, &self.rulebook)?;
            exception.place = places.next();
            self.rulebook.exceptions.push(exception);
        }
        let grandfathered = config.grandfather.map(grandfathered);
        self.rulebook.exceptions.extend(grandfathered);
        config.baseline = config.baseline.map(|path| absolute(root, &path));
        self.config = config;
        self.root = Some(root.to_owned());
        Ok(())
    }

    pub fn choose_profile(&mut self, name: &str) -> Result<()> {
        self.rulebook.require_profile(name)?;
        name.clone_into(&mut self.profile);
        Ok(())
    }

    /// The rule's level under the chosen profile and the config's `rules`.
    pub fn level(&self, rule: &str) -> Level {
        let configured = self.config.rules.get(rule).copied();
        configured.unwrap_or_else(|| self.rulebook.level(&self.profile, rule))
    }

    /// With `select`, just those rules: one that is otherwise off then warns.
    pub fn levels(&self, select: &[String], ignore: &[String]) -> Result<Levels> {
        let [selected, ignored] = [select, ignore].map(|names| {
            Patterns::new(
                names
                    .iter()
                    .map(|name| name.trim())
                    .filter(|name| !name.is_empty()),
            )
        });
        for patterns in [&selected, &ignored] {
            if let Some(stray) = patterns.stray(self.rulebook.names()) {
                bail!(self.rulebook.unknown_rule(stray));
            }
        }
        let severity = |rule: &str| match self.level(rule).severity() {
            _ if ignored.matches(rule) => None,
            severity if select.is_empty() => severity,
            severity => selected
                .matches(rule)
                .then(|| severity.unwrap_or(Severity::Warning)),
        };
        let names = self.rulebook.names();
        let setting = |rule: &str| {
            let only = self.rulebook.only(&self.profile, rule);
            let only = only.filter(|_| !self.config.rules.contains_key(rule));
            let severity = severity(rule)?;
            Some((rule.to_owned(), Setting { severity, only }))
        };
        Ok(names.filter_map(setting).collect())
    }

    fn exception_index(&self) -> &exception::Index {
        (self.exception_index).get_or_init(|| exception::Index::of(&self.rulebook.exceptions))
    }

    pub fn questions_of_exceptions(&self) -> Questions {
        self.exception_index().questions
    }

    /// The positions of the exceptions whose `module` fits this name.
    pub fn exceptions_naming(&self, name: &str) -> Vec<usize> {
        let mut found = self.exception_index().for_module(name);
        found.retain(|&index| {
            let patterns = self.rulebook.exceptions[index].module.as_ref();
            patterns.is_some_and(|patterns| patterns.matches(name))
        });
        found
    }

    /// Applies the exceptions. `version` gives that of the collection in which a file lies.
    pub fn judge(
        &self,
        finding: Finding,
        case: Option<&Case>,
        version: impl Fn(&Path) -> Option<Version>,
    ) -> Judged {
        let all = &self.rulebook.exceptions;
        let mut exceptions = self.exception_index().for_finding(&finding);
        exceptions.retain(|&index| {
            let exception = &all[index];
            exception.covers(&finding, case)
                && (exception.until.is_none()
                    || !exception.has_expired(version(&finding.place.path)))
        });
        let reason = |level| {
            let mut own = exceptions.iter().map(|&index| &all[index]);
            let exception = own.rfind(|exception| exception.severity == level)?;
            Some(exception.reason.trim().to_owned())
        };
        Judged {
            accepted: reason(Level::Off).map(|reason| Acceptance {
                by: AcceptedBy::Exception,
                reason,
            }),
            lenient: reason(Level::Warning),
            exceptions,
            is_part: case.is_some(),
            likeness: case.map(baseline::likeness).unwrap_or_default(),
            code: case
                .map(|case| baseline::code_digest(case, &finding))
                .unwrap_or_default(),
            suffix: case.map(Case::suffix),
            finding,
        }
    }
}

impl Judged {
    /// `None` if its rule is off.
    pub fn severity(&self, levels: &Levels) -> Option<Severity> {
        let Setting { severity, only } = *levels.get(&self.finding.rule)?;
        if only.is_some() && only != self.suffix {
            return None;
        }
        Some(
            self.lenient
                .as_ref()
                .map_or(severity, |_| Severity::Warning),
        )
    }
}

fn grandfathered(version: Version) -> Exception {
    Exception {
        module: None,
        path: None,
        until: None,
        files: Default::default(),
        when: Some(Condition {
            added_before: Some(version),
            ..Condition::default()
        }),
        rules: Patterns::new(["facts-*", "info-*"]),
        reason: format!("Added before {version}."),
        severity: Level::Warning,
        place: None,
    }
}
