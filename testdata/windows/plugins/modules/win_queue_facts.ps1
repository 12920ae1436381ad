#!powershell
# Wrong: `pattern` decides what the fact holds.

#AnsibleRequires -CSharpUtil Ansible.Basic
#AnsibleRequires -PowerShell ansible_collections.acme.demo.plugins.module_utils.Spooler

$spec = @{
    options = @{ pattern = @{ type = 'str'; default = '*' } }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)

$queues = @(Get-SpoolerQueue -Pattern $module.Params.pattern)
$module.Result.ansible_facts = @{ acme_queues = $queues }
$module.ExitJson()
