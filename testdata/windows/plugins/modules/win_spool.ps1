#!powershell
# Wrong: the folder honours -WhatIf, but the spooler is stopped in check mode too.

#AnsibleRequires -CSharpUtil Ansible.Basic
#AnsibleRequires -PowerShell ..module_utils.Spooler

$spec = @{
    options = @{
        path = @{ type = 'path'; required = $true }
        restart = @{ type = 'bool'; default = $false }
    }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)

$current = Get-ItemProperty -LiteralPath 'HKLM:\SOFTWARE\Acme\Spooler'
if ($current.Folder -ne $module.Params.path) {
    Set-SpoolerFolder -Path $module.Params.path -WhatIf:$module.CheckMode
    $module.Result.changed = $true
    if ($module.Params.restart) {
        Restart-Spooler
    }
}
$module.ExitJson()
