//! What counts as a write, and what guards one.

use super::{assert_tells, collection_of};

const MUTATION: &str = "check-mode-mutation";

#[test]
fn commands_methods_and_programs_are_told_apart() {
    let writes = [
        r"Remove-Item -LiteralPath C:\acme\$name",
        r"rm -Force C:\acme\lock",
        r"Microsoft.PowerShell.Management\Set-Service -Name $name -StartupType Manual",
        "Get-Service $name | Stop-Service",
        "(New-Object -ComObject Schedule.Service).GetFolder('/').DeleteTask($name)",
        "if ($IsCoreCLR) { function Stop-Service { } }; Stop-Service a",
        "Invoke-DscResource -Name File -Method Set -Property @{}",
        "[Ansible.Process.ProcessUtil]::CreateProcess($null, 'sc.exe stop a', $null, $null)",
        "Stop-Process -Name $name",
        "try { Register-ScheduledTask a } finally { Unregister-Event a }",
        "$common = @{}; $common[$name] = 1; Stop-Service a @common",
        "Enable-AcmeWidget -Name $name",
        "New-AcmeWidget -Name $name | Out-Null",
        r"'text' > C:\acme\motd.txt",
        r"'text' | Out-File -FilePath C:\acme\motd.txt",
        r"[IO.File]::WriteAllText('C:\acme\motd.txt', $name)",
        r"Copy-Item -Path (Join-Path $module.Tmpdir a) -Destination C:\acme",
        r"([ADSI]'WinNT://./guest').SetInfo()",
        r"([ADSI]'WinNT://./guest').SetPassword($name)",
        r"([ADSI]'WinNT://.').Create('User', $name).SetInfo()",
        "if (-not (Import-Module Acme -PassThru)) { throw 'no' }; Stop-Service a",
        "function Halt { [CmdletBinding()] [OutputType([void])] param() Stop-Service a }; Halt",
        "Get-CimInstance Win32_Service | Invoke-CimMethod -MethodName StopService",
        "Invoke-RestMethod -Uri https://example.com/widgets/1 -Method Delete",
        r"& reg.exe add HKLM\Software\Acme /f",
        "netsh advfirewall set allprofiles state off",
        "Start-Process -FilePath sc.exe -ArgumentList 'stop', $name",
        r#"Run-Command -command "sc.exe delete $name""#,
        r"Set-Item -Path WSMan:\localhost\MaxTimeoutms -Value 1",
        "[Environment]::SetEnvironmentVariable($name, 'x', 'Machine')",
    ];
    let others = [
        "Get-Service $name | Where-Object Status -eq Running | Sort-Object Name",
        r"Test-Path C:\acme",
        "Set-StrictMode -Version 2; Import-Module Acme; Add-Type -AssemblyName System.Web",
        "$widget = New-AcmeWidget -Name $name",
        "$list = New-Object System.Collections.ArrayList; $list.Add(1); $list.Remove(1)",
        "$item = [PSCustomObject]@{}; $item | Add-Member -NotePropertyName a -NotePropertyValue 1",
        "Get-Service > $null 2>&1",
        "Set-Content -LiteralPath (Join-Path $module.Tmpdir a) -Value 1",
        r#"Remove-Item "$env:TEMP\acme.log""#,
        "$file = [IO.Path]::GetTempFileName(); 'a' > $file; Remove-Item -Force $file",
        r"Copy-Item -Path C:\acme -Destination $module.Tmpdir",
        "Invoke-RestMethod -Uri https://example.com/widgets",
        r"& reg.exe query HKLM\Software\Acme",
        "netsh advfirewall show allprofiles",
        "Invoke-AcmeWidget -Name $name",
        "function Remove-Blank($text) { $text.Trim() }; Remove-Blank $name",
        "function Set-Odd { param($a = $name ? 1 : 2) }; Set-Odd",
        r"([ADSI]'WinNT://.').Create('User', $name).SetPassword($name)",
        "$task = Register-ScheduledTask a
         try { $task | Start-ScheduledTask } finally { $task | Unregister-ScheduledTask }",
        "$folder = (New-Object -ComObject Schedule.Service).GetFolder('/')
         try { $folder.RegisterTaskDefinition($name) } finally { $folder.DeleteTask($name) }",
        "Invoke-DscResource -Name File -Method Test -Property @{}",
        "$child = Start-Process acme.exe -PassThru; Stop-Process -Id $child.Id",
        "[Acme].GetField('a').SetValue($null, 1); $module.Result.changed = $true",
        "$query = Get-Content a | ConvertFrom-Json -AsHashtable; Find-Module @query",
        "$query = @{}; $query[$name] = 1; Find-Module @query",
        "function Reset-All { Stop-Service $name }",
        r"Set-Item -Path Env:\ACME_HOME -Value 1; Remove-Item env:ACME_HOME",
        r#"Remove-Item -LiteralPath "Env:\$name"; New-Item -Path Function:\Acme -Value { 1 }"#,
        "[Environment]::SetEnvironmentVariable($name, 'x')",
        "[Environment]::SetEnvironmentVariable($name, 'x', [EnvironmentVariableTarget]::Process)",
        "Set-ExecutionPolicy -Scope Process -ExecutionPolicy Bypass",
        "$xml = [xml]'<a/>'; $xml.Save([IO.StringWriter]::new())",
    ];
    assert_tells(MUTATION, &writes, &others);
}

