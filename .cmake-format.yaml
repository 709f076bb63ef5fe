format:
  line_width: 100
lint:
  # Indentation of continuation lines, and names in capitals for cache variables only.
  disabled_codes: [C0307, C0103]
  max_statements: 80
  max_branches: 20
