door:
  release: wrapped
