terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - stamp: {file: peak.png, height: 11, area: {bounds: [-18, -18, 18, 18]}}
