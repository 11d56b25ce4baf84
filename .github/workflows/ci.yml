name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # This image has conda, Chrome and chromedriver.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --yes webkit2gtk-driver xvfb xauth
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: dist
