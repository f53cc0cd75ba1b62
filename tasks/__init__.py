"""One module a DVC stage: read inputs, call the library, validate, write outputs."""
