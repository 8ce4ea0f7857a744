name: toolvet
on: [pull_request]
permissions:
  contents: read
jobs:
  toolvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ACTION
