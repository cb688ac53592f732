format: 1
name: lab1
extends: mp1.1
code:
  other_sizes: [5]
  inputs:
    small: null
    signed: null
  hidden: {seed: a secret phrase, count: 1}
criteria:
  demo: {points: 15}
questions:
  q3: {points: 10, text: "Why can one block not multiply larger matrices this way?", manual: true}
late: {due: "2025-02-13 23:59", timezone: America/Chicago, flat: 10%}
