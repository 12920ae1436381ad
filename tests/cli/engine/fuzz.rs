//! No module makes the engine panic or hang.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{draw, soup};
use crate::project::{BINARY, Project, checkout};

const CASES: &str = "testdata/cases/ansible_collections/acme/demo";
const WINDOWS: &str = "testdata/windows";

/// Far beyond what any of these runs takes: it only keeps a hang from lasting for ever.
const PATIENCE: Duration = Duration::from_secs(300);

/// Runs the binary, and gives its JSON. A panic that it catches still shows on standard error.
fn survived(project: &Project, arguments: &str) -> Result<Value, String> {
    let [stdout, stderr] = ["out", "err"].map(|name| File::create(project.root.join(name)));
    let mut command = project.command(BINARY);
    command
        .args(arguments.split(' '))
        .args(["--format", "json"]);
    command.stdout(stdout.unwrap()).stderr(stderr.unwrap());
    let (mut child, start) = (command.spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > PATIENCE {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    let (status, errors) = (child.wait().unwrap(), project.read("err"));
    if !matches!(status.code(), Some(0 | 1)) || errors.contains("panicked") {
        return Err(format!("{status}: {errors}"));
    }
    Ok(serde_json::from_str(&project.read("out")).unwrap())
}

/// The report of `check` on the samples, beside the helpers of a collection.
fn analysed(collection: &str, extension: &str, samples: &[String]) -> Result<Value, String> {
    let project = Project::copy_of(collection);
    for (index, sample) in samples.iter().enumerate() {
        // A sample keeps its suffix when the others are taken away.
        let suffix = ["", "_facts"][sample.len() % 2];
        let path = format!("plugins/modules/fuzz/sample{index}{suffix}.{extension}");
        project.write(path, sample);
    }
    survived(&project, "facts --all plugins/modules/fuzz")?;
    survived(&project, "check --profile strict plugins/modules/fuzz")
}

/// Says how many of the samples parse, or else shows one that is fatal.
fn assert_survives(collection: &str, extension: &str, mut samples: &[String]) -> usize {
    let report = analysed(collection, extension, samples).unwrap_or_else(|mut failure| {
        while samples.len() > 1 {
            let (first, second) = samples.split_at(samples.len() / 2);
            (samples, failure) = match analysed(collection, extension, first) {
                Ok(_) => (second, failure),
                Err(failure) => (first, failure),
            };
        }
        panic!("{failure}\n{}", samples[0]);
    });
    let findings = report["findings"].as_array().unwrap().iter();
    let refused = findings.filter(|finding| finding["rule"] == "unreadable-file");
    samples.len() - refused.count()
}

fn words(line: &str) -> Vec<&str> {
    let words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty()).collect()
}

/// Drops, repeats or swaps lines, or puts one of the file's words in the place of another.
fn mutated(code: &str, edits: &[(u8, Index, Index, Index)]) -> String {
    let mut lines: Vec<_> = code.lines().map(str::to_owned).collect();
    for (kind, here, there, word) in edits {
        let (here, there) = (here.index(lines.len()), there.index(lines.len()));
        let (line, other) = (lines[here].clone(), lines[there].clone());
        let margin = &line[..line.len() - line.trim_start().len()];
        match (kind, &words(&line)[..], &words(&other)[..]) {
            (0, ..) => lines[here].clear(),
            (1, ..) => lines.insert(here, format!("{margin}{}", other.trim_start())),
            (2, ..) => lines.swap(here, there),
            (_, old @ [_, ..], new @ [_, ..]) => {
                lines[here] =
                    line.replacen(old[word.index(old.len())], new[word.index(new.len())], 1);
            }
            _ => {}
        }
    }
    lines.join("\n")
}

/// Mutants of the modules of a collection, without their documentation.
fn mutants(collection: &str, extension: &str, count: usize) -> Vec<String> {
    let files = fs::read_dir(checkout(collection).join("plugins/modules")).unwrap();
    let mut paths: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    let originals = paths.iter().map(|path| {
        let text = fs::read_to_string(path).unwrap();
        let code = text.rsplit("\n\"\"\"\n").next().unwrap();
        // The mutants lie one folder deeper.
        code.replace(" ..module_utils", " ...module_utils")
    });
    let edits = vec(
        (0..8u8, any::<Index>(), any::<Index>(), any::<Index>()),
        1..5,
    );
    let drawn = draw(edits, count).into_iter().zip(originals.cycle());
    drawn.map(|(edits, code)| mutated(&code, &edits)).collect()
}

#[test]
fn nonsense_that_parses_is_survived() {
    let samples = draw(soup::module(), 300);
    let parsed = assert_survives(CASES, "py", &samples);
    assert_eq!(parsed, samples.len());
}

#[test]
fn mutated_python_modules_are_survived() {
    let samples = mutants(CASES, "py", 400);
    let parsed = assert_survives(CASES, "py", &samples);
    assert!(parsed > samples.len() / 4, "only {parsed} parse");
}

#[test]
fn code_that_grows_without_bound_is_survived() {
    let repeated = |line: &str| format!("{line}\n").repeat(60);
    let fanning: String = (0..40)
        .map(|level| format!("def f{level}(a): return f{0}(a) + f{0}(a)\n", level + 1))
        .collect();
    let bodies = [
        repeated("a = a + a"),
        repeated("a = [a, a]"),
        repeated("a = {'x': a, 'y': a}"),
        repeated("a = f'{a}{a}'"),
        format!("a = [a]\n{}", repeated("a.extend(a)")),
        format!("a = [a]\n{}", repeated("a = [*a, *a]")),
        format!("a = 'xx'\n{}", repeated("a = a.replace('x', a)")),
        format!("a = 'xx'\n{}", repeated("a = a.join([a, a, a])")),
        repeated("if os.path.exists(a): a = a + '/x'"),
        repeated("a = (a or os.getcwd()) and (module.check_mode or a)"),
        format!(
            "class A: pass\n{}a = A().x",
            repeated("class A(A, A): pass")
        ),
        format!("{fanning}def f40(a): return os.remove(a)\na = f0(a)"),
        "a = 'x' * 2000000000".to_owned(),
        "a = [a] * 2000000000".to_owned(),
        "a = [a for x in range(2000000000) for y in range(2000000000)]".to_owned(),
        "a = [a]\nfor x in a: a.append(x)".to_owned(),
        "def g():\n    while True: yield from g()\na = list(g())".to_owned(),
    ];
    let module = |body: &String| {
        format!(
            "import os\nfrom ansible.module_utils.basic import AnsibleModule\n\
             module = AnsibleModule({{'name': {{}}}}, supports_check_mode=True)\n\
             a = module.params['name']\n{body}\nmodule.run_command(a)\n\
             module.exit_json(changed=a, ansible_facts={{'k': a}})\n"
        )
    };
    let samples: Vec<_> = bodies.iter().map(module).collect();
    let parsed = assert_survives(CASES, "py", &samples);
    assert_eq!(parsed, samples.len());
}

#[test]
fn mutated_powershell_modules_are_survived() {
    let samples = mutants(WINDOWS, "ps1", 150);
    let parsed = assert_survives(WINDOWS, "ps1", &samples);
    assert!(parsed > samples.len() / 4, "only {parsed} parse");
}

#[test]
fn powershell_tokens_in_any_order_are_survived() {
    let tokens: Vec<_> = "$a $_ @a ${a} 1 0x 'é' \"$a\" \"$(1)\" \u{2013} \u{201c}a\u{201d} é a -a -eq -f \
         = += ++ , . .. :: : ; | & > 2>&1 ` \n () (a) ($a) $() @() @{} @{a=1} {} {$a} [a] [0] [a()] \
         if else switch foreach in do while try catch function class enum param return % --% <##> #"
        .split(' ')
        .collect();
    let glued = (select(tokens), select(&["", " "])).prop_map(|(token, gap)| [token, gap].concat());
    let samples = draw(vec(glued, 1..9).prop_map(|tokens| tokens.concat()), 600);
    let parsed = assert_survives(WINDOWS, "ps1", &samples);
    assert!(parsed > samples.len() / 2, "only {parsed} parse");
}
