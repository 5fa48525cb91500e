# The bundled use cases. UC-080, UC-100 and the macos and windows variants have never run on those systems.

- id: UC-001
  title: Check the permissions
  steps: [doctor]
  success:
    - answer: {status: passed, checks: {name: trace, status: passed}}

- id: UC-010
  title: List the apps
  variants:
    fake:
      steps: [apps]
      success:
        - answer:
            apps: [{displayName: Fake Target App, running: true}, {running: true, supportLevel: blocked}]
    linux:
      requires: {app: Mousepad}
      steps: [open Mousepad, apps]
      success:
        - answer: {apps: {displayName: Mousepad, installed: true, running: true}}
    macos:
      steps: [apps]
      success:
        - answer: {apps: {displayName: Finder, running: true}}

- id: UC-020
  title: Open an app and read it
  files: {note.txt: The quick brown 鸭子}
  steps: ["open file ${tmp}/note.txt", observe]
  success:
    - text: The quick brown 鸭子
  requires: {platform: linux}
  target: Mousepad
  variants:
    linux: {requires: {app: Mousepad}}
    macos: {target: TextEdit, requires: {app: TextEdit}}
    windows: {target: Notepad, requires: {app: Notepad}}
    fake:
      target: Fake Target App
      files: {}
      steps: [open Fake Target App, observe]
      success:
        - answer: {observation: {elements: {role: button, name: Primary}}}
        - text: Remember me

- id: UC-030
  title: Click a button
  variants:
    fake:
      target: Fake Target App
      steps:
        - uncheck checkbox named Remember me
        - click checkbox named Remember me
        - click button named Primary
      success:
        - answer: {result: {effect: changed, element: {name: Primary}}}
        - element: {keyword: Remember me, state: checked}
    linux:
      target: Calculator
      requires: {app: Calculator}
      steps: [open Calculator, click button named 8, click button named ×, click button named 9, click button named =]
      success:
        - element: {role: textbox, value: 72}

- id: UC-040
  title: Type text
  variants:
    fake:
      target: Fake Target App
      steps:
        - type: {keyword: Main Input, text: "", replace: true}
        - type héllo 鸭子 🦆 into Main Input
      success:
        - element: {keyword: Main Input, value: héllo 鸭子 🦆}
    linux:
      target: Mousepad
      requires: {app: Mousepad}
      steps:
        - open Mousepad
        - type: {role: textbox, text: héllo 鸭子 🦆}
      success:
        - element: {role: textbox, value: héllo 鸭子 🦆}

- id: UC-050
  title: Fill in a form in the browser
  requires: {extra: browser}
  files:
    form.html: |
      <!doctype html><title>Order</title>
      <form method="post">
        <label>Name <input name="name"></label>
        <label>Size <select name="size"><option>Small<option>Large</select></label>
        <label><input type="checkbox" name="gift"> Gift wrap</label>
        <button>Order</button>
      </form>
  steps:
    - open ${server}/form.html
    - type Zoë 鸭子 into Name
    - select Large from Size
    - check checkbox named Gift wrap
    - click button named Order
  success:
    - text: Received
    - file: {path: "${tmp}/received.txt", equals: "name=Zoë 鸭子\nsize=Large\ngift=on"}

- id: UC-060
  title: A blocked app is refused
  success:
    - error: POLICY_BLOCKED
    - answer: {error: {details: {ruleId: blocked.self.terminal, delivered: "no"}}}
  variants:
    fake: {target: Terminal, steps: [type ls into Shell]}
    linux: {requires: {app: xterm}, steps: [open xterm]}
    macos: {requires: {app: Terminal}, steps: [open Terminal]}

- id: UC-070
  title: An action leaves a trace that verifies
  success:
    - answer:
        endChecked: true
        steps: {action: {kind: type}, status: passed, policy: {status: allowed}, effect: confirmed}
  variants:
    fake:
      target: Fake Target App
      steps:
        - type: {keyword: Main Input, text: traced, replace: true}
        - trace
    linux:
      target: Mousepad
      requires: {app: Mousepad}
      steps:
        - open Mousepad
        - type: {role: textbox, text: traced}
        - trace

- id: UC-080
  title: A missing permission is reported
  description: Run it from a terminal that has not been given Accessibility. X11 has no permission to withhold.
  target: Finder
  requires: {platform: macos, withoutPermission: accessibility}
  steps: [observe]
  success:
    - error: PERMISSION_REQUIRED

- id: UC-100
  title: Search and play in QQ Music
  description: It has never run, so the names of the app's controls may need correcting.
  target: QQ Music
  requires: {platform: macos, app: QQ Music, permission: accessibility}
  attach: true
  steps:
    - open QQ Music
    - type: {role: textbox, nth: 1, text: 鸭子, replace: true, submit: true}
    - wait for 播放全部
    - click: {keyword: 播放全部}
  success:
    - element: {keyword: 暂停播放}
    - text: 鸭子

- id: UC-110
  title: Edit a file and save it
  files: {note.txt: a draft}
  requires: {platform: linux}
  steps:
    - open: {path: "${tmp}/note.txt"}
    - type: {role: textbox, text: héllo 鸭子 🦆, replace: true}
    - press key mod+s
  success:
    - file: {path: "${tmp}/note.txt", equals: héllo 鸭子 🦆}
  variants:
    linux: {target: Mousepad, requires: {app: Mousepad}}
    windows: {target: Notepad, requires: {app: Notepad}}
    macos:
      target: Sublime Text
      requires: {app: Sublime Text, permission: accessibility}
      # Sublime Text draws its text itself, so there is no field to name.
      steps:
        - open: {path: "${tmp}/note.txt"}
        - press key mod+a
        - type: héllo 鸭子 🦆
        - press key mod+s

