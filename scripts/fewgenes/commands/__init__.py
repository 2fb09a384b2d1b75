"""One module a subcommand of `fewgenes`, each with a `main(argv)`."""
