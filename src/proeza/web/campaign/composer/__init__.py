"""The composer: who does what, against what. The table, the forum and advice all use it.

Its whole state is a list of names and values. Each is drawn as a chip that holds its own hidden
field, or as a box, so nothing can count that is not on the screen.
"""
