#!powershell
# Wrong: check mode never reports the change.

#Requires -Module Ansible.ModuleUtils.Legacy

$params = Parse-Args $args -supports_check_mode $true
$check_mode = Get-AnsibleParam -obj $params -name '_ansible_check_mode' -type 'bool' -default $false
$text = Get-AnsibleParam -obj $params -name 'text' -type 'str' -failifempty $true
$result = @{ changed = $false }

$path = Join-Path -Path $env:ProgramData -ChildPath 'notice.txt'
if ((Get-Content -LiteralPath $path -Raw) -cne $text) {
    if (-not $check_mode) {
        Set-Content -LiteralPath $path -Value $text
        $result.changed = $true
    }
}
Exit-Json $result
