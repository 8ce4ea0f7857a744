- id: toolvet-project
  name: toolvet
  description: Lint the LLM tools in a project's source and catalogs. Builds toolvet, which needs Rust.
  language: python
  entry: toolvet check .
  # A deleted file or a changed config can break the tools too.
  always_run: true
  pass_filenames: false
- id: toolvet-project-system
  name: toolvet
  description: Lint the LLM tools in a project's source and catalogs with the toolvet on the PATH.
  language: system
  entry: toolvet check .
  always_run: true
  pass_filenames: false
