//! The fields of `facts`.

use super::collection_of;

/// Checks each body's row, as "keys options shaping-options scope stability".
fn assert_rows(samples: &[(&str, &str)]) {
    let bodies: Vec<_> = (samples.iter())
        .map(|(body, _)| format!("$facts = @{{}}\n{body}\n$module.Result.ansible_facts = $facts"))
        .collect();
    let bodies: Vec<_> = bodies.iter().map(String::as_str).collect();
    let listed = collection_of(&bodies, "_facts")
        .run("facts --format json")
        .json();
    let rows = listed["modules"].as_array().unwrap();
    assert_eq!(rows.len(), samples.len());
    let wrong = rows
        .iter()
        .zip(samples)
        .filter_map(|(row, (body, wanted))| {
            let fields = ["keys", "options", "shaping_options", "scope", "stability"];
            let found = fields.map(|field| row[field].to_string().replace('"', ""));
            let found = found.join(" ");
            (found != *wanted).then(|| format!("{found}, not {wanted}: {body}\n"))
        });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn options_select_or_shape() {
    let (selects, shapes) = (
        "[a] selects [] host stable",
        "[a] shapes [name] host stable",
    );
    assert_rows(&[
        ("$facts.a = Get-Service", "[a] none [] host stable"),
        (
            "if ($name) { $module.FailJson('no') }; $facts.Add('a', (Get-Service))",
            "[a] none [] host stable",
        ),
        ("if ($name) { $facts['a'] = Get-Service }", selects),
        ("switch ($name) { 'a' { $facts.a = Get-Service } }", selects),
        ("$facts.a = Get-Service -Name $name", shapes),
        (
            "$facts.a = Get-Service | Where-Object Name -like $name",
            shapes,
        ),
        (
            "$facts.a = (Get-Service).Where({ $_.Name -eq $name })",
            shapes,
        ),
        (
            "$facts.a = @(foreach ($s in Get-Service) { if ($s.Name -ne $name) { $s } })",
            shapes,
        ),
        (
            "$facts.a = @{ x = Get-Service }; if ($name) { $facts.a.y = 1 }",
            shapes,
        ),
        (
            "$query = @{ Name = $name }; $facts.a = Get-Service @query",
            shapes,
        ),
        (r#"$facts.a = "$(Get-Service) of $name""#, shapes),
        (
            r#"$facts["a_$name"] = Get-Service"#,
            "[*] shapes [name] host stable",
        ),
    ]);
}

#[test]
fn values_have_their_origins() {
    assert_rows(&[
        ("$facts.a = Get-Process", "[a] none [] host volatile"),
        (
            "$facts.a = $env:OS + [DateTime]::UtcNow",
            "[a] none [] host volatile",
        ),
        (
            "$facts.a = Get-CimInstance Win32_Process",
            "[a] none [] host volatile",
        ),
        (
            "$facts.a = Get-Date (Get-HotFix).InstalledOn",
            "[a] none [] host stable",
        ),
        (
            "$facts.a = Get-CimInstance Win32_BIOS -ComputerName $module.Params.server",
            "[a] none [] external unknown",
        ),
        (
            "$facts.a = Get-CimInstance Win32_BIOS -ComputerName $env:COMPUTERNAME",
            "[a] none [] host stable",
        ),
        (
            "$facts.a = Invoke-RestMethod \"https://$($module.Params.server)/stock\"",
            "[a] none [] external unknown",
        ),
    ]);
}
