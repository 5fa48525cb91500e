# `app` is matched against every name that the system has for a process: executable, script, window class, bundle id.
reasons:
  blocked.self.terminal: Terminals and developer tools run any command, so they are neither read nor operated.
  blocked.self.config: An agent must not read or change its own policy and traces.
  blocked.clipboard.read: The clipboard may hold anything that the user has copied, passwords too.
  blocked.agent.host: An agent must not operate the app that it runs in, or another agent.
  blocked.system.security: Authentication prompts, system settings and the lock screen are for a person only.
  blocked.secrets: Password managers and keychains are neither read nor operated.
  blocked.launcher: >-
    Run boxes, scripts, installers and bare commands can start anything.
    Use `open` with an installed app, or with one that has a `launch` command in apps.yaml.
  blocked.url.scheme: Only http and https addresses are opened. Others can read files, run scripts or start apps.
  confirm.irreversible: It deletes for good, erases, pays, uninstalls or shuts down, so a person must agree.

rules:
  - id: blocked.self.terminal
    effect: block
    category: [TerminalEmulator, ConsoleOnly]
  - id: blocked.self.terminal
    effect: block
    app: [
      terminal, "*-terminal", "*-terminal-*", "*.terminal", x-terminal-emulator,
      # Linux
      xterm, uxterm, lxterm, koi8rxterm, rxvt, "rxvt-*", "urxvt*", aterm, eterm, mlterm, st, "st-256color", stterm,
      konsole, yakuake, kgx, org.gnome.Console, "ptyxis*", org.gnome.Ptyxis, tilix, terminator, terminology, guake,
      tilda, sakura, roxterm, lxterminal, qterminal, termit, termite, foot, footclient, cool-retro-term, blackbox,
      contour, cosmic-term, pterm, zutty,
      # Several systems
      alacritty, kitty, "wezterm*", ghostty, hyper, tabby, rio, warp, waveterm, putty, termius,
      # macOS
      com.apple.Terminal, com.googlecode.iterm2, "dev.warp.*", net.kovidgoyal.kitty, org.alacritty,
      com.github.wez.wezterm, com.mitchellh.ghostty, co.zeit.hyper, org.tabby, io.alacritty, com.raphaelamorim.rio,
      com.cmuxterm.app, "com.termius*", com.apple.ScriptEditor2,
      # Windows
      WindowsTerminal.exe, OpenConsole.exe, conhost.exe, cmd.exe, "powershell*.exe", pwsh.exe, wsl.exe, mintty.exe,
      "ConEmu*.exe", putty.exe, alacritty.exe, "wezterm*.exe", wt.exe, "Microsoft.WindowsTerminal*", wslhost.exe, bash.exe,
      git-bash.exe, git-cmd.exe, Cmder.exe, Hyper.exe, Tabby.exe, warp.exe, Termius.exe, kitty.exe, "MobaXterm*.exe", ttermpro.exe,
    ]
  - id: blocked.self.terminal
    effect: block
    window: ["DevTools", "DevTools - *", "Developer Tools - *", "Developer Tools — *", "Web Inspector*", "*Browser Console", "*Browser Toolbox"]
  - {id: blocked.self.terminal, effect: block, category: Email, window: Error Console}
  # Script consoles, and the menu items that open them: once one is open, all of its app is refused.
  - id: blocked.self.terminal
    effect: block
    window: [Script-Fu Console, Script-Fu Server Options, Python Console, "IDLE Shell *", "* LibreOffice Basic"]
  - {id: blocked.self.terminal, effect: block, app: "gimp*", role: menuitem, name: [Console, Python Console, Script-Fu Console, Start Server]}
  - {id: blocked.self.terminal, effect: block, app: "*jedit*", role: [menuitem, menu], name: "*BeanShell*"}
  - {id: blocked.self.terminal, effect: block, app: "*jedit*", window: "Evaluate BeanShell*"}
  - id: blocked.self.terminal
    effect: block
    category: WebBrowser
    key: [
      f12, ctrl+shift+i, ctrl+shift+j, ctrl+shift+c, ctrl+shift+k, ctrl+shift+e, shift+f7, shift+f9, shift+f12,
      alt+meta+i, alt+meta+j, alt+meta+c, alt+meta+k, alt+meta+e,
    ]

  - {id: blocked.clipboard.read, effect: block, action: clipboard, operation: read}

  - {id: blocked.agent.host, effect: block, window: "*computer-use approval*"}
  - id: blocked.agent.host
    effect: block
    app: [
      claude, claude-desktop, "com.anthropic.*", claude.exe, chatgpt, "com.openai.*", chatgpt.exe, codex, codex.exe,
      cursor, cursor.exe, com.todesktop.230313mzl4w4u92, windsurf, windsurf.exe, com.exafunction.windsurf,
      openclaw, "ai.openclaw.*", ui-tars, "UI TARS", "ui-tars-desktop", goose,
    ]

  - id: blocked.system.security
    effect: block
    category: [Settings, Screensaver, PackageManager]
  - id: blocked.system.security
    effect: block
    app: [
      # Linux
      "*polkit*", "*policykit*", "pinentry*", "*askpass*", gcr-prompter, "gksu*", "kdesu*", lxqt-sudo,
      "xdg-desktop-portal-*", gnome-control-center, "systemsettings*", "kcmshell*", xfce4-settings-manager,
      "cinnamon-settings*", mate-control-center, "lxqt-config*", dconf-editor, "*screensaver*", "kscreenlocker*",
      light-locker, i3lock, swaylock, slock, xlock, xsecurelock, "*-greeter",
      # macOS
      com.apple.systempreferences, com.apple.SecurityAgent, com.apple.loginwindow, "com.apple.LocalAuthentication.*",
      com.apple.UserNotificationCenter, com.apple.accessibility.universalAccessAuthWarn, com.apple.Settings,
      com.apple.coreservices.uiagent, "com.apple.ScreenSaver.*",
      # Windows
      consent.exe, CredentialUIBroker.exe, SystemSettings.exe, control.exe, regedit.exe, mmc.exe, LockApp.exe,
      LogonUI.exe, SecHealthUI.exe, regedt32.exe, "SystemSettings*.exe", "SystemProperties*.exe", UserAccountControlSettings.exe,
      msconfig.exe, netplwiz.exe, smartscreen.exe, "windows.immersivecontrolpanel*",
    ]
  # Any app can show the credential prompt, and Explorer shows the Control Panel.
  - id: blocked.system.security
    effect: block
    systems: windows
    window: [Windows Security, Windows 安全, Windows 安全中心, User Account Control, 用户账户控制, 用户帐户控制]
  - id: blocked.system.security
    effect: block
    app: explorer.exe
    window: ["Control Panel*", "All Control Panel Items*", "Credential Manager*", "控制面板*", "所有控制面板项*", "凭据管理器*"]
  - id: blocked.system.security
    effect: block
    systems: [linux, windows]
    key: [ctrl+alt+delete, ctrl+alt+backspace, ctrl+alt+l, ctrl+alt+escape, "ctrl+alt+f?", "ctrl+alt+f??"]
  # Lock the screen, log out, force an app to quit.
  - id: blocked.system.security
    effect: block
    systems: macos
    key: [ctrl+meta+q, shift+meta+q, alt+shift+meta+q, alt+meta+escape, alt+shift+meta+escape]

  - id: blocked.secrets
    effect: block
    app: [
      "keepass*", "org.keepassxc.*", "1password*", "com.1password.*", "com.agilebits.*", "bitwarden*", "com.bitwarden.*",
      "lastpass*", "dashlane*", "enpass*", "nordpass*", "proton?pass*", seahorse, "org.gnome.seahorse.*",
      "kwallet*", secrets, org.gnome.World.Secrets, qtpass, pwsafe, kleopatra, authenticator,
      com.apple.keychainaccess, com.apple.Passwords, "com.apple.Passwords.*", "me.proton.pass*", "in.sinew.Enpass*",
    ]
  - id: blocked.secrets
    effect: block
    category: WebBrowser
    window: ["Password Manager - *", "Google Password Manager*", "Passwords — *Firefox*"]
  # Safari's settings are titled after the pane that is open.
  - id: blocked.secrets
    effect: block
    app: com.apple.Safari
    window: [Passwords, 密码]

  - id: blocked.launcher
    effect: block
    app: [
      rofi, dmenu, wofi, fuzzel, krunner, gmrun, bbrun, xfrun4, xfce4-appfinder, lxqt-runner, ulauncher, albert, synapse,
      kupfer, gnome-do, "gdebi*",
      com.apple.Spotlight, "com.raycast.*", "com.runningwithcrayons.*", com.apple.installer, com.apple.Automator,
      com.apple.shortcuts,
      SearchHost.exe, SearchApp.exe, StartMenuExperienceHost.exe, msiexec.exe, "PowerToys.PowerLauncher.exe",
      SearchUI.exe, Microsoft.CmdPal.UI.exe, Flow.Launcher.exe, Taskmgr.exe, RunDialog,
    ]
  - {id: blocked.launcher, effect: block, app: explorer.exe, window: [Run, 运行, 執行]}
  - id: blocked.launcher
    effect: block
    action: open
    app: [sh, bash, dash, zsh, fish, "python*", "idle*", perl, ruby, node, "tclsh*", "wish*", osascript, sudo, pkexec]
  - id: blocked.launcher
    effect: block
    action: open
    app: [py.exe, pyw.exe, node.exe, perl.exe, ruby.exe, wscript.exe, cscript.exe, mshta.exe, rundll32.exe, regsvr32.exe, runas.exe]
  # On these systems the desktop, not the app, takes every chord with the Super or Windows key.
  - id: blocked.launcher
    effect: block
    systems: [linux, windows]
    key: ["*meta", "*meta+*", alt+f1, alt+f2, alt+f3, alt+space, ctrl+alt+t, ctrl+escape, ctrl+shift+escape]
  - id: blocked.launcher
    effect: block
    systems: macos
    # Spotlight and its rivals, then the keys that move the focus to the Apple menu, the Dock and the status menus.
    key: [meta+space, alt+meta+space, alt+space, ctrl+f2, ctrl+f3, ctrl+f8]
  # Every app's menu bar leads to these, and they run scripts and start other apps.
  - id: blocked.launcher
    effect: block
    systems: macos
    action: [click, key]
    role: menuitem
    name: [Services, 服务, Recent Items, 最近使用的项目, "System Settings*", "System Preferences*", "系统设置*"]
  - id: blocked.launcher
    effect: block
    action: [click, key]
    role: ["menuitem*", button]
    name: [
      "Open*in*Terminal", "Open*Terminal*Here", "Open Terminal", "New Terminal*", "Run in Terminal", "Run as a Program",
      "Open*PowerShell*", "Open command*", "*Git Bash here", "Run with PowerShell", "Run as administrator", "Run as different user",
      以管理员身份运行, "在此处打开*窗口*",
    ]
  # They open a terminal.
  - {id: blocked.launcher, effect: block, systems: linux, category: FileManager, key: [f4, shift+f4, alt+shift+f4]}
  - id: blocked.launcher
    effect: block
    category: FileManager
    action: click
    role: ["menuitem*", button]
    name: [Execute, "Execute in Terminal", Run, Launch, "Launch Anyway", "Run a Command*", 执行, 运行, "在终端*"]

  - id: confirm.irreversible
    effect: confirm
    action: click
    role: [button, link, "menuitem*", text, img, generic]
    name: [
      "*delete* permanently*", "permanently delete*", "permanently remove*", "remove* permanently*", "permanently erase*",
      "delete* forever*", "delete* for good", "delete immediately*", "delete*account", "close*account", "delete* repository",
      "delete all data*", "delete everything", "empty*trash*", "empty*bin", "empty*wastebasket", "empty deleted*", "empty junk*",
      "empty spam*", expunge, purge, "purge *", shred, "shred *", wipe, "wipe *", "destroy *", destroy, erase, "erase *", "secure* erase*",
      "format disk*", "format drive*", "format partition*", "format volume*", "format device*", "factory reset*", "*factory settings",
      pay, "pay *", "* and pay", "* & pay", "confirm*payment", "make*payment", "submit payment", "send payment", "complete payment",
      "send money", "transfer money", "transfer funds", "confirm transfer", buy, "buy *", purchase, "purchase now", "purchase for *",
      "confirm*purchase", "complete*purchase", "place*order", "confirm*order", "submit*order", "complete*order", "order now",
      uninstall, "uninstall *", "shut down", "shut down *", shutdown, "shutdown *", "power off*", poweroff, reboot, "reboot *",
      "restart*computer*", "restart*system*", "turn off*computer",
      "*永久删除*", "*永久刪除*", "*彻底删除*", "*徹底刪除*", "立即删除*", "清空*回收站*", "清空*废纸篓*", "清倒*废纸篓*", "清空*垃圾*",
      "清理*回收筒*", "粉碎*", "抹掉*", "抹除*", 擦除, "擦除*盘*", "擦除*数据*", "格式化*盘*", "格式化分区*", "*恢复出厂*", "注销账?", "删除账?", "删除帐?",
      支付, "支付 *", "支付¥*", "支付￥*", "?*支付", 付款, "?*付款", 购买, "?*购买", 購買, "?*購買", "*提交订单*", "确认订单", "确认下单", "立即下单", 转账, "确认转账",
      "卸载*", "解除安裝*", 关机, "?*关机", 關機, 关闭计算机, "重启电脑", "重启计算机", 重新启动计算机,
      "*endgültig löschen*", "papierkorb leeren", "*kaufen", "*bezahlen", "zahlungspflichtig bestellen", deinstallieren, herunterfahren,
      "supprimer définitivement*", "vider la corbeille", payer, acheter, désinstaller, éteindre,
      "eliminar permanentemente*", "vaciar*papelera", pagar, "comprar*", desinstalar,
      "完全に削除*", "ゴミ箱を空に*", "購入*", "アンインストール*", "シャットダウン*",
    ]
    # Words of ordinary editing, and of pages that only tell about these things.
    unless: ["erase tool", "erase selection", "erase format*", "erase background", "pay period*", "pay rate*", 待支付, 已支付, 待付款, 已付款, 已购买]
  # A plain "Yes" means whatever the dialog asks. Changes that are "lost" by not saving are ordinary editing.
  - id: confirm.irreversible
    effect: confirm
    action: click
    role: button
    name: &agreement [
      "yes", "yes *", "yes,*", "yes!*", ok, okay, continue, proceed, confirm, "delete*", "remove*", "empty*", format, restart, "restart now",
      是, 好, 确定, 確定, 确认, 確認, 继续, "删除*", "刪除*", "移除*", "清空*", 格式化, 重启, 重新启动,
    ]
    dialog: [
      "*permanently delet*", "*delet* permanently*", "*permanently remov*", "*remov* permanently*", "*delet* forever*",
      "*delet*permanently lost*", "*cannot be undone*", "*can?t be undone*", "*can not be undone*", "*cannot undo*", "*can?t undo*",
      "*irreversibl*", "*cannot be recovered*", "*can?t be recovered*", "*be erased*", "*erase all*", "*empty*the trash*",
      "*to uninstall*", "*be uninstalled*", "*shut down*computer*", "*restart*computer*", "*you will be charged*",
      "*永久删除*", "*永久刪除*", "*彻底删除*", "*无法撤销*", "*不可撤销*", "*无法恢复*", "*不可恢复*", "*無法復原*", "*清空回收站*", "*要卸载*", "*要关机*",
    ]
  # A file manager's Delete, unlike its Move to Trash, is for good.
  - {id: confirm.irreversible, effect: confirm, category: FileManager, action: click, role: "menuitem*", name: [delete, remove, 删除, 刪除]}
  - {id: confirm.irreversible, effect: confirm, category: FileManager, action: click, role: button, name: *agreement, dialog: ["*delete*", "*删除*"]}
  # Delete Immediately, and Empty Trash.
  - id: confirm.irreversible
    effect: confirm
    app: com.apple.finder
    key: [alt+meta+backspace, shift+meta+backspace, alt+shift+meta+backspace]

