# computer-use agent route --task examples/router/calculator.yaml
target: {app: Calculator}
goal: Work out 8 × 9
click: ["8", "×", "9", "="]
success:
  - element: {role: textbox, value: "72"}
