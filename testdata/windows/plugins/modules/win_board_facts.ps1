#!powershell
# Correct: `subset` only selects top-level keys.

#AnsibleRequires -CSharpUtil Ansible.Basic

$spec = @{
    options = @{ subset = @{ type = 'list'; elements = 'str'; default = 'bios', 'board' } }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)

$facts = @{}
switch ($module.Params.subset) {
    bios { $facts.acme_bios = (Get-CimInstance -ClassName Win32_BIOS).Version }
    board {
        try {
            $facts['acme_board'] = "$((Get-CimInstance Win32_BaseBoard).Product)".Trim()
        }
        catch [System.UnauthorizedAccessException] {
            $module.FailJson("Cannot ask for the board: $($_.Exception.Message)", $_)
        }
    }
}
$module.Result.ansible_facts = $facts
$module.ExitJson()
