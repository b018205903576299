"""Commands for finished matches: export, results, verify and review."""
