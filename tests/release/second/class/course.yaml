format: 1
name: lab2
extends: tiled
code:
  other_sizes: [1, [19, 50, 70]]
  large_sizes: [512]
  inputs:
    ragged-square: null
    ragged-tall: null
  hidden: {seed: a secret phrase, count: 1}
criteria:
  demo: {points: 15}
questions:
  q1: {about: [element, entry], topic: [how many times, each element], working: [2]}
  q3: {points: 10, text: "Why does a tile cut the loads?", manual: true}
late: {due: "2025-02-13 23:59", timezone: America/Chicago, flat: 10%}
