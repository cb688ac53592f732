format: 1
name: square
extends: program
code: {square: true}
