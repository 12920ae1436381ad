Function Get-SpoolerQueue {
    param([string]$Pattern = '*')

    Get-Printer -Name $Pattern | ForEach-Object {
        @{ name = $_.Name; driver = $_.DriverName }
    }
}

Function Set-SpoolerFolder {
    [CmdletBinding(SupportsShouldProcess)]
    param([Parameter(Mandatory)][string]$Path)

    Set-ItemProperty -LiteralPath 'HKLM:\SOFTWARE\Acme\Spooler' -Name Folder -Value $Path
    if ($PSCmdlet.ShouldProcess($Path, 'Create')) {
        [System.IO.Directory]::CreateDirectory($Path) | Out-Null
    }
}

Function Restart-Spooler {
    & sc.exe stop spooler
}

Export-ModuleMember -Function Get-SpoolerQueue, Set-SpoolerFolder, Restart-Spooler
