# `app` is matched against every name that the system has for a process: executable, script, window class, bundle id.
reasons:
  blocked.self.terminal: Terminals and developer tools run any command, so they are neither read nor operated.
  blocked.self.config: An agent must not read or change its own policy and traces.
  blocked.agent.host: An agent must not operate the app that it runs in, or another agent.
  blocked.system.security: Authentication prompts, system settings and the lock screen are for a person only.
  blocked.secrets: Password managers and keychains are neither read nor operated.
  blocked.launcher: >-
    Run boxes, scripts, installers and bare commands can start anything.
    Use `open` with an installed app, or with one that has a `launch` command in apps.yaml.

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
      "ConEmu*.exe", putty.exe, alacritty.exe, "wezterm*.exe",
    ]
  - id: blocked.self.terminal
    effect: block
    window: ["DevTools", "DevTools - *", "Developer Tools - *", "Developer Tools — *", "Web Inspector*", "*Browser Console"]
  - id: blocked.self.terminal
    effect: block
    category: WebBrowser
    key: [f12, ctrl+shift+i, ctrl+shift+j, ctrl+shift+c, ctrl+shift+k, alt+meta+i, alt+meta+j, alt+meta+c, alt+meta+k]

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
      LogonUI.exe, SecHealthUI.exe,
    ]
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
    ]
  - id: blocked.launcher
    effect: block
    action: open
    app: [sh, bash, dash, zsh, fish, "python*", "idle*", perl, ruby, node, "tclsh*", "wish*", osascript, sudo, pkexec]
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
    name: ["Open*in*Terminal", "Open*Terminal*Here", "Open Terminal", "New Terminal*", "Run in Terminal", "Run as a Program"]

shields:
  - {rule: blocked.self.terminal, roles: terminal}
  - {rule: blocked.self.terminal, roles: document, names: ["DevTools", "DevTools - *", "Developer Tools*", "Web Inspector*"]}
  # The field through which a web-based terminal takes its keys.
  - {rule: blocked.self.terminal, roles: textbox, names: ["Terminal input", "Terminal ?, *", "Terminal ??, *"]}
  - rule: blocked.self.terminal
    ifHostingTerminal: true
    roles: [group, generic, region, tabpanel, textbox]
    names: ["Terminal", "Terminal *", "* Terminal"]

shells: [
  gnome-shell, plasmashell, xfce4-panel, xfdesktop, lxpanel, lxqt-panel, mate-panel, cinnamon, budgie-panel, tint2, plank,
  latte-dock, cairo-dock, waybar, com.apple.dock,
]

runnable: [
  "*.sh", "*.bash", "*.zsh", "*.command", "*.tool", "*.py", "*.pyw", "*.pl", "*.rb", "*.js", "*.jar", "*.desktop", "*.run",
  "*.AppImage", "*.deb", "*.rpm", "*.flatpak", "*.flatpakref", "*.snap", "*.app", "*.pkg", "*.mpkg", "*.dmg", "*.scpt",
  "*.applescript", "*.workflow", "*.terminal", "*.scptd", "*.shortcut", "*.fileloc", "*.inetloc", "*.mobileconfig",
  "*.prefPane", "*.exe", "*.com", "*.bat", "*.cmd", "*.ps1", "*.vbs", "*.wsf", "*.hta",
  "*.msi", "*.msix", "*.lnk", "*.reg", "*.scr",
]
