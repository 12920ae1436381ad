//! A scratch folder in which the binary, git and other tools run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_factlint");

/// A path in this repository.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Project {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            root: folder.path().canonicalize().unwrap(),
            _folder: folder,
        }
    }

    /// A checkout of `acme.demo`, without any module.
    pub fn collection() -> Self {
        let project = Self::empty();
        project.write(
            "galaxy.yml",
            "namespace: acme\nname: demo\nversion: 1.2.0\n",
        );
        project
    }

    /// A copy of the example collection.
    pub fn example() -> Self {
        Self::copy_of("testdata/example")
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let (project, example) = (Self::empty(), checkout(folder));
        for entry in walkdir::WalkDir::new(&example) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                project.write(
                    path.strip_prefix(&example).unwrap(),
                    fs::read(&path).unwrap(),
                );
            }
        }
        project
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes `plugins/modules/NAME.py`.
    pub fn module(&self, name: &str, code: &str) -> &Self {
        self.write(format!("plugins/modules/{name}.py"), code)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces the first `old`, which has to be there.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, text.replacen(old, new, 1))
    }

    /// A program to run in the project, unaffected by the developer's own settings.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"GIT_") {
                command.env_remove(name);
            }
        }
        command
            .current_dir(&self.root)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// Runs factlint. The arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_in(".", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        let mut command = self.command(BINARY);
        command.current_dir(self.root.join(folder));
        Run::of(command.args(arguments.split_whitespace()))
    }

    /// `check` with these arguments, as "rule module-or-path" for each finding.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        self.run(&format!("check --format json {arguments}"))
            .findings()
    }

    pub fn git(&self, arguments: &str) -> String {
        let run = Run::of(self.command("git").args(arguments.split_whitespace()));
        assert_eq!(run.status, 0, "git {arguments}: {}", run.stderr);
        run.stdout
    }

    /// Commits everything, in a repository that is made if need be.
    pub fn commit(&self) -> &Self {
        if !self.root.join(".git").exists() {
            self.git("init --initial-branch main");
        }
        self.git("add --all");
        self.git("commit --allow-empty --message change");
        self
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| {
            let program = command.get_program().display();
            panic!("cannot start {program}, which scripts/test puts on PATH: {error}")
        });
        Self::ended(output)
    }

    pub fn ended(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().expect("it was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    pub fn findings(&self) -> Vec<String> {
        let describe = |finding: &Value| {
            let owner = finding["module"].as_str().or(finding["path"].as_str());
            let owner = owner.unwrap().trim_start_matches("acme.demo.");
            format!("{} {owner}", finding["rule"].as_str().unwrap())
        };
        let report = self.json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect()
    }

    /// The error of a run that could not do its job.
    pub fn refusal(self) -> String {
        assert_eq!((self.status, &*self.stdout), (2, ""), "{}", self.stderr);
        self.stderr
    }
}