#[test]
fn each_way_to_guard_is_followed() {
    let unguarded = [
        "if ($check -or $name) { Stop-Service a }",
        "Stop-Service a; if ($check) { $module.ExitJson() }",
        "Stop-Service a -WhatIf:$false",
        "Stop-Service a -WhatIf:$module.Params.force",
        "if (-not $check -or $module.Params.force) { Stop-Service a }",
        "$common = @{ Confirm = $false }; Stop-Service a @common",
        "function Halt($Dry) { if (-not $Dry) { Stop-Service a } }; Halt",
        "$WhatIfPreference = $check; Stop-Service a -WhatIf:$false",
        r"$WhatIfPreference = $check; [IO.File]::Delete('C:\a')",
        "$WhatIfPreference = $check; sc.exe stop a",
        "function Quiet { $WhatIfPreference = $check }; Quiet; Stop-Service a",
        "$PSDefaultParameterValues = @{ 'Set-*:WhatIf' = $check }; Stop-Service a",
        "function Halt { [CmdletBinding(SupportsShouldProcess)] param() sc.exe stop a }
         Halt -WhatIf:$check",
        "try { if ($check) { return } } finally { Stop-Service a }",
        "class Job { [void] Halt() { Stop-Service a } }; [Job]::new().Halt()",
    ];
    let guarded = [
        "if (-not $check) { Stop-Service a }",
        "If (!$CHECK) { Stop-Service a }",
        "if ($check -eq $false) { Stop-Service a }",
        "if ($check -ne $true) { Stop-Service a }",
        "if ($check) { $module.ExitJson() }; Stop-Service a",
        "switch ($check) { $false { Stop-Service a } }",
        "$act = $name -and -not $check; if ($act) { Stop-Service a }",
        "foreach ($each in Get-Service) { if ($check) { continue }; Stop-Service $each }",
        "Get-Service | ForEach-Object { if ($check) { return }; Stop-Service $_ }",
        "Stop-Service a -WhatIf:$check",
        "Stop-Service a -wi:$check",
        "Stop-Service a `\n  -WhatIf:$($module.CheckMode)",
        "$common = @{ WhatIf = $check }; Stop-Service a @common",
        "$common = @{}; if ($check) { $common.WhatIf = $true }; Stop-Service a @common",
        "$common = @{}; $common.Add('WhatIf', $check); Stop-Service a @common",
        r"$WhatIfPreference = $check; Stop-Service a; 'a' > C:\a",
        "$WhatIfPreference = $check; Start-Process sc.exe 'stop a'",
        "Set-Variable -Name WhatIfPreference -Value $check; Stop-Service a",
        "function Quiet { $script:WhatIfPreference = $check }; Quiet; Stop-Service a",
        "$PSDefaultParameterValues = @{ '*:WhatIf' = $check }; Stop-Service a",
        "$PSDefaultParameterValues['Stop-*:WhatIf'] = $check; Stop-Service a",
        "$PSDefaultParameterValues.Add('*-Service:WhatIf', $check); Stop-Service a",
        "function Halt { if (-not $check) { Stop-Service a } }; Halt",
        "function Halt([switch]$Dry) { if (-not $Dry) { Stop-Service a } }; Halt -Dry:$check",
        "function Halt($Name, $Dry) { Stop-Service $Name -WhatIf:$Dry }; Halt a $check",
        "function Inner { Stop-Service a -WhatIf:$dry }; function Outer { $dry = $check; Inner }; Outer",
        "function Halt { [CmdletBinding(SupportsShouldProcess)] param() Stop-Service a }
         Halt -WhatIf:$check",
        "function Halt {
             [CmdletBinding(SupportsShouldProcess = $true)] param()
             if ($PSCmdlet.ShouldProcess('a')) { sc.exe stop a }
         }
         Halt -WhatIf:$check",
        "function Halt { [CmdletBinding(SupportsShouldProcess)] param($Name) Stop-Service @PSBoundParameters }
         Halt -Name a -WhatIf:$check",
        "function Halt { Stop-Service @args }; Halt a -WhatIf:$check",
        "function Act($Block) { if (-not $check) { & $Block } }; Act { Stop-Service a }",
        "Invoke-Command -ScriptBlock { Stop-Service a -WhatIf:$using:check }",
        "class Job { [bool]$Dry; Job($d) { $this.Dry = $d }
             [void] Halt() { if (-not $this.Dry) { Stop-Service a } } }
         [Job]::new($check).Halt()",
        "class Job { [bool]$Dry; [void] Halt() { if (-not $this.Dry) { Stop-Service a } } }
         ([Job]@{ Dry = $check }).Halt()",
        "[Acme.Native]::DeleteWidget($name, $check); $module.Result.changed = $true",
    ];
    assert_tells(MUTATION, &unguarded, &guarded);
}