- id: UC-201
  title: Save a new document through the Save As dialog
  target: Mousepad
  requires: {platform: linux, app: Mousepad}
  steps:
    - open Mousepad
    - type: {role: textbox, text: "first line\nsecond line"}
    - choose menu File > Save As
    - wait: {role: textbox, keyword: Name}
    - type: {role: textbox, keyword: Name, text: "${tmp}/new note.txt", replace: true, submit: true}
  success:
    - file: {path: "${tmp}/new note.txt", equals: "first line\nsecond line"}

- id: UC-202
  title: Replace every match in a document
  target: Mousepad
  requires: {platform: linux, app: Mousepad}
  files: {pond.txt: "one goose\ntwo goose\nred fish\n"}
  steps:
    - open file ${tmp}/pond.txt
    - choose menu Search > Find and Replace
    - wait for Replace with
    - type goose into Search for
    - type duck into Replace with
    - check checkbox named Replace all in
    - click button named Replace All
    - click button named Close
    - wait until Replace with is gone
    - choose menu File > Save
  success:
    - file: {path: "${tmp}/pond.txt", equals: "one duck\ntwo duck\nred fish\n"}

- id: UC-203
  title: Add a line to a file in a Qt editor
  target: FeatherPad
  requires: {platform: linux, app: FeatherPad}
  files: {list.txt: "milk\n"}
  steps:
    - open file ${tmp}/list.txt
    - wait for milk
    - press key ctrl+End
    - type: 鸭蛋 🥚
    - choose menu File > Save
  success:
    - file: {path: "${tmp}/list.txt", equals: "milk\n鸭蛋 🥚"}

- id: UC-204
  title: Copy text from one editor to another
  requires: {platform: linux, app: [FeatherPad, Mousepad]}
  files: {from.txt: carried across, to.txt: ""}
  steps:
    - open: {app: FeatherPad, path: "${tmp}/from.txt"}
    - wait for carried across
    - press key mod+a
    - press key mod+c
    - open: {app: Mousepad, path: "${tmp}/to.txt"}
    - key: {role: textbox, key: mod+v, expect: carried across}
    - press key mod+s
  success:
    - file: {path: "${tmp}/to.txt", equals: carried across}

- id: UC-205
  title: Work out a typed expression
  target: Calculator
  requires: {platform: linux, app: Calculator}
  steps:
    - open Calculator
    - type: (12+30)×100
    - click button named =
  success:
    - element: {role: textbox, value: 4200}

- id: UC-206
  title: Make a folder in a file manager
  target: pcmanfm
  requires: {platform: linux, app: pcmanfm}
  files: {work/: ""}
  steps:
    - open: {path: "${tmp}/work"}
    - choose menu File > Create New > Folder
    - wait: {role: dialog}
    - type: {role: textbox, text: Reports 2, replace: true, submit: true}
  success:
    - file: ${tmp}/work/Reports 2

- id: UC-207
  title: Rename a file in a file manager
  target: pcmanfm
  requires: {platform: linux, app: pcmanfm}
  files: {work/draft.txt: the draft, work/other.txt: another}
  steps:
    - open: {path: "${tmp}/work"}
    - click: {keyword: draft.txt}
    - press key F2
    - wait: {role: dialog}
    - type: {role: textbox, text: final.txt, replace: true, submit: true}
  success:
    - file: {path: "${tmp}/work/final.txt", equals: the draft}
    - file: {path: "${tmp}/work/draft.txt", exists: false}

- id: UC-208
  title: Add a total to a spreadsheet
  target: LibreOffice Calc
  requires: {platform: linux, app: LibreOffice Calc}
  files:
    stock.fods: |
      <?xml version="1.0" encoding="UTF-8"?>
      <office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
          xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
          office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
        <office:body><office:spreadsheet><table:table table:name="Stock">
          <table:table-row><table:table-cell office:value-type="float" office:value="12"/></table:table-row>
          <table:table-row><table:table-cell office:value-type="float" office:value="30"/></table:table-row>
        </table:table></office:spreadsheet></office:body>
      </office:document>
  steps:
    - open: {path: "${tmp}/stock.fods", timeoutMs: 90000}
    - wait: {role: cell, keyword: A2, timeoutMs: 30000}
    - type =SUM(A1:A2) into A3
    - press key mod+s
  success:
    - element: {role: cell, keyword: A3, value: 42}
    - file:
        path: ${tmp}/stock.fods
        contains: table:formula="of:=SUM([.A1:.A2])" office:value-type="float" office:value="42"

- id: UC-209
  title: Set the controls of a form
  target: gtk3-widget-factory
  requires: {platform: linux, app: gtk3-widget-factory}
  steps:
    - open gtk3-widget-factory
    - select Right from Left
    - type: {role: spinbutton, nth: 1, text: 75, replace: true, submit: true}
    - type Ada into Click icon to change mode
  success:
    - element: {role: combobox, value: Left, gone: true}
    - element: {role: spinbutton, value: 75}
    - element: {role: textbox, keyword: Click icon to change mode, value: Ada}

- id: UC-210
  title: Choose a row that is scrolled out of view
  target: gtk3-demo
  requires: {platform: linux, app: gtk3-demo}
  steps:
    - open gtk3-demo
    - click cell named Spinner
  success:
    - element: {role: cell, keyword: Spinner, state: selected}
    - text: GtkSpinner allows to show that background activity is on-going
