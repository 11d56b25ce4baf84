# The second browser of the end-to-end tests. The playwright-core of package.json must be of its
# time: a later one sends commands that this Firefox does not know.
channels: [conda-forge, nodefaults]
dependencies:
  - firefox=157.0
