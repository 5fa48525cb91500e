# The bundled registry. An app that is not here still works. What is blocked is decided by policy, not here.
apps:
  - appId: fake.target
    displayName: Fake Target App
    requiredPermissions: []
    ids: {linux: fake.fake-target-app, macos: fake.fake-target-app, windows: fake.fake-target-app}

  # Browsers
  - appId: browser
    displayName: Browser
    supportLevel: automation
    adapters: browser
    requiredPermissions: []
  - appId: com.apple.Safari
    displayName: Safari
    ids: {macos: com.apple.Safari}
  - appId: com.google.Chrome
    displayName: Google Chrome
    aliases: [Chrome]
    ids: {linux: [google-chrome, google-chrome-stable, chrome], macos: com.google.Chrome, windows: chrome.exe}
    quirks: {arguments: --force-renderer-accessibility}
  - appId: org.chromium.Chromium
    displayName: Chromium
    ids: {linux: [chromium, chromium-browser], macos: org.chromium.Chromium}
    quirks: {arguments: --force-renderer-accessibility}
  - appId: com.microsoft.Edge
    displayName: Microsoft Edge
    aliases: [Edge]
    ids: {linux: [microsoft-edge, msedge], macos: com.microsoft.edgemac, windows: msedge.exe}
    quirks: {arguments: --force-renderer-accessibility}
  - appId: org.mozilla.firefox
    displayName: Firefox
    ids: {linux: [firefox, firefox-esr, firefox-bin], macos: org.mozilla.firefox, windows: firefox.exe}

  # Editors and office
  - appId: org.xfce.mousepad
    displayName: Mousepad
    ids: {linux: mousepad}
  - appId: featherpad
    displayName: FeatherPad
    ids: {linux: featherpad}
  - appId: org.gnome.TextEditor
    displayName: GNOME Text Editor
    aliases: [Text Editor]
    ids: {linux: gnome-text-editor}
  - appId: com.apple.TextEdit
    displayName: TextEdit
    ids: {macos: com.apple.TextEdit}
  - appId: com.microsoft.Notepad
    displayName: Notepad
    ids: {windows: notepad.exe}
  - appId: com.sublimetext
    displayName: Sublime Text
    aliases: [Sublime, subl]
    ids: {linux: sublime_text, macos: [com.sublimetext.4, com.sublimetext.3], windows: sublime_text.exe}
  - appId: com.jetbrains.intellij
    displayName: IntelliJ IDEA
    aliases: [IntelliJ, IDEA]
    ids:
      linux: [jetbrains-idea, jetbrains-idea-ce]
      macos: [com.jetbrains.intellij, com.jetbrains.intellij.ce]
      windows: idea64.exe
  - appId: org.libreoffice.Calc
    displayName: LibreOffice Calc
    aliases: [Calc]
    ids: {linux: libreoffice-calc}
    quirks: &libreoffice {settleMs: 1000, environment: {SAL_USE_VCLPLUGIN: gtk3}}
  - appId: org.libreoffice.Writer
    displayName: LibreOffice Writer
    aliases: [Writer]
    ids: {linux: libreoffice-writer}
    quirks: *libreoffice
  - appId: org.libreoffice.LibreOffice
    displayName: LibreOffice
    aliases: [soffice]
    ids: {linux: [soffice.bin, libreoffice-startcenter], macos: org.libreoffice.script, windows: soffice.bin}
    quirks: *libreoffice

  # Calculators
  - appId: org.gnome.Calculator
    displayName: GNOME Calculator
    aliases: [Calculator]
    ids: {linux: gnome-calculator}
  - appId: com.apple.calculator
    displayName: Calculator
    ids: {macos: com.apple.calculator}
  - appId: Microsoft.WindowsCalculator
    displayName: Calculator
    ids: {windows: [CalculatorApp.exe, Calculator.exe, win32calc.exe]}

  # Files
  - appId: org.gnome.Nautilus
    displayName: GNOME Files
    aliases: [Files, Nautilus]
    ids: {linux: nautilus}
  - appId: com.apple.finder
    displayName: Finder
    ids: {macos: com.apple.finder}
  - appId: com.microsoft.Explorer
    displayName: File Explorer
    aliases: [Explorer]
    ids: {windows: explorer.exe}

  # Others
  - appId: org.mozilla.Thunderbird
    displayName: Thunderbird
    ids: {linux: [thunderbird, thunderbird-bin], macos: org.mozilla.thunderbird, windows: thunderbird.exe}
    quirks: {settleMs: 1500}
  - appId: com.tencent.QQMusicMac
    displayName: QQ Music
    aliases: [QQ音乐]
    ids: {linux: qqmusic, macos: com.tencent.QQMusicMac, windows: QQMusic.exe}

  # Parts of macOS
  - appId: com.apple.systempreferences
    displayName: System Settings
    aliases: [System Preferences]
    ids: {macos: com.apple.systempreferences}
  - appId: com.apple.SecurityAgent
    displayName: SecurityAgent
    ids: {macos: com.apple.SecurityAgent}
  - appId: com.apple.keychainaccess
    displayName: Keychain Access
    ids: {macos: com.apple.keychainaccess}
  - appId: com.apple.Passwords
    displayName: Passwords
    ids: {macos: com.apple.Passwords}
  - appId: com.apple.Spotlight
    displayName: Spotlight
    ids: {macos: com.apple.Spotlight}

  # Parts of Windows
  - appId: com.microsoft.Shell
    displayName: Windows Shell
    aliases: [Taskbar]
    ids: {windows: [Shell_TrayWnd, Shell_SecondaryTrayWnd, Progman, WorkerW]}
  - appId: com.microsoft.Settings
    displayName: Windows Settings
    aliases: [Settings]
    ids: {windows: SystemSettings.exe}
  - appId: com.microsoft.RegistryEditor
    displayName: Registry Editor
    ids: {windows: regedit.exe}
  - appId: com.microsoft.TaskManager
    displayName: Task Manager
    ids: {windows: Taskmgr.exe}

  # Terminals
  - appId: xterm
    displayName: XTerm
    ids: {linux: [xterm, uxterm]}
  - appId: com.apple.Terminal
    displayName: Terminal
    ids: {macos: com.apple.Terminal}
  - appId: com.googlecode.iterm2
    displayName: iTerm2
    aliases: [iTerm]
    ids: {macos: com.googlecode.iterm2}
  - appId: Microsoft.WindowsTerminal
    displayName: Windows Terminal
    ids: {windows: WindowsTerminal.exe}
  - appId: com.microsoft.CommandPrompt
    displayName: Command Prompt
    ids: {windows: cmd.exe}
  - appId: com.microsoft.PowerShell
    displayName: PowerShell
    aliases: [Windows PowerShell]
    ids: {windows: [powershell.exe, pwsh.exe]}
