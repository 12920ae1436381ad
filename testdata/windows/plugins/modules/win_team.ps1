#!powershell
# Wrong: check mode calls a method of the group that it did not create.

#AnsibleRequires -CSharpUtil Ansible.Basic

$spec = @{
    options = @{ name = @{ type = 'str'; required = $true } }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)

$group = $null
if (-not $module.CheckMode) {
    $group = New-LocalGroup -Name $module.Params.name
}
$module.Result.changed = $true
$module.Result.sid = $group.SID.ToString()
$module.ExitJson()
