"""Reading and writing files: errors with locations, tolerant decoding, atomic saves and standard folders."""