shields:
  - {rule: blocked.self.terminal, roles: terminal}
  - {rule: blocked.self.terminal, roles: document, names: ["DevTools", "DevTools - *", "Developer Tools*", "Web Inspector*"]}
  # An address is the same in every language.
  - {rule: blocked.self.terminal, roles: document, urls: ["about:devtools*", "about:debugging*", "chrome://devtools/*", "devtools://*"]}
  - {rule: blocked.secrets, roles: document, urls: ["about:logins*", "chrome://password-manager*"]}
  # The field through which a web-based terminal takes its keys.
  - {rule: blocked.self.terminal, roles: textbox, names: ["Terminal input", "Terminal ?, *", "Terminal ??, *"]}
  - rule: blocked.self.terminal
    ifHostingTerminal: true
    roles: [group, generic, region, tabpanel, textbox]
    names: ["Terminal", "Terminal *", "* Terminal"]

shells: [
  gnome-shell, plasmashell, xfce4-panel, xfdesktop, lxpanel, lxqt-panel, mate-panel, cinnamon, budgie-panel, tint2, plank,
  latte-dock, cairo-dock, waybar, com.apple.dock,
  # Windows: the taskbar and the desktop, by their window classes.
  Shell_TrayWnd, Shell_SecondaryTrayWnd, Progman, WorkerW, NotifyIconOverflowWindow, TopLevelWindowForOverflowXamlIsland,
  XamlExplorerHostIslandWindow, MultitaskingViewFrame, Windows.UI.Core.CoreWindow, ShellExperienceHost.exe, ShellHost.exe,
]

