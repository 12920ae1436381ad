//! Ways to write one generated module in Python. All of them behave the same.

use textwrap::indent;

use super::generated::{Module, OPTIONS, Step, VARIABLES};
use crate::project::Project;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// All in `main`.
    Flat,
    /// The same, with names that suggest something else.
    Renamed,
    /// What is movable is a function that takes and returns the variables.
    Functions,
    /// The same functions, in `module_utils`.
    HelperFile,
    /// Functions inside `main`, with `nonlocal` variables.
    Closures,
    /// Methods of a base class, with the variables as attributes.
    Methods,
}

const IMPORTS: &str = "import os\nimport time\n";

const MISLEADING: [(&str, &str); 8] = [
    ("module", "client"),
    ("first", "check_mode"),
    ("second", "ansible_facts"),
    ("reply", "changed"),
    ("changed", "tmpdir"),
    ("dry", "password"),
    ("facts", "params"),
    ("item", "module"),
];

struct Writer {
    layout: Layout,
    /// What has been moved.
    definitions: Vec<String>,
}

impl Writer {
    fn block(&mut self, steps: &[Step]) -> String {
        match steps {
            [] => "pass\n".to_owned(),
            _ => steps.iter().map(|step| self.step(step)).collect(),
        }
    }

    fn step(&mut self, step: &Step) -> String {
        match step {
            Step::Line(line) => format!("{line}\n"),
            Step::Compound(clauses) => (clauses.iter())
                .map(|(heading, block)| under(heading, &self.block(block)))
                .collect(),
            Step::Movable(steps) => {
                let code = self.block(steps);
                self.moved(code)
            }
        }
    }

    /// What stands in the place of `code`.
    fn moved(&mut self, code: String) -> String {
        let name = format!("part{}", self.definitions.len());
        let listed = |form: &str| -> String {
            let names = VARIABLES.iter().map(|(name, _)| name);
            let used = names.filter(|name| code.contains(&form.replace('*', name)));
            used.map(|name| format!("<{name}>, ")).collect()
        };
        let mut assigned = listed("<*> = ");
        // What an inner function returns is assigned too.
        if code.contains(", = part") {
            assigned = listed("<*>");
        }
        let (heading, body, call) = match self.layout {
            Layout::Flat | Layout::Renamed => return code,
            Layout::Functions | Layout::HelperFile => {
                let call = format!("{name}({}<module>)", listed("<*>"));
                match assigned.trim_end() {
                    "" => (call.clone(), code, call),
                    assigned => (
                        call.clone(),
                        format!("{code}return {assigned}\n"),
                        format!("{assigned} = {call}"),
                    ),
                }
            }
            Layout::Closures => {
                let body = match assigned.trim_end_matches(", ") {
                    "" => code,
                    assigned => format!("nonlocal {assigned}\n{code}"),
                };
                (format!("{name}()"), body, format!("{name}()"))
            }
            Layout::Methods => (format!("{name}(self)"), code, format!("self.{name}()")),
        };
        self.definitions
            .push(under(&format!("def {heading}"), &body));
        call + "\n"
    }
}

fn under(heading: &str, block: &str) -> String {
    format!("{heading}:\n{}", indent(block, "    "))
}

impl Layout {
    fn spell(self, code: &str) -> String {
        MISLEADING
            .iter()
            .fold(code.to_owned(), |code, &(name, misleading)| {
                let spelt = match self {
                    Self::Renamed => misleading.to_owned(),
                    Self::Methods if name != "item" => format!("self.{name}"),
                    _ => name.to_owned(),
                };
                code.replace(&format!("<{name}>"), &spelt)
            })
    }

    /// Each file of the module, by its path.
    pub fn files(self, index: usize, module: &Module) -> Vec<(String, String)> {
        let mut writer = Writer {
            layout: self,
            definitions: Vec::new(),
        };
        let work = format!("{}{}\n", writer.block(&module.body), module.ending);
        let moved = writer.definitions.concat();
        let mut start = format!("<module> = AnsibleModule({OPTIONS}, supports_check_mode=True)\n");
        start.extend(VARIABLES.map(|(name, value)| format!("<{name}> = {value}\n")));

        let mut files = Vec::new();
        let (before, main) = match self {
            Self::Closures => (String::new(), format!("{start}{moved}{work}")),
            Self::Methods => {
                let base = under(
                    "class Base",
                    &(under("def __init__(self)", &start) + &moved),
                );
                let own = under("class Demo(Base)", &under("def run(self)", &work));
                (base + &own, "Demo().run()\n".to_owned())
            }
            Self::HelperFile if !moved.is_empty() => {
                let path = format!("plugins/module_utils/parts{index}.py");
                files.push((path, self.spell(&format!("{IMPORTS}{moved}"))));
                let names: Vec<_> = (0..writer.definitions.len())
                    .map(|number| format!("part{number}"))
                    .collect();
                let names = names.join(", ");
                let import = format!("from ..module_utils.parts{index} import {names}\n");
                (import, start + &work)
            }
            _ => (moved, start + &work),
        };
        let code = format!(
            "{IMPORTS}from ansible.module_utils.basic import AnsibleModule\n{before}{}{}",
            under("def main()", &main),
            under("if __name__ == '__main__'", "main()\n"),
        );
        let path = format!("plugins/modules/sample{index:04}{}.py", module.suffix);
        files.push((path, self.spell(&code)));
        files
    }

    pub fn write(self, project: &Project, index: usize, module: &Module) {
        for (path, code) in self.files(index, module) {
            project.write(path, code);
        }
    }
}