#[test]
fn a_guard_still_holds_late_in_a_long_module() {
    let keys = (0..60).map(|key| format!("if (Test-Path {key}) {{ $splat.Key{key} = $name }}\n"));
    let start = format!("$splat = @{{}}\n{}", keys.collect::<String>());
    let [unguarded, by_default, splatted] = [
        "",
        "$PSDefaultParameterValues = @{ '*:Confirm' = $false; '*:WhatIf' = $check }",
        "$splat.WhatIf = $check",
    ]
    .map(|guard| format!("{start}{guard}\nSet-Service @splat; Stop-Service @splat"));
    assert_tells(MUTATION, &[&unguarded], &[&by_default, &splatted]);
}

#[test]
fn changed_is_compared_between_the_modes() {
    let wrong = [
        "if (-not $check) { Stop-Service a; $module.Result.changed = $true }",
        "if ($check) { $module.ExitJson() }; Stop-Service a; $module.Result['Changed'] = $true",
        r"if ($check) { $module.Result.changed = $true }
          elseif (Test-Path C:\a) { Remove-Item C:\a; $module.Result.changed = $true }",
    ];
    let right = [
        "if (-not $check) { Stop-Service a }; $module.Result.changed = $true",
        r"if (Test-Path C:\a) { Remove-Item C:\a -WhatIf:$check; $module.Result.changed = $true }",
        "function Halt { if (-not $check) { Stop-Service a }; $true }; $module.Result.changed = Halt",
        "if ($check) { $module.Result.changed = $true; $module.ExitJson() }
         Stop-Service a; $module.Result.changed = $true",
    ];
    assert_tells("check-mode-changed", &wrong, &right);
}

#[test]
fn only_a_method_or_an_index_of_null_crashes() {
    let made = "if (-not $check) { $user = New-LocalUser a }; $module.Result.changed = $true\n";
    let with = |rest| format!("{made}{rest}");
    let crashing = ["$user.ToString()", "$id = $user['id']"].map(with);
    let others = [
        "$module.Result.sid = $user.SID",
        "if ($user) { $user.ToString() }",
        "if ($null -ne $user) { $user.ToString() }",
        "try { $user.ToString() } catch { }",
        "foreach ($each in $user) { $each.ToString() }",
    ]
    .map(with);
    assert_tells(
        "check-mode-crash",
        &crashing.each_ref().map(String::as_str),
        &others.each_ref().map(String::as_str),
    );
}

#[test]
fn a_lookup_that_found_nothing_has_no_methods_in_check_mode() {
    let made = "$user = Get-LocalUser a -ErrorAction SilentlyContinue
        if (-not $user) { if (-not $check) { $user = New-LocalUser a }; $module.Result.changed = $true }\n";
    let with = |rest| format!("{made}{rest}");
    let crashing = ["$user.ToString()", "$user.Name.EndsWith('$')"].map(with);
    let others = [
        "$module.Result.sid = $user.SID",
        "if ($user) { $user.Name.EndsWith('$') }",
    ]
    .map(with);
    assert_tells(
        "check-mode-crash",
        &crashing.each_ref().map(String::as_str),
        &others.each_ref().map(String::as_str),
    );
}

#[test]
fn an_info_module_may_neither_write_nor_report_a_change() {
    let bodies = [
        "Stop-Service a -WhatIf:$check",
        "$module.Result.changed = $true",
        "$module.Result.services = @(Get-Service | Select-Object -Property Name)",
    ];
    assert_eq!(
        collection_of(&bodies, "_info").findings("--ignore option-unused"),
        [
            "read-only-changes sample000_info",
            "read-only-changes sample001_info"
        ]
    );
}

#[test]
fn a_command_that_a_missing_helper_may_define_is_not_judged_by_its_verb() {
    let requires =
        "#AnsibleRequires -PowerShell ansible_collections.acme.gone.plugins.module_utils.Kit";
    let [known, unknown] = [r"Remove-Item C:\a", "Set-AcmeWidget -Module $module"]
        .map(|command| format!("{requires}\n{command}"));
    assert_tells(MUTATION, &[&known], &[&unknown]);
}
