# What `./x test` needs besides the toolchain in ../environment.yml.
channels: [conda-forge, nodefaults]
dependencies:
  - nodejs=22
  - shellcheck=0.11.0
  - ruff=0.16.9
  - mypy=2.3.0
