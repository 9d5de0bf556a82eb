- id: robots-txt
  name: Check robots.txt
  description: Fails on a robots.txt file with an error or a warning, or on its deletion. It makes no request.
  entry: robots-tester lint --staged
  language: python
  files: (^|/)robots\.txt$
  # pre-commit passes no deleted file, and would skip the hook.
  always_run: true
  require_serial: true
