//! Bob's paths and entry format, and the one editor of its config files.