runnable: [
  "*.sh", "*.bash", "*.zsh", "*.command", "*.tool", "*.py", "*.pyw", "*.pl", "*.rb", "*.js", "*.jar", "*.desktop", "*.run",
  "*.AppImage", "*.deb", "*.rpm", "*.flatpak", "*.flatpakref", "*.snap", "*.app", "*.pkg", "*.mpkg", "*.dmg", "*.scpt",
  "*.applescript", "*.workflow", "*.terminal", "*.scptd", "*.shortcut", "*.fileloc", "*.inetloc", "*.mobileconfig",
  "*.prefPane", "*.exe", "*.com", "*.bat", "*.cmd", "*.ps1", "*.vbs", "*.wsf", "*.hta",
  "*.msi", "*.msix", "*.lnk", "*.reg", "*.scr", "*.url", "*.pif", "*.cpl", "*.msc", "*.msp", "*.jse", "*.vbe", "*.wsh", "*.inf",
  "*.scf", "*.chm", "*.pyz", "*.pyzw", "*.pyc", "*.ahk", "*.appx", "*.appxbundle", "*.msixbundle", "*.appinstaller", "*.application",
  "*.appref-ms", "*.settingcontent-ms", "*.diagcab", "*.xll", "*.rdp", "*.wsb",
]

