repos:
  - repo: local
    hooks:
      - id: toolvet
        name: toolvet
        entry: toolvet check
        args: [ARGUMENTS]
        language: system
        always_run: true
        pass_filenames: false
