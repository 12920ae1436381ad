//! What PowerShell accepts is read, and what is refused is named with its place.

use super::{assert_tells, collection_of};

/// PowerShell 7 parses each of these.
#[rustfmt::skip]
const VALID: &[&str] = &[
    "$a = [System.Collections.Generic.Dictionary[[string], [int[]]]]::new()",
    "$a = 1GB + 0x1F + 1.5e3 + 10d + .5",
    r"Get-Item C:\a#b\c[1].txt, ..\d]e -Filter *.x",
    r##"$a = "# $("in $('a }')") `" `$( "" '""##,
    "$a = 'it''s ( \" `'",
    "$a = @'\n' \" ) $(\n '@\n'@",
    "$a = @\"\n\" ' } $(1 + 1) `$(\n\"@",
    "<# ' \" ( #> $a = 1 # ' (",
    "${a ( ' b} = 1; ${env:ProgramFiles(x86)}",
    "$a = @{ 1 = 2; 'b c' = 3; de = 4; if = 5; fg = {}; end = 6 }",
    "$a = $name.'b c'.$name.($name)[0][-1]",
    "$a = $name.\n  Trim().\n  Length",
    "Get-Service |\n  # it's a comment\n  Sort-Object",
    "switch -Regex -CaseSensitive ($name) { '^\\(' { 1 } { $_ } { 2 } a.b { 3 } default { } }",
    r"switch -File C:\a { a { 1 } }",
    ":outer foreach ($a in 1..2) { do { continue outer } until ($a) }",
    "for (;;) { break }",
    "try { 1 } catch [IO.IOException], [ArgumentException] { 2 } finally { }",
    "trap [Exception] { continue }",
    "enum Colour { Red = 1 # not } yet\n Green }",
    "[Flags()] enum Bits { A = 1; B = 2 }",
    "class A : Exception { hidden static [int]$B = 1; A() : base('{') { } }",
    "filter script:Get-Odd { $_ }",
    "function A { param([ValidateScript({ $_ -match '\\)' })][Parameter()]$B) dynamicparam { } end { } }",
    "Get-Item\n  -Path a[\n]",
    "data Texts { 'a' }",
    "cmd.exe /c echo --% it's (open",
    "(cmd.exe /c echo --% a | Out-String)",
    "$a = $name ? 1 : 2; $a ??= ${name}?.Length",
    "Get-Service && Get-Process || Get-Date",
    "$a = \u{201c}it's\u{201d} + \u{2018}(\u{2019}",
    "$a = \"b\u{201d}",
    "Get-Service \u{2013}Name a; $a = 1 \u{2014}eq 2",
    "$größe = 'é'; Get-Größe é",
    "$a = 1\r$b = 2 # c\r$d = (\n3)",
    "$a = [int]$name[[int]'0']; $b = $name[[Math]::Abs(1)]",
    "$a = -not(1) -and!$name -or(2-eq3)",
    "Write-Output a`(b `' $name's' $name[0] a=b @name",
];

#[test]
fn valid_syntax_neither_is_refused_nor_hides_what_follows() {
    let followed = |write| -> Vec<_> {
        let samples = VALID.iter().map(|sample| format!("{sample}\n{write}"));
        samples.collect()
    };
    let [hits, others] = ["Stop-Service a", "Stop-Service a -WhatIf:$check"].map(followed);
    let [hits, others]: [Vec<_>; 2] =
        [&hits, &others].map(|bodies| bodies.iter().map(String::as_str).collect());
    assert_tells("check-mode-mutation", &hits, &others);
}

#[test]
fn common_forms_leave_nothing_unfollowed() {
    let bodies = [
        "function A { [OutputType([string])] # why\n [CmdletBinding()] param() 'a' }; A",
        "$a = New-Object Acme.Widget($name, 1); $b = New-Object -TypeName Acme.Widget($name)",
        "foreach ($a in 0..($name.Length - 1)) { }; $b = 1..3 | ForEach-Object { $_ }",
        "$a = 1+1; $b = 2*$a; $c = 3-1",
    ];
    let listed = collection_of(&bodies, "").run("facts --all").stdout;
    assert_eq!(listed.lines().count(), 1 + bodies.len(), "{listed}");
}

#[test]
fn typographic_dashes_and_quotes_mean_the_plain_ones() {
    let guarded = [
        "Stop-Service a \u{2013}WhatIf:$check",
        "if (\u{2013}not $check) { Stop-Service a }",
        "$common = @{ \u{2018}WhatIf\u{2019} = $check }; Stop-Service a @common",
    ];
    let unguarded =
        ["if ($check \u{2013}eq $true \u{2013}or $name) { sc.exe \u{201c}stop\u{201d} a }"];
    assert_tells("check-mode-mutation", &unguarded, &guarded);
}

#[test]
fn what_is_never_closed_or_nests_too_deep_is_refused_with_its_place() {
    let deep = format!("$a = {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    let long = format!("$a = 1{}", " + 1".repeat(5_000));
    let bodies = [
        "if ($name) {",
        "$a = 1 }",
        "$a = (1]",
        "$a = \"é",
        "$a = @'\n '@",
        "<# a",
        &deep,
        &long,
    ];
    let run = collection_of(&bodies, "").run("check --format concise");
    insta::assert_snapshot!(run.stdout);
}