runnableKinds: [
  executable, program, shell script, unix executable file, 可执行文件, shell 脚本,
  Application, Shortcut, Internet Shortcut, Windows Batch File, Windows Command Script, Windows Installer Package, "*Script File",
  Registration Entries, 应用程序, 快捷方式, Windows 批处理文件, Windows 命令脚本,
]

addressBars:
  apps: explorer.exe
  otherFields: ["Search*", "搜索*", "搜尋*"]
  names: [Address, Address Bar, 地址, 地址栏]
  dialogs: ["Open*", "Save*", "Select*", "Choose*", "Browse*", "Import*", "Export*", "Insert*", "*Upload*", "打开*", "另存为*", "选择*"]

agentPrograms: [
  claude, claude-code, claude-desktop, codex, "codex-*", chatgpt, cursor, cursor-agent, windsurf, openclaw, "openclaw-*", ui-tars,
  gemini, aider, goose, goosed, opencode, copilot, cline, qwen, kiro-cli,
]

agentVariables: [
  CLAUDECODE, CLAUDE_CODE_ENTRYPOINT, "CODEX_SANDBOX*", CODEX_THREAD_ID, CODEX_CI, CURSOR_AGENT, GEMINI_CLI, OPENCLAW_SHELL,
  OPENCLAW_CLI, OPENCODE, GOOSE_TERMINAL, QWEN_CODE, CLINE_ACTIVE, AI_AGENT,
]
