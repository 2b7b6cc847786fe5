"""One module a subcommand: `configure(parser)` declares its flags and `execute(options)` runs it."""
