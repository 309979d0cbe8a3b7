"""One module for each `cargotray` command."""
