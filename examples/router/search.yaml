# computer-use agent route --fake --task examples/router/search.yaml
# For a real app or site, change the target and the label.
target: {app: Fake Target App}
goal: Put the words "rubber duck" in the search box
click: []
fields: {Main Input: rubber duck}
success:
  - element: {keyword: Main Input, value: rubber duck}
